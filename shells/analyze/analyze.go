// Package analyze works out what a command would do, without running any of it. It knows nothing of what is protected.
package analyze

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/sym"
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
}

// The bounds on one analysis. A step is about one command or one item of a list.
const (
	commandSteps     = 100_000
	scriptSteps      = 30_000 // for each script on disk
	allScriptSteps   = 150_000
	maxDepth         = 600 // of nodes, across functions and nested shells
	maxSearchEntries = 50_000
)

const tooManySteps = "it takes too many steps to work out"

// Effects returns everything that the command may do, on any branch that can run.
func Effects(in Input) []shells.Effect { return evaluate(in, nil).effects }

// Result is a command's effects, and its reach.
type Result struct {
	Effects []shells.Effect
	Reach
}

// Read is Effects, and also works out the reach, which takes more time and some more looks at the disk.
func Read(in Input) Result {
	e := evaluate(in, &reachRecord{written: map[string]bool{}})
	return Result{Effects: e.effects, Reach: e.finishedReach()}
}

func evaluate(in Input, reach *reachRecord) *evaluator {
	e := &evaluator{Input: in, os: in.Machine.OS(), reach: reach}
	if !in.Dialect.IsShell() {
		e.noteUnread()
	}
	e.steps, e.scriptSteps, e.entries = commandSteps+2*len(in.Command), allScriptSteps, maxSearchEntries
	// Effects are large, so a long script would spend more on copying them than on finding them.
	e.effects = make([]shells.Effect, 0, min(strings.Count(in.Command, " "), len(in.Command)/24, 8192))
	start := &state{cwd: e.startFolder(), args: value{nil}}
	e.script, e.argv0 = in.Script, sym.Plain("bash")
	if in.Script != "" {
		e.argv0 = sym.Plain(in.Script)
	}

	// A NUL ends an argument but is dropped from standard input, and an agent may start its shell either way.
	source := normalise(in.Command)
	if before, _, found := strings.Cut(source, "\x00"); found {
		e.runProgram(before, start)
		source = strings.ReplaceAll(source, "\x00", "")
	}
	e.runProgram(source, start)
	if e.steps < 0 {
		e.source, e.span.End = source, len(source)
		e.unfinished(source, tooManySteps)
	}
	e.addGitRestores()
	e.addGuesses(start)
	return e
}

// startFolder is where a command starts, which is some unnamed folder if the agent did not say.
func (e *evaluator) startFolder() []text {
	if e.Cwd == "" {
		return []text{sym.SomeName("the working folder")}
	}
	return []text{sym.Plain(e.Cwd)}
}

// runProgram runs the whole command in a subshell, so that its traps fire and an exit ends only it.
func (e *evaluator) runProgram(source string, s *state) {
	e.subshell(s, func(s *state) outcome { return e.runSource(e.Dialect, source, s) })
}

// normalise makes a script that was saved on Windows read like any other.
func normalise(source string) string {
	return strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
}
