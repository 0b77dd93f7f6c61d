package agent

import (
	"cmp"
	"strings"

	"rmguard/hook/payload"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// locate returns the folder that the agent works in now, and the one that it was started in.
func (r *Record) locate(m paths.Machine, top payload.Value, getwd func() (string, error)) (cwd, workspace string) {
	started := r.resolve(m, "", r.startedIn(m, top, getwd))
	cwd = r.resolve(m, "", givenCwd(top))
	if r.workspace != projectVariable {
		cwd = cmp.Or(cwd, started)
	}
	if r.cwdVariable != "" {
		if value, _ := m.Getenv(r.cwdVariable); value != "" {
			cwd = resolve(m, cwd, value)
		}
	}
	for listed := range rootsOf(top).Items() {
		root := r.resolve(m, "", listed.Text())
		if root != "" && (workspace == "" || m.OS().Within(cwd, root) && !m.OS().Within(cwd, workspace)) {
			workspace = root
		}
	}
	return cwd, cmp.Or(workspace, started, cwd)
}

// givenCwd falls back on the first of the workspace's roots, since Cursor's cwd can be empty.
func givenCwd(top payload.Value) string {
	cwd := top.First("cwd", "working_dir").Text()
	for root := range rootsOf(top).Items() {
		cwd = cmp.Or(cwd, root.Text())
	}
	return cwd
}

func rootsOf(top payload.Value) payload.Value { return top.First("workspace_roots", "workspacePaths") }

func (r *Record) startedIn(m paths.Machine, top payload.Value, getwd func() (string, error)) (folder string) {
	switch {
	case top.Has("workspaceRoot"):
		folder = top.Get("workspaceRoot").Text()
	case r.workspace == hookCwd, r.workspace == cwdOrHookCwd && givenCwd(top) == "":
		if getwd != nil {
			folder, _ = getwd()
		}
	case r.workspace == projectVariable:
		folder, _ = m.Getenv("CLAUDE_PROJECT_DIR")
	case r.workspace == devinVariable:
		folder, _ = m.Getenv("DEVIN_PROJECT_DIR")
	}
	return folder
}

func (r *Record) garbles(m paths.Machine) bool { return r.garblesOnWindows && m.OS() == paths.Windows }

// resolve is the plain resolve, with the agent's damage to the path undone.
func (r *Record) resolve(m paths.Machine, base, typed string) string {
	path := resolve(m, base, typed)
	if r.garbles(m) {
		return mendPath(m, path)
	}
	return path
}

// resolve makes a canonical path of one in a payload, or "" if it cannot.
func resolve(m paths.Machine, base, typed string) string {
	if strings.Contains(typed, shells.Unknown) {
		return ""
	}
	system := m.OS()
	if system == paths.Windows && len(typed) > 2 && typed[0] == '/' && typed[2] == ':' { // as in a file URL
		typed = typed[1:]
	}
	if rest, underHome := strings.CutPrefix(typed+"/", "~/"); underHome {
		base, typed = m.Home(), rest
	}
	switch typed = paths.FromGitBash(m, typed); {
	case system.IsAbs(typed):
		return system.Clean(typed)
	case base == "":
		return ""
	}
	return system.Clean(base + "/" + typed)
}
