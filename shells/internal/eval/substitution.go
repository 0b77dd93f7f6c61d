package eval

import (
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

type failedSubstitution struct {
	part    *syntax.Substitution
	s       *flow.State
	printed sym.Value
}

// substitute runs a command for what it prints.
func (x *Expansion) substitute(p *syntax.Substitution) sym.Value {
	if x.replaysFailure {
		for _, f := range x.failures {
			if f.part == p {
				x.State = f.s
				return f.printed
			}
		}
		return sym.One(sym.Unknown(x.SourceOf(p.Span)))
	}
	e := x.Evaluator
	o, printed := e.Capture(x.State, func(s *flow.State) flow.Outcome {
		if !e.Dialect.IsPOSIX() {
			return e.Run(p.Body, s)
		}
		return e.Subshell(s, func(s *flow.State) flow.Outcome {
			s.Options &^= flow.ExitOnError // s is capture's own copy
			return e.Run(p.Body, s)
		})
	})
	if !x.keepsStatus {
		x.State = e.Settle(o)
		return printed.OK.Or(printed.Failed)
	}
	x.State = o.OK
	if o.Failed == nil {
		x.failures = append(x.failures, failedSubstitution{p, o.OK, printed.OK})
	} else {
		x.failures = append(x.failures, failedSubstitution{p, o.Failed, printed.Failed})
		x.mayFail = true
	}
	return printed.OK
}

// arithmetic runs the substitutions in an expression, and forgets the numbers that it may change.
func (x *Expansion) arithmetic(p *syntax.Arithmetic) {
	source := x.whole(p.Expr)[0].First().String()
	if !strings.ContainsAny(source, "=") && !strings.Contains(source, "++") && !strings.Contains(source, "--") {
		return
	}
	for _, name := range strings.FieldsFunc(source, func(r rune) bool { return r >= 0x80 || !syntax.IsNameByte(byte(r)) }) {
		if x.State != nil && !syntax.IsDigit(name[0]) {
			x.State = x.Set(x.State, name, sym.One(sym.Number()))
		}
	}
}
