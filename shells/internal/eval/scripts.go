package eval

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/scriptfile"
)

// The steps that each script on disk may take, and all of them together.
const (
	scriptSteps    = 30_000
	allScriptSteps = 150_000
)

// maxScriptDepth is how many scripts on disk may be open at once. One that lies deeper passes unread.
const maxScriptDepth = 6

// RunFile runs a script in the current process, and reports whether it could be read.
func (e *Evaluator) RunFile(dialect shells.Dialect, name sym.Text, s *flow.State) (o flow.Outcome, read bool) {
	e.NoteUnreadCall(s, s.Args.Members())
	if name.Is("/dev/stdin") || name.Is("-") {
		return e.RunInput(dialect, s), true
	}
	if name.IsMany() {
		return e.runEachFile(dialect, name, s), false
	}
	code, onDisk, found := e.ReadFile(s, name)
	switch {
	case !found:
		return UnknownProgram(e, Call{State: s}), false
	case onDisk == "":
		return e.RunText(dialect, code, s), true
	}
	return e.FromDisk(onDisk, 0, s, func() flow.Outcome { return e.runSource(dialect, code.Lead(), s) })
}

// maxFilesRun bounds the scripts that are read for one wildcard.
const maxFilesRun = 50

// runEachFile is for a loop over a wildcard, whose variable stands for all of the matches.
func (e *Evaluator) runEachFile(dialect shells.Dialect, wildcard sym.Text, s *flow.State) flow.Outcome {
	files, _ := e.Matches(s, wildcard, maxFilesRun)
	for _, file := range slices.DeleteFunc(files, sym.Text.IsMany) {
		e.InChild(slices.Concat(sym.List{file}, s.Args.Members()), s, func(s *flow.State) flow.Outcome {
			o, _ := e.RunFile(dialect, file, s)
			return o
		})
	}
	return UnknownProgram(e, Call{State: s})
}

// FromDisk runs code that was read from a file, starting at a line if it is only a part of the file. It has a budget
// of its own, so that a script too big to follow does not use up the command's.
func (e *Evaluator) FromDisk(path string, line int, s *flow.State, run func() flow.Outcome) (o flow.Outcome, finished bool) {
	budget := min(scriptSteps, e.scriptSteps)
	if e.scripts == maxScriptDepth || budget <= 0 || e.Steps < 0 {
		return UnknownProgram(e, Call{State: s}), false
	}
	outer := e.SaveContext()
	steps := e.Steps
	e.Script = path
	e.Line = line
	e.Steps = budget
	e.scripts++
	o = run()
	finished = e.Steps >= 0
	e.scriptSteps -= budget - max(e.Steps, 0)
	e.RestoreContext(outer)
	e.Steps = steps
	if !finished {
		return UnknownProgram(e, Call{State: s}), false
	}
	return o, true
}

// runExecutable runs a program that is given by its path, if it is a script.
func (e *Evaluator) runExecutable(program sym.Text, c Call) (o flow.Outcome, isScript bool) {
	code, _, found := e.ReadFile(c.State, program)
	if !found {
		return o, false
	}
	interpreter := scriptfile.InterpreterOf(program.String(), code.Lead())
	if interpreter == nil {
		return o, false
	}
	return e.Start(append(append(sym.PlainList(interpreter...), program), c.Args...), c.State), true
}

// RunRecipe runs a shell command out of a build file, whose path is "" if this command wrote it.
func (e *Evaluator) RunRecipe(onDisk string, line int, code string, argv sym.List, s *flow.State) flow.Outcome {
	run := func() flow.Outcome { return e.RunShellText(shells.Bash, sym.Plain(code), argv, s) }
	if onDisk == "" || s == nil {
		return run()
	}
	o, _ := e.FromDisk(onDisk, line, s, run)
	return o
}
