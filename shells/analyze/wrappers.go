package analyze

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
)

func (e *evaluator) runWrapped(row command, c call) outcome {
	o := leadingOptions(c.args, row.valued)
	readMore := func(skip int) {
		more := leadingOptions(o.operands[min(skip, len(o.operands)):], row.valued)
		o.flags, o.operands = append(o.flags, more.flags...), more.operands
	}
	if sub, _ := o.operands.first().known(); row.subcommands != "" && inSet(row.subcommands, sub) {
		readMore(1)
	} else if row.subcommands != "" && !inSet(row.subcommands, "*") {
		return unknownProgram(e, c)
	}
	if row.operands > 0 {
		readMore(row.operands)
	}
	switch {
	case c.name == "command" && o.has("-v"):
		return which(e, call{args: o.operands, s: c.s})
	case o.has(row.inert):
		return unknownProgram(e, c)
	case row.inShell:
		return e.runArgv(o.operands, c.s)
	case len(o.operands) == 0 && o.has("-s -i") && inSet("sudo doas", c.name):
		return shell(e, call{name: "sh", s: c.s})
	case c.name == "exec" && len(o.operands) == 0:
		return success(c.s)
	}
	if code, given := o.value(row.script); given {
		return e.runShellText(shells.Bash, code, nil, c.s)
	}
	return e.subshell(c.s, func(s *state) outcome {
		for _, dir := range o.values(row.chdir) {
			s = e.enter(s, dir, false).ok
		}
		if c.name == "sudo" && s != nil {
			s = e.afterSudo(o, s)
		}
		return e.runWithPairs(o.operands, s)
	})
}

// afterSudo is the state that sudo gives its command: without what the caller has exported, and for a login in the
// other user's home.
func (e *evaluator) afterSudo(o options, caller *state) *state {
	s := caller
	caller.vars.differences(nil, func(name string) {
		if v, _ := caller.vars.get(name); v.exported && !o.has("-E --preserve-env") && !inSet("HOME PATH", name) {
			s = s.bind(name, variable{value: v.value})
		}
	})
	user, _ := o.value("-u --user")
	if o.has("-i --login") && e.container == nil {
		if home := e.Machine.HomeOf(cmp.Or(user.String(), "root")); home != "" {
			return e.enter(s, plain(home), false).ok
		}
	}
	return s
}

// runWithPairs runs a command that may start with NAME=value words.
func (e *evaluator) runWithPairs(argv list, s *state) outcome {
	for isPair := true; isPair && len(argv) > 0 && s != nil; {
		if s, isPair = e.exportPair(s, argv[0]); isPair {
			argv = argv[1:]
		}
	}
	return e.runArgv(argv, s)
}

func env(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-u -C -S -P -a --unset --chdir --split-string --argv0")
	if o.operands.first().is("-") {
		o.operands = o.operands[1:]
	}
	if split, given := o.value("-S --split-string"); given {
		return e.runShellText(shells.Bash, concat(plain("env "), split, plain(` "$@"`)), slices.Concat(list{nil}, o.operands), c.s)
	}
	if len(o.operands) == 0 {
		return unknownProgram(e, c)
	}
	return e.subshell(c.s, func(s *state) outcome {
		for _, name := range o.values("-u --unset") {
			s = s.bind(name.String(), variable{value: one(nil), exported: true, removed: true})
		}
		for _, dir := range o.values("-C --chdir") {
			s = e.enter(s, dir, false).ok
		}
		return e.runWithPairs(o.operands, s)
	})
}

// joinedCommand is a program that hands its arguments to a shell as one string.
func joinedCommand(e *evaluator, c call) outcome {
	if c.name == "watch" {
		return e.runShellText(shells.Bash, leadingOptions(c.args, "-n --interval").operands.join(" "), nil, c.s)
	}
	o := getopt(c.args, "-c -s -g -u --command --shell --group --user")
	if code, given := o.value("-c --command"); given {
		return e.runShellText(shells.Bash, code, nil, c.s)
	}
	if o.has("-u --user") {
		return afterDashes(e, c)
	}
	return shell(e, call{name: "sh", s: c.s})
}

func afterDashes(e *evaluator, c call) outcome {
	if i := c.args.indexOf("--"); i >= 0 {
		return e.start(c.args[i+1:], c.s)
	}
	return unknownProgram(e, c)
}

// which prints a path that ends in the program's name, so that running it is running that program.
func which(e *evaluator, c call) outcome {
	names := getopt(c.args, "").operands
	if len(names) != 1 || strings.Contains(names[0].String(), "/") {
		return either(e.printUnknown(c.s))
	}
	return outcome{e.print(c.s, concat(someName(e.sourceOf(e.span)), plain("/"), names[0])), c.s}
}
