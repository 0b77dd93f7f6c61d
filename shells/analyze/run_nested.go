package analyze

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rmguard/shells"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// frontEnd is what differs between dialects: the parser, and how a call finds its command.
type frontEnd struct {
	// run parses e.source and runs it.
	run func(e *evaluator, s *state) outcome
	// call expands and runs a call that has words. POSIX shells have it built in.
	call func(e *evaluator, n *syntax.Call, s *state) outcome
}

func frontEndOf(dialect shells.Dialect) frontEnd {
	switch {
	case dialect.IsPOSIX():
		return frontEnd{run: func(e *evaluator, s *state) outcome { return e.run(posix.Parse(e.source, e.dialect == shells.Zsh), s) }}
	case dialect == shells.PowerShell:
		return frontEnd{runPowerShell, callInPowerShell}
	case dialect == shells.Cmd:
		return frontEnd{runBatch, callInCmd}
	}
	return frontEnd{run: runInline}
}

// runSource runs code in the current process.
func (e *evaluator) runSource(dialect shells.Dialect, source string, s *state) outcome {
	if s == nil || !e.spend(1+len(source)/64) {
		return outcome{}
	}
	outer, span := e.origin, e.span
	e.dialect, e.source, e.span = dialect, source, syntax.Span{End: len(source)}
	o := frontEndOf(dialect).run(e, s)
	e.origin, e.span = outer, span
	return o
}

// runText runs code that the command has put together.
func (e *evaluator) runText(dialect shells.Dialect, code text, s *state) outcome {
	if s == nil {
		return outcome{}
	}
	if len(code) == 1 && code.Flagged(sym.FileText) {
		o, _ := e.runFile(dialect, sym.Plain(code[0].Text), s)
		return o
	}
	if code.Has(sym.Hole) {
		e.noteUnread()
	}
	outer := e.line
	e.line = e.lineInScript()
	o := e.runSource(dialect, e.encode(code), s)
	e.line = outer
	return o
}

// A piece that is not literal goes through a parser as a character of a private Unicode plane.
const firstPlaceholder, placeholders = 0x100000, 0xfffe

// encode writes a text as plain source, with a placeholder for each piece that is not literal. A wildcard is left for
// the next shell to expand, unless it stands for its matches one by one.
func (e *evaluator) encode(code text) string {
	return code.Render(func(p sym.Piece) string {
		if p.Kind == sym.Wildcard && p.Flags&(sym.AnyOtherName|sym.Matched) == 0 {
			return p.Text
		}
		if len(e.embedded) == placeholders {
			e.steps = -1
			return ""
		}
		e.embedded = append(e.embedded, p)
		return string(rune(firstPlaceholder + len(e.embedded) - 1))
	})
}

// decode puts back the pieces that encode has replaced.
func (e *evaluator) decode(source string) (t text) {
	for i := 0; len(e.embedded) > 0 && i < len(source); {
		r, size := utf8.DecodeRuneInString(source[i:])
		if n := int(r - firstPlaceholder); 0 <= n && n < len(e.embedded) {
			t, source, i = append(t.With(sym.Piece{Text: source[:i]}), e.embedded[n]), source[i+size:], 0
		} else {
			i += size
		}
	}
	return t.With(sym.Piece{Text: source})
}

// inChild runs code as a new program, whose arguments start with its own name. What it runs sees only the exported
// variables.
func (e *evaluator) inChild(argv list, s *state, run func(*state) outcome) outcome {
	return e.subshell(s, func(s *state) outcome {
		e.frame, e.tested = nil, false
		if len(argv) > 0 {
			e.argv0, argv = argv[0], argv[1:]
		}
		before := len(e.effects)
		o := run(s.child(argv))
		e.followArguments(s, argv, before)
		return o
	})
}

func (e *evaluator) runShellText(dialect shells.Dialect, code text, argv list, s *state) outcome {
	return e.inChild(argv, s, func(s *state) outcome { return e.runText(dialect, code, s) })
}

// runInput runs standard input as code.
func (e *evaluator) runInput(dialect shells.Dialect, s *state) (o outcome) {
	e.noteUnread()
	input := e.stdin
	if input == nil {
		return either(s)
	}
	e.stdin = nil
	for _, lines := range input {
		lines = slices.Clone(lines)
		for i := range lines[:len(lines)*boolToInt(len(lines) > 1)] {
			lines[i] = e.withFileText(s, lines[i])
		}
		o = e.merge(o, e.runText(dialect, lines.Join("\n"), s))
	}
	e.stdin = input
	return o
}

func shell(e *evaluator, c call) outcome {
	dialect := shells.Bash
	if c.name == "zsh" {
		dialect = shells.Zsh
	}
	args := slices.Clone(c.args)
	for i := 0; i < len(args) && strings.IndexAny(args[i].Lead(), "+-") == 0; i++ {
		if args[i].Is("+o") || args[i].Is("+O") {
			args[i] = sym.Plain("-O")
		} else if args[i].Lead()[0] == '+' {
			args[i] = sym.Plain("-l")
		}
	}
	o := getopt.Leading(args, "-o -O --rcfile --init-file")
	if o.Has("-n --version --help") {
		return unknownProgram(e, c)
	}
	operands := o.Operands
	if operands.First().Is("-") {
		operands = operands[1:]
	}
	run := func(argv list, code func(*state) outcome) outcome {
		return e.inChild(argv, c.s, func(s *state) outcome { return code(withOptions(s, o)) })
	}
	switch {
	case o.Has("-c") && len(operands) > 0:
		return run(operands[1:], func(s *state) outcome { return e.runText(dialect, operands[0], s) })
	case o.Has("-s") || len(operands) == 0:
		operands = slices.Concat(list{sym.Plain("/dev/stdin")}, operands)
	}
	return run(operands, func(s *state) outcome {
		ran, _ := e.runFile(dialect, operands[0], s)
		return ran
	})
}

// eval is unreadable when unknown text with a delete word goes into it, but what is known of the text still runs.
func eval(e *evaluator, c call) outcome {
	code := c.args.Join(" ")
	if c.args.First().Is("--") {
		code = c.args[1:].Join(" ")
	}
	s := c.s
	if i := code.Index(sym.Hole); i >= 0 && !code.Flagged(sym.FileText) {
		e.unreadable(code.String(), "`eval` is given `"+code[i].Text+"`, which cannot be worked out")
		s = s.with(func(s *state) { s.mayHaveSetVariables = true })
	}
	return e.runText(e.dialect, code, s)
}

// source runs a file in this shell. One that cannot be read may have set any variable.
func source(e *evaluator, c call) outcome {
	if len(c.args) == 0 {
		return failure(c.s)
	}
	args := c.s.args
	if len(c.args) > 1 {
		args = value{c.args[1:]}
	}
	outer := e.frame
	return e.inFrame(c.s, args, func(s *state) outcome {
		o, read := e.runFile(e.dialect, c.args[0], s)
		if outer != nil {
			outer.locals, e.frame.locals = union(outer.locals, e.frame.locals), nil
		} else {
			e.frame.locals = nil
		}
		if !read {
			return either(s.with(func(s *state) { s.mayHaveSetVariables = true }))
		}
		return o
	})
}
