package runners

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/builtins"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/wordset"
)

// RunWrapped is a program that runs the rest of its arguments, as its row of the command table describes.
func RunWrapped(e *eval.Evaluator, c eval.Call) flow.Outcome {
	row := e.Handlers.Lookup(c.Name)
	o := getopt.Leading(c.Args, row.Valued)
	readMore := func(skip int) {
		more := getopt.Leading(o.Operands[min(skip, len(o.Operands)):], row.Valued)
		o.Flags = append(o.Flags, more.Flags...)
		o.Operands = more.Operands
	}
	if c.Name == "uv" && o.Operands.First().Is("tool") && o.Operands[1:].First().Is("run") {
		return RunWrapped(e, eval.Call{Name: "uvx", Args: o.Operands[2:], State: c.State})
	}
	if sub, _ := o.Operands.First().Known(); row.Subcommands != "" && wordset.Has(row.Subcommands, sub) {
		readMore(1)
	} else if row.Subcommands != "" && !wordset.Has(row.Subcommands, "*") {
		return eval.UnknownProgram(e, c)
	}
	if row.Operands > 0 {
		readMore(row.Operands)
	}
	switch {
	case c.Name == "command" && o.Has("-v"):
		return texttools.Which(e, eval.Call{Args: o.Operands, State: c.State})
	case o.Has(row.Inert):
		return eval.UnknownProgram(e, c)
	case row.InShell:
		return e.RunArgv(o.Operands, c.State)
	case len(o.Operands) == 0 && o.Has("-s -i") && wordset.Has("sudo doas", c.Name):
		return builtins.Shell(e, eval.Call{Name: "sh", State: c.State})
	case c.Name == "exec" && len(o.Operands) == 0:
		return flow.Success(c.State)
	}
	if wordset.Has("uvx pipx dnx", c.Name) {
		o.Operands = asProgram(o.Operands)
	}
	if wordset.Has("uv pdm pipx", c.Name) && isPythonScript(o) {
		o.Operands = slices.Concat(sym.PlainList("python"), o.Operands)
	} else if c.Name == "uv" && o.Has("-m --module") {
		o.Operands = slices.Concat(sym.PlainList("python", "-m"), o.Operands)
	}
	if code, given := o.Value(row.Script); given {
		return e.RunShellText(shells.Bash, code, nil, c.State)
	}
	return e.Subshell(c.State, func(s *flow.State) flow.Outcome {
		for _, dir := range o.Values(row.Chdir) {
			s = e.Enter(s, dir, false).OK
		}
		if c.Name == "sudo" && s != nil {
			s = afterSudo(e, o, s)
		}
		runProjectScript(e, c.Name, o.Operands.First().Lead(), s)
		return e.RunWithPairs(o.Operands, s)
	})
}

// isPythonScript is true where a runner starts Python by itself: for a script, which needs no #! line, or for its input.
func isPythonScript(o getopt.Options) bool {
	first := o.Operands.First()
	return strings.HasSuffix(first.String(), ".py") || first.Is("-") || o.Has("-s --script")
}

// afterSudo is the state that sudo gives its command: without what the caller has exported, and for a login in the
// other user's home.
func afterSudo(e *eval.Evaluator, o getopt.Options, caller *flow.State) *flow.State {
	s := caller
	caller.Vars.Differences(nil, func(name string) {
		if v, _ := caller.Vars.Get(name); v.Exported && !o.Has("-E --preserve-env") && !wordset.Has("HOME PATH", name) {
			s = s.Bind(name, flow.Variable{Value: v.Value})
		}
	})
	user, _ := o.Value("-u --user")
	if o.Has("-i --login") && e.Container == nil {
		if home := e.Machine.HomeOf(cmp.Or(user.String(), "root")); home != "" {
			return e.Enter(s, sym.Plain(home), false).OK
		}
	}
	return s
}

// Env runs a command with other variables, or in another folder.
func Env(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-u -C -S -P -a --unset --chdir --split-string --argv0")
	if o.Operands.First().Is("-") {
		o.Operands = o.Operands[1:]
	}
	if split, given := o.Value("-S --split-string"); given {
		code := sym.Concat(sym.Plain("env "), split, sym.Plain(` "$@"`))
		return e.RunShellText(shells.Bash, code, slices.Concat(sym.List{nil}, o.Operands), c.State)
	}
	if len(o.Operands) == 0 {
		return eval.UnknownProgram(e, c)
	}
	return e.Subshell(c.State, func(s *flow.State) flow.Outcome {
		for _, name := range o.Values("-u --unset") {
			s = s.Bind(name.String(), flow.Variable{Value: sym.One(nil), Exported: true, Removed: true})
		}
		for _, dir := range o.Values("-C --chdir") {
			s = e.Enter(s, dir, false).OK
		}
		return e.RunWithPairs(o.Operands, s)
	})
}

// JoinedCommand is a program that hands its arguments to a shell as one string.
func JoinedCommand(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if c.Name == "watch" {
		return e.RunShellText(shells.Bash, getopt.Leading(c.Args, "-n --interval").Operands.Join(" "), nil, c.State)
	}
	o := getopt.Read(c.Args, "-c -s -g -u --command --shell --group --user")
	if code, given := o.Value("-c --command"); given {
		return e.RunShellText(shells.Bash, code, nil, c.State)
	}
	if o.Has("-u --user") {
		return afterDashes(e, c)
	}
	return builtins.Shell(e, eval.Call{Name: "sh", State: c.State})
}

// Nix runs what follows the -c of nix develop and nix shell.
func Nix(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if i := c.Args.IndexOf("-c", "--command"); i >= 0 {
		return e.Start(c.Args[i+1:], c.State)
	}
	return eval.UnknownProgram(e, c)
}

func afterDashes(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if i := c.Args.IndexOf("--"); i >= 0 {
		return e.Start(c.Args[i+1:], c.State)
	}
	return eval.UnknownProgram(e, c)
}
