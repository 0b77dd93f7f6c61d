package builtins

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// ShellOnInput is a program that has a shell run its standard input, as at does.
func ShellOnInput(e *eval.Evaluator, c eval.Call) flow.Outcome {
	return Shell(e, eval.Call{Name: "sh", State: c.State})
}

// Shell is sh and its like, given a command, a script or standard input.
func Shell(e *eval.Evaluator, c eval.Call) flow.Outcome {
	dialect := shells.Bash
	if c.Name == "zsh" {
		dialect = shells.Zsh
	}
	args := slices.Clone(c.Args)
	for i := 0; i < len(args) && strings.IndexAny(args[i].Lead(), "+-") == 0; i++ {
		if args[i].Is("+o") || args[i].Is("+O") {
			args[i] = sym.Plain("-O")
		} else if args[i].Lead()[0] == '+' {
			args[i] = sym.Plain("-l")
		}
	}
	o := getopt.Leading(args, "-o -O --rcfile --init-file")
	if o.Has("-n --version --help") {
		return eval.UnknownProgram(e, c)
	}
	operands := o.Operands
	if operands.First().Is("-") {
		operands = operands[1:]
	}
	run := func(argv sym.List, code func(*flow.State) flow.Outcome) flow.Outcome {
		return e.InChild(argv, c.State, func(s *flow.State) flow.Outcome { return code(withOptions(s, o)) })
	}
	switch {
	case o.Has("-c") && len(operands) > 0:
		return run(operands[1:], func(s *flow.State) flow.Outcome { return e.RunText(dialect, operands[0], s) })
	case o.Has("-s") || len(operands) == 0:
		operands = slices.Concat(sym.List{sym.Plain("/dev/stdin")}, operands)
	}
	return run(operands, func(s *flow.State) flow.Outcome {
		ran, _ := e.RunFile(dialect, operands[0], s)
		return ran
	})
}

// Eval is unreadable when unknown text with a delete word goes into it, but what is known of the text still runs.
func Eval(e *eval.Evaluator, c eval.Call) flow.Outcome {
	code := c.Args.Join(" ")
	if c.Args.First().Is("--") {
		code = c.Args[1:].Join(" ")
	}
	s := c.State
	if i := code.Index(sym.Hole); i >= 0 && !code.Flagged(sym.FileText) {
		e.Unreadable(code.String(), "`eval` is given `"+code[i].Text+"`, which cannot be worked out")
		s = s.With(func(s *flow.State) { s.MayHaveSetVariables = true })
	}
	return e.RunText(e.Dialect, code, s)
}

// Source runs a file in this shell. One that cannot be read may have set any variable.
func Source(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if len(c.Args) == 0 {
		return flow.Failure(c.State)
	}
	args := c.State.Args
	if len(c.Args) > 1 {
		args = sym.Value{c.Args[1:]}
	}
	outer := e.Frame
	return e.InFrame(c.State, args, func(s *flow.State) flow.Outcome {
		o, read := e.RunFile(e.Dialect, c.Args[0], s)
		if outer != nil {
			outer.Locals = flow.Union(outer.Locals, e.Frame.Locals)
			e.Frame.Locals = nil
		} else {
			e.Frame.Locals = nil
		}
		if !read {
			return flow.Either(s.With(func(s *flow.State) { s.MayHaveSetVariables = true }))
		}
		return o
	})
}
