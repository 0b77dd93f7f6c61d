package eval

import (
	"slices"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// Frame is a running function or sourced script.
type Frame struct {
	returned *flow.Outcome
	Locals   []string
}

func (e *Evaluator) define(n *syntax.Function, s *flow.State) *flow.State {
	defined := []*flow.Function{{Function: n, Origin: e.Origin}}
	return s.With(func(s *flow.State) { s.Functions = s.Functions.With(n.Name, defined) })
}

// InFrame runs code that may return, and afterwards puts back the arguments and local variables.
func (e *Evaluator) InFrame(s *flow.State, args sym.Value, run func(*flow.State) flow.Outcome) flow.Outcome {
	outer := e.SaveContext()
	var returned flow.Outcome
	inner := &Frame{returned: &returned}
	e.Frame, e.loop = inner, nil
	o := run(s.With(func(s *flow.State) { s.Args = args }))
	o = e.Merge(o, returned).Each(func(after *flow.State) *flow.State {
		return e.Restore(after, s, inner.Locals).With(func(after *flow.State) { after.Args = s.Args })
	})
	e.RestoreContext(outer)
	return o
}

// callFunction runs a POSIX function. The other front ends bind named parameters before they run a body.
func (e *Evaluator) callFunction(f *flow.Function, args sym.List, s *flow.State) flow.Outcome {
	return e.InFrame(s, sym.Value{args}, func(s *flow.State) flow.Outcome {
		e.Origin = f.Origin
		return e.Run(f.Body, s)
	})
}

// MakeLocal has a variable put back when the running function returns.
func (e *Evaluator) MakeLocal(name string) {
	if e.Frame != nil && !slices.Contains(e.Frame.Locals, name) {
		e.Frame.Locals = append(e.Frame.Locals, name)
	}
}

// LeaveFrame returns from the running function, or outside one ends the program.
func (e *Evaluator) LeaveFrame(o flow.Outcome) flow.Outcome {
	if e.Frame == nil {
		return e.Exit(o)
	}
	*e.Frame.returned = e.Merge(*e.Frame.returned, o)
	return flow.Outcome{}
}
