package eval

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// runSource runs code in the current process.
func (e *Evaluator) runSource(dialect shells.Dialect, source string, s *flow.State) flow.Outcome {
	if s == nil || !e.Spend(1+len(source)/64) {
		return flow.Outcome{}
	}
	outer, span := e.Origin, e.Span
	e.Dialect = dialect
	e.Source = source
	e.Span = syntax.Span{End: len(source)}
	var o flow.Outcome
	if dialect.IsPOSIX() {
		o = e.Run(posix.Parse(source, dialect == shells.Zsh), s)
	} else {
		o = e.Handlers.FrontEnd(dialect).Run(e, s)
	}
	e.Origin, e.Span = outer, span
	return o
}

// RunText runs code that the command has put together.
func (e *Evaluator) RunText(dialect shells.Dialect, code sym.Text, s *flow.State) flow.Outcome {
	if s == nil {
		return flow.Outcome{}
	}
	if len(code) == 1 && code.Flagged(sym.FileText) {
		o, _ := e.RunFile(dialect, sym.Plain(code[0].Text), s)
		return o
	}
	if code.Has(sym.Hole) {
		e.NoteUnread()
	}
	outer := e.Line
	e.Line = e.LineInScript()
	o := e.runSource(dialect, e.Encode(code), s)
	e.Line = outer
	return o
}

// InChild runs code as a new program, whose arguments start with its own name. What it runs sees only the exported
// variables.
func (e *Evaluator) InChild(argv sym.List, s *flow.State, run func(*flow.State) flow.Outcome) flow.Outcome {
	return e.Subshell(s, func(s *flow.State) flow.Outcome {
		e.Frame, e.Tested = nil, false
		if len(argv) > 0 {
			e.Argv0, argv = argv[0], argv[1:]
		}
		before := len(e.Effects)
		o := run(s.Child(argv))
		e.FollowArguments(s, argv, before)
		return o
	})
}

// RunShellText is sh -c and its like. The arguments start with $0.
func (e *Evaluator) RunShellText(dialect shells.Dialect, code sym.Text, argv sym.List, s *flow.State) flow.Outcome {
	return e.InChild(argv, s, func(s *flow.State) flow.Outcome { return e.RunText(dialect, code, s) })
}

// RunInput runs standard input as code.
func (e *Evaluator) RunInput(dialect shells.Dialect, s *flow.State) (o flow.Outcome) {
	e.NoteUnread()
	input := e.Stdin
	if input == nil {
		return flow.Either(s)
	}
	e.Stdin = nil
	for _, lines := range input {
		lines = slices.Clone(lines)
		for i := range lines[:len(lines)*flow.BoolToInt(len(lines) > 1)] {
			lines[i] = e.WithFileText(s, lines[i])
		}
		o = e.Merge(o, e.RunText(dialect, lines.Join("\n"), s))
	}
	e.Stdin = input
	return o
}
