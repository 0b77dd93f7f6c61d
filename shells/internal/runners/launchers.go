package runners

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/deletewords"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// Tmux runs a command in a new pane, or types one into a shell whose folder is not known.
func Tmux(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-L -S -f")
	verb := o.Operands.First().Lead()
	rest := getopt.Leading(o.Operands[min(1, len(o.Operands)):], "-s -n -t -c -x -y -e -l -F")
	code := rest.Operands.Join(" ")
	s := c.State
	switch {
	case wordset.Has("send-keys send", verb):
		code = sym.Value{rest.Operands}.Each(func(key sym.Text) sym.Text {
			if key.Is("Enter") || key.Is("C-m") {
				return sym.Plain("\n")
			}
			return key
		})[0].Join("")
		if !deletewords.In(code.String()) { // the pane may hold any program
			return eval.UnknownProgram(e, c)
		}
		s = s.With(func(s *flow.State) { s.Cwd = []sym.Text{sym.SomeName("the pane's folder")} })
	case !wordset.Has("new new-session new-window neww split-window splitw run run-shell", verb):
		return eval.UnknownProgram(e, c)
	}
	for _, dir := range rest.Values("-c") {
		s = e.Enter(s, dir, false).OK
	}
	return flow.Either(c.State.After(e.Join(s, e.Settle(e.RunShellText(shells.Bash, code, nil, s)))))
}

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
