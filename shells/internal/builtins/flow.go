package builtins

import (
	"slices"
	"strconv"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
)

// ExitShell is exit.
func ExitShell(e *eval.Evaluator, c eval.Call) flow.Outcome {
	return e.Exit(eval.Status(c.State, c.Args))
}

// SetTrap is trap. The handler runs when its shell ends.
func SetTrap(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := c.Args
	if args.First().Is("--") {
		args = args[1:]
	}
	if len(args) < 2 {
		return flow.Success(c.State)
	}
	from := e.Origin
	from.Line = e.LineInScript()
	traps := slices.Clone(c.State.Traps)
	for _, signal := range args[1:].Arguments() {
		if signal == "0" || signal == "exit" {
			signal = "EXIT"
		}
		traps = slices.DeleteFunc(traps, func(t *flow.Trap) bool { return t.Signal == signal })
		// A handler that serves several signals is run once.
		if !args[0].Is("-") && !slices.ContainsFunc(traps, func(t *flow.Trap) bool { return slices.Equal(t.Code, args[0]) }) {
			traps = append(traps, &flow.Trap{Origin: from, Signal: signal, Code: args[0]})
		}
	}
	return flow.Success(c.State.With(func(s *flow.State) { s.Traps = traps }))
}

// ReturnFromFunction is return.
func ReturnFromFunction(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if e.Frame == nil && e.Dialect.IsPOSIX() {
		return flow.Failure(c.State) // bash complains and carries on
	}
	return e.LeaveFrame(eval.Status(c.State, c.Args))
}

// LeaveRound is break and continue.
func LeaveRound(e *eval.Evaluator, c eval.Call) flow.Outcome {
	levels, _ := strconv.Atoi(c.Args.First().Lead())
	return e.LeaveLoop(c.State, levels, c.Name == "break")
}
