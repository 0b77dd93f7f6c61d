// Package analyze works out what a command would do, without running any of it. It knows nothing of what is protected.
package analyze

import (
	"rmguard/shells"
	"rmguard/shells/internal/commands"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/winshells"
	"rmguard/shells/paths"
)

// Input is a command and the setting in which it would run.
type Input struct {
	Machine paths.Machine
	Command string
	Dialect shells.Dialect
	Cwd     string // canonical; "" if unknown
	// Script, if set, is the canonical path of the file on disk that Command was read from.
	Script string
	// Watch says which programs yield a Run effect. It may be nil.
	Watch func(program string) bool
	// GitAlias looks up an alias in git's configuration. It may be nil.
	GitAlias func(dir, name string) (value string, found bool)
	// GitListing returns what a call of git that lists refs or stashes prints now. It may be nil.
	GitListing func(call *shells.Invocation) (output string, known bool)
}

// Effects returns everything that the command may do, on any branch that can run.
func Effects(in Input) []shells.Effect {
	e := newEvaluator(in)
	e.RunCommand(in.Dialect, in.Command, in.Script)
	return e.Effects
}

// Result is a command's effects, and its reach.
type Result struct {
	Effects []shells.Effect
	Reach
}

// Reach says how far a command's writes can go.
type Reach = track.Reach

// Read is Effects, and also works out the reach, which takes more time and some more looks at the disk.
func Read(in Input) Result {
	e := newEvaluator(in)
	e.GatherReach()
	e.RunCommand(in.Dialect, in.Command, in.Script)
	return Result{Effects: e.Effects, Reach: e.FinishedReach()}
}

func newEvaluator(in Input) *eval.Evaluator {
	e := &eval.Evaluator{
		Tracker: track.NewTracker(in.Machine, in.Cwd, in.Command), Handlers: &handlers,
		Watch: in.Watch, GitAlias: in.GitAlias, GitListing: in.GitListing,
	}
	e.Global = func(s *flow.State, name string) sym.Value { return languages.Global(e, s, name) }
	return e
}

// handlers joins the packages that know programs and languages to the evaluator, which cannot import them.
var handlers = eval.Handlers{
	Lookup:             commands.Lookup,
	Listed:             listed,
	FrontEnd:           frontEndOf,
	ActsInWindowsShell: winshells.ActsInWindowsShell,
	Expression:         languages.RunExpression,
	Operation:          languages.Operation,
	CallByName:         languages.CallByName,
}

func listed(e *eval.Evaluator, c eval.Call) sym.List {
	return append(filetools.RunListed(e, c), texttools.ServersList(e, c)...)
}

func frontEndOf(dialect shells.Dialect) eval.FrontEnd {
	switch dialect {
	case shells.PowerShell:
		return eval.FrontEnd{Run: winshells.RunPowerShell, Call: winshells.CallInPowerShell, RedirectTarget: winshells.RedirectInPowerShell}
	case shells.Cmd:
		return eval.FrontEnd{Run: winshells.RunBatch, Call: winshells.CallInCmd, RedirectTarget: winshells.RedirectInCmd}
	}
	return eval.FrontEnd{Run: languages.RunInline}
}
