package eval

import (
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// Exits gathers the states in which a shell ends early.
type Exits struct {
	flow.Outcome
	// Under set -e nearly every command may end the shell. Without a trap to see them, the first and last such states
	// stand for the rest.
	firstError, lastError *flow.State
}

// Subshell runs code in a process of its own, of which only files, git steps and output remain.
func (e *Evaluator) Subshell(s *flow.State, run func(*flow.State) flow.Outcome) flow.Outcome {
	if s == nil {
		return flow.Outcome{}
	}
	outer := e.SaveContext()
	ended := &Exits{}
	e.Exits, e.loop = ended, nil
	if e.Frame != nil {
		e.Frame = &Frame{returned: &ended.Outcome}
	}
	inner := s
	if s.Traps != nil {
		inner = s.With(func(s *flow.State) { s.Traps = nil })
	}
	o := run(inner)
	o = e.Merge(o, ended.Outcome).Each(e.runTraps)
	if outer.Exits != nil { // else nothing follows
		o = o.Each(s.After)
		for _, errored := range [...]*flow.State{ended.firstError, ended.lastError} {
			if errored != nil {
				o.Failed = e.Join(o.Failed, s.After(errored))
			}
		}
	}
	e.RestoreContext(outer)
	return o
}

// runTraps runs each handler as if its signal may have come, since that cannot be known.
func (e *Evaluator) runTraps(s *flow.State) *flow.State {
	outer := e.SaveContext()
	traps := s.Traps
	if traps == nil {
		return s
	}
	s = s.With(func(s *flow.State) { s.Traps = nil })
	for _, t := range traps {
		e.Origin, e.Span = t.Origin, syntax.Span{}
		s = e.Join(s, e.Settle(e.Subshell(s, func(s *flow.State) flow.Outcome { return e.RunText(t.Dialect, t.Code, s) })))
	}
	e.RestoreContext(outer)
	return s
}

// Exit ends the shell or program with this outcome.
func (e *Evaluator) Exit(o flow.Outcome) flow.Outcome {
	e.Exits.Outcome = e.Merge(e.Exits.Outcome, o)
	return flow.Outcome{}
}

// checkError applies set -e to a command's outcome.
func (e *Evaluator) checkError(o flow.Outcome) flow.Outcome {
	if o.Failed == nil || o.Failed.Options&flow.ExitOnError == 0 || e.Tested {
		return o
	}
	switch {
	case o.Failed.Traps != nil:
		e.Exit(flow.Failure(o.Failed))
	case e.Exits.firstError == nil:
		e.Exits.firstError = o.Failed
	default:
		e.Exits.lastError = o.Failed
	}
	return flow.Success(o.OK)
}

// Status is the outcome that the argument of exit or return gives.
func Status(s *flow.State, args sym.List) flow.Outcome {
	code, known := args.First().Known()
	known = known && code != ""
	return flow.TestOutcome(s, !known || code == "0", code != "0")
}

// runTry takes it that Body may throw before its first step or after its last.
func (e *Evaluator) runTry(n *syntax.Try, s *flow.State) flow.Outcome {
	outer := e.SaveContext()
	left := &Exits{}
	var returned flow.Outcome
	e.Exits = left
	if outer.Frame != nil {
		e.Frame = &Frame{returned: &returned}
	}
	o := e.Run(n.Body, s)
	thrown := e.Join(e.Join(left.Failed, left.firstError), left.lastError)
	if n.Catch != nil {
		o = e.Merge(o, e.Run(n.Catch, e.Join(e.Join(s, e.Settle(o)), thrown)))
	}
	if outer.Frame != nil {
		outer.Frame.Locals = flow.Union(outer.Frame.Locals, e.Frame.Locals)
	}
	e.RestoreContext(outer)

	finally := func(s *flow.State) *flow.State { return e.Settle(e.Run(n.Finally, s)) }
	if n.Catch == nil {
		left.Failed = thrown
	}
	e.Exit(left.Each(finally))
	if outer.Frame != nil {
		*outer.Frame.returned = e.Merge(*outer.Frame.returned, returned.Each(finally))
	}
	return flow.Either(finally(e.Settle(o)))
}
