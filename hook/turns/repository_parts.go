package turns

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
)

const (
	stashRef = "refs/stash"
	stashLog = "logs/" + stashRef // the list of stashes, oldest first
)

// lostPart returns the folder in a .git of the submodule or worktree whose loss a change shows, or "". Git still finds
// the repository around it sound.
func (p *project) lostPart(inside string, c *checkpoint.Change) string {
	if c.Before.Kind != checkpoint.File || c.After.Kind != checkpoint.Absent {
		return ""
	}
	part, name := path.Split(inside)
	switch {
	case isSubmodule(part) && name == "HEAD" && !strings.Contains(part, "/logs/") && !strings.Contains(part, "/refs/"):
		return part
	case strings.HasPrefix(part, "worktrees/") && name == "gitdir":
		// Without its files, a worktree's record would only keep its branch from being checked out.
		checkout := filepath.FromSlash(strings.TrimSpace(p.contentOf(c.Before.Ref)))
		if !filepath.IsAbs(checkout) {
			checkout = filepath.Join(filepath.Dir(p.Native(c.Path)), checkout)
		}
		if !isGone(checkout) || p.within(checkout, p.Root) {
			return part
		}
	}
	return ""
}

func isSubmodule(part string) bool { return strings.HasPrefix(part, "modules/") }

// isOfLostPart reports whether a path in a .git lies in a lost part, or is a folder above one.
func (r *repository) isOfLostPart(inside string) bool {
	return slices.ContainsFunc(r.lostParts, func(part string) bool {
		return strings.HasPrefix(inside, part) || strings.HasPrefix(part, inside+"/")
	})
}

// earlierStashes returns the stashes in an earlier version of their list.
func (p *project) earlierStashes(top string, list store.Ref) (stashes []lostRef) {
	for _, commit := range stashesIn(p.contentOf(list)) {
		stashes = append(stashes, lostRef{top, stashRef, commit})
	}
	return stashes
}

func currentStashes(top string) []string {
	return stashesIn(sample(os.Open(filepath.Join(top, ".git", stashLog))))
}

func stashesIn(list string) (commits []string) {
	for line := range strings.Lines(list) {
		if words := strings.Fields(line); len(words) > 2 {
			commits = append(commits, words[1])
		}
	}
	return commits
}
