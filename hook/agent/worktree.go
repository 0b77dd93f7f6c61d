package agent

import (
	"cmp"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// Claude Code makes its worktree NAME in this folder of the project, on a branch of its own.
const (
	claudeWorktrees    = "/.claude/worktrees/"
	claudeBranchPrefix = "worktree-"
)

// removeWorktree gives ExitWorktree the command that does the same, run from outside the worktree. Its input names no
// path: the agent stands in the worktree before the call, and the result names it afterwards.
func (c *Call) removeWorktree(m paths.Machine, action *Action) {
	removed := resolve(m, "", c.payload.Top().Get("tool_response").Get("worktreePath").Text())
	inside := cmp.Or(removed, action.Cwd)
	action.Dialect = shells.Bash
	if at := strings.LastIndex(inside, claudeWorktrees); at >= 0 {
		name, _, _ := strings.Cut(inside[at+len(claudeWorktrees):], "/")
		action.Cwd = m.OS().Clean(inside[:at] + "/")
		action.Command = removalOf(inside[:at]+claudeWorktrees+name) + " && git branch -D " + shells.Bash.Word(claudeBranchPrefix+name)
	} else if top := cmp.Or(removed, linkedWorktreeAround(m, inside)); top != "" {
		// The user's own hook has made this one, and its branch stays.
		action.Cwd, action.Command = action.Workspace, removalOf(top)
	}
}

func removalOf(worktree string) string {
	return "git worktree remove --force " + shells.Bash.Word(worktree)
}

// linkedWorktreeAround returns "" outside a linked worktree, whose .git is a file.
func linkedWorktreeAround(m paths.Machine, dir string) string {
	for ; dir != "" && !m.OS().IsRoot(dir); dir = m.OS().Parent(dir) {
		if m.Lstat(m.OS().Join(dir, ".git")).Kind == paths.File {
			return dir
		}
	}
	return ""
}
