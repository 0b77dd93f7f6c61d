package gitrules

import (
	"cmp"
	"strconv"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// leaveInPlace advises no stash, which would hide the person's work from them.
const leaveInPlace = "Leave those changes in place, and take back only your own edits. " +
	"For a clean copy of the repository, run `git worktree add --detach NEW-FOLDER` in it."

// saferWay is the advice for when the state is not looked at.
func saferWay(id rule.ID) string {
	switch id {
	case rule.GitStash:
		return "Leave it in the list of stashes, where it does no harm."
	case rule.GitBranch:
		return "Use `git branch -d NAME`, which deletes only a merged branch, and leave the reflog to `git gc`."
	case rule.OtherRepository:
		return "Use `rmguard trash PATH`, which the user can take back."
	}
	return leaveInPlace
}

func (r *repository) refuseLoss(lost files) *rule.Refusal {
	if len(lost) == 0 {
		return nil
	}
	instead := leaveInPlace
	switch {
	case lost.has(conflicted):
		instead = r.conflictAdvice()
	case lost.has(nested) || r.adopts:
		instead = saferWay(rule.OtherRepository)
	case !lost.has(changed):
		instead = "Leave those files alone, and name only what you mean to discard."
	}
	return &rule.Refusal{Why: "would discard " + r.describe(lost) + r.where(), Instead: instead}
}

// conflictAdvice gives the way out of whatever has left the conflicts.
func (r *repository) conflictAdvice() string {
	for _, stopped := range [...]struct{ file, sub string }{
		{"rebase-merge", "rebase"}, {"rebase-apply/onto", "rebase"}, {"rebase-apply", "am"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if r.judge.kind(r.gitDir+"/"+stopped.file) != paths.Absent {
			return "Run `" + r.git() + " " + stopped.sub + " --abort` instead, which backs out of the conflict."
		}
	}
	return "Resolve the conflicts in those files instead."
}

// describe words lost work: "2 edited files: a.go, b.go; 1 untracked path: tmp/".
func (r *repository) describe(lost files) string {
	var groups [4][]string
	for _, name := range lost.names() {
		group := 0
		if s := lost[name]; s&changed == 0 {
			group = int(s&loose) / int(untracked)
		}
		if r.judge.kind(r.path(name)) == paths.Dir {
			name += "/"
		}
		groups[group] = append(groups[group], name)
	}
	var parts []string
	for i, noun := range [...]string{"edited file", "untracked path", "ignored path", "untracked or ignored path"} {
		if len(groups[i]) > 0 {
			parts = append(parts, count(len(groups[i]), noun, noun+"s")+": "+some(groups[i]))
		}
	}
	return strings.Join(parts, "; ")
}

func (r *repository) native() string { return r.judge.Machine.OS().Native(cmp.Or(r.top, r.gitDir)) }

// where names the repository, unless the agent is at its top.
func (r *repository) where() string {
	if r.top == r.judge.Cwd {
		return ""
	}
	return " (in " + r.native() + ")"
}

// git starts a command for this repository, with paths from its top, that the agent can run from where it is.
func (r *repository) git() string {
	words := "git"
	if r.top != r.judge.Cwd {
		words += " -C " + shellWord(cmp.Or(r.top, r.gitDir))
	}
	for _, option := range r.location {
		words += " " + shellWord(option)
	}
	return words
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

func some(items []string) string {
	if len(items) > 4 {
		return strings.Join(items[:3], ", ") + ", ..."
	}
	return strings.Join(items, ", ")
}

func shellWord(text string) string { return shells.Bash.Word(text) }
