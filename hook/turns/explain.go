package turns

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/hook/checkpoint"
	"rmguard/shells/paths"
)

// explain adds what a person should know of a turn before rewinding it, and the commands that would move git's refs back.
func (p *Plan) explain(turn record) {
	if turn.Interrupted {
		p.Notes = append(p.Notes, "The turn was interrupted or has not ended, so this may include changes that came after it.")
	}
	if turn.Shared {
		p.Notes = append(p.Notes, "Another session was in a turn here at the same time, so this may include its changes.")
	}
	if left := describeLeftOut(turn.LeftOut); left != "" {
		p.Notes = append(p.Notes, "The checkpoint before the turn "+left+".")
	}
	isRestored := slices.ContainsFunc(turn.Changes, func(c checkpoint.Change) bool {
		gitDir, inside, _ := splitAtGit(filepath.ToSlash(c.Path))
		isOurs := filepath.FromSlash(gitDir) == filepath.Join(p.Workspace, ".git")
		return isOurs && (inside == "HEAD" || isKeptRef(inside) || turn.To.Commit == "" && !isWrittenByPeople(inside))
	})
	for _, ref := range turn.LostRefs {
		p.Notes = append(p.Notes, "The turn removed "+ref.Name+", which was at "+short(ref.Commit)+".")
		if ref.Name == "refs/stash" {
			p.suggest(ref.Repository, "stash", "store", ref.Commit)
		} else {
			p.suggest(ref.Repository, "update-ref", ref.Name, ref.Commit)
		}
	}
	if turn.From != turn.To && turn.From.Commit != "" && !isRestored {
		move := "from " + describe(turn.From) + " to " + describe(turn.To)
		p.Notes = append(p.Notes, "The turn moved HEAD "+move+". A rewind does not move git's refs.")
		p.moveHeadBack(turn.From, turn.To)
	}
}

// moveHeadBack suggests commands that leave the files alone, since the rewind puts those back.
func (p *Plan) moveHeadBack(from, to checkpoint.Head) {
	switch from.Branch {
	case to.Branch:
	case "":
		p.suggest(p.Workspace, "update-ref", "--no-deref", "HEAD", from.Commit)
	default:
		p.suggest(p.Workspace, "symbolic-ref", "HEAD", "refs/heads/"+from.Branch)
	}
	p.suggest(p.Workspace, "reset", from.Commit)
}

func (p *Plan) suggest(repository string, args ...string) {
	words := []string{"git"}
	if repository != p.host.root {
		words = append(words, "-C", p.host.shell().Word(repository))
	}
	for _, arg := range args {
		words = append(words, p.host.shell().Word(arg))
	}
	p.Commands = append(p.Commands, strings.Join(words, " "))
}

func short(commit string) string { return commit[:min(len(commit), 10)] }

func describe(head checkpoint.Head) string {
	if head.Commit == "" {
		return "no commit"
	}
	return short(head.Commit) + " (" + cmp.Or(head.Branch, "detached") + ")"
}

// LeftOut says what the last checkpoint of the project at a native, absolute folder does not hold, as "left out 2 files,
// such as ...". It is "" if that is nothing, or if there is no checkpoint.
func LeftOut(m paths.Machine, dir string) string {
	h := hostAt(m, dir)
	facts, _ := checkpoint.FactsOf(h.store, h.root)
	return describeLeftOut(facts.LeftOut)
}

func describeLeftOut(left checkpoint.LeftOut) string {
	var counts []string
	for _, count := range [...]struct {
		n    int
		noun string
	}{{left.Files, "file"}, {left.Folders, "folder"}} {
		if count.n == 1 {
			counts = append(counts, "1 "+count.noun)
		} else if count.n > 1 {
			counts = append(counts, fmt.Sprintf("%d %ss", count.n, count.noun))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return fmt.Sprintf("left out %s, such as %s (%s)", strings.Join(counts, " and "), left.Example, left.Why)
}
