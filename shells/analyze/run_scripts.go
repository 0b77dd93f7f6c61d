package analyze

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/sym"
)

// maxScriptDepth is how many scripts on disk may be open at once. One that lies deeper passes unread.
const maxScriptDepth = 6

// runFile runs a script in the current process, and reports whether it could be read.
func (e *evaluator) runFile(dialect shells.Dialect, name text, s *state) (o outcome, read bool) {
	e.noteUnreadCall(s, s.args.Members())
	if name.Is("/dev/stdin") || name.Is("-") {
		return e.runInput(dialect, s), true
	}
	code, onDisk, found := e.readFile(s, name)
	switch {
	case !found:
		return unknownProgram(e, call{s: s}), false
	case onDisk == "":
		return e.runText(dialect, code, s), true
	}
	return e.fromDisk(onDisk, 0, s, func() outcome { return e.runSource(dialect, code.Lead(), s) })
}

// fromDisk runs code that was read from a file, starting at a line if it is only a part of the file. It has a budget
// of its own, so that a script too big to follow does not use up the command's.
func (e *evaluator) fromDisk(path string, line int, s *state, run func() outcome) (o outcome, finished bool) {
	budget := min(scriptSteps, e.scriptSteps)
	if e.scripts == maxScriptDepth || budget <= 0 || e.steps < 0 {
		return unknownProgram(e, call{s: s}), false
	}
	outer, steps := e.context, e.steps
	e.script, e.line, e.steps = path, line, budget
	e.scripts++
	o = run()
	finished = e.steps >= 0
	e.scriptSteps -= budget - max(e.steps, 0)
	e.context, e.steps = outer, steps
	if !finished {
		return unknownProgram(e, call{s: s}), false
	}
	return o, true
}

// runExecutable runs a program that is given by its path, if it is a script.
func (e *evaluator) runExecutable(program text, c call) (o outcome, isScript bool) {
	code, _, found := e.readFile(c.s, program)
	if !found {
		return o, false
	}
	interpreter := InterpreterOf(program.String(), code.Lead())
	if interpreter == nil {
		return o, false
	}
	return e.start(append(append(sym.PlainList(interpreter...), program), c.args...), c.s), true
}

// InterpreterOf returns the start of the command line that runs a script, from its first line or else its name.
func InterpreterOf(name, code string) []string {
	if firstLine, found := strings.CutPrefix(code, "#!"); found {
		firstLine, _, _ = strings.Cut(firstLine, "\n")
		if words := strings.Fields(firstLine); len(words) > 0 {
			return words
		}
	}
	switch strings.ToLower(name[strings.LastIndexAny(name, `./\`)+1:]) {
	case "ps1":
		return []string{"pwsh", "-File"}
	case "bat", "cmd":
		return []string{"cmd", "/c", "call"}
	case "py":
		return []string{"python"}
	case "js", "mjs", "cjs":
		return []string{"node"}
	}
	return []string{"sh"}
}

// Recipe is a shell command in a package.json or a Makefile.
type Recipe struct {
	Name    string // of the script or target
	Line    int
	Command string
}

// runRecipe runs a shell command out of a build file, whose path is "" if this command wrote it.
func (e *evaluator) runRecipe(onDisk string, line int, code string, argv list, s *state) outcome {
	run := func() outcome { return e.runShellText(shells.Bash, sym.Plain(code), argv, s) }
	if onDisk == "" || s == nil {
		return run()
	}
	o, _ := e.fromDisk(onDisk, line, s, run)
	return o
}
