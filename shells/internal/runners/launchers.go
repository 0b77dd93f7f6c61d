package runners

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
)

// EachAsScript is a program whose arguments are each a shell command.
func EachAsScript(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-p -s -c -n -w -r --prepare --setup --cleanup --names --warmup --runs")
	s := c.State
	if c.Name == "hyperfine" {
		o.Operands = slices.Concat(o.Values("-s -p -c --setup --prepare --cleanup"), o.Operands)
	}
	for _, code := range o.Operands {
		s = e.Join(s, e.Settle(e.RunShellText(shells.Bash, code, nil, s)))
	}
	return eval.UnknownProgram(e, eval.Call{State: s})
}
