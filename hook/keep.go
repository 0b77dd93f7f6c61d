package hook

import (
	"rmguard/hook/agent"
	"rmguard/hook/plan"
	"rmguard/shells/paths"
)

// Removal is a delete that a program of rmguard's own has judged, and is about to carry out.
type Removal struct {
	Program        string
	Workspace, Cwd string
	Paths          []string // canonical
	// MayStay says that the program will ask first.
	MayStay bool
}

// Keep saves what a removal destroys, as the hook would, and logs what it cannot save. It refuses nothing.
func Keep(m paths.Machine, removal Removal) {
	action := agent.Action{
		Agent: agent.Name(removal.Program + " shim"), Tool: removal.Program,
		Cwd: removal.Cwd, Workspace: removal.Workspace,
	}
	for _, path := range removal.Paths {
		action.Files = append(action.Files, agent.FileChange{Kind: agent.Delete, Path: path, Typed: m.OS().Native(path)})
	}
	save := newSave(plan.Decide(m, action))
	defer save.abort()
	save.salvage(removal.MayStay)
}
