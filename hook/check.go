// Package hook answers an agent's question about one shell command, or one call of a file tool.
package hook

import (
	"rmguard/hook/agent"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Request is a command to judge. Its paths are canonical, and "" when they are not known.
type Request struct {
	Command        string
	Dialect        shells.Dialect
	Cwd, Workspace string
	// Script, if set, is the file on disk that Command comes from, which is judged as such.
	Script string
}

func (r Request) action() agent.Action {
	return agent.Action{Command: r.Command, Dialect: r.Dialect, Cwd: r.Cwd, Workspace: r.Workspace, Script: r.Script}
}

// Finding is an effect and the ruling on it.
type Finding struct {
	*shells.Effect
	Refusal *rule.Refusal // nil for a pass
	Path    string        // what the refusal is about, if it is about a path
	// Saving is filled in for a command that passes.
	Saving Saving
}

// Saving is what the hook would keep of the things that an effect destroys.
type Saving struct {
	Files int // that it saves, with links and folders
	// HeldBytes is the size of a delete that is large, and frees no space while the store holds it. Otherwise it is 0.
	HeldBytes int64
	// UnsavedPath and UnsavedWhy name the first thing that would pass unsaved. The path is "" if it is not known.
	UnsavedPath, UnsavedWhy string
}

// Verdict is everything that was found about a command.
type Verdict struct {
	Findings []Finding
	// LiftedBy names the person's standing word by which the hook would now let a refused command through, or is "".
	// Only Rehearse fills it in.
	LiftedBy string
}

// Refused returns the finding for which the command is refused, or nil if it passes.
func (v *Verdict) Refused() (first *Finding) {
	for i := range v.Findings {
		switch finding := &v.Findings[i]; {
		case finding.Refusal == nil:
		case finding.Refusal.Rule == rule.SelfProtection: // which a suspension does not lift
			return finding
		case first == nil:
			first = finding
		}
	}
	return first
}

// Check judges a command as the hook does, and changes nothing. It asks only the machine that it is given, and so takes
// for granted that the store can be written and the files read.
func Check(m paths.Machine, request Request) Verdict {
	return rehearse(plan.Decide(m, request.action()), assumedStage{})
}

func findingOf(f *plan.Finding) Finding {
	return Finding{Effect: f.Effect, Refusal: f.Refusal, Path: f.Path}
}
