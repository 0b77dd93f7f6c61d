package winshells

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/winargs"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// runNative runs a program, or a cmdlet that is not known, which may run the script blocks that it is given.
func runNative(e *eval.Evaluator, program sym.Text, args []psArgument, s *flow.State) (o flow.Outcome) {
	argvs := sym.One(e.LocalPath(program))
	for i, arg := range args {
		switch {
		case arg.name == "--%":
			for _, line := range e.ExpandPercents(s, e.Encode(args[i+1].value.Members().First())) {
				o = e.Merge(o, runCommandLine(e, sym.Concat(winargs.LegacyLine(argvs[0]), sym.Plain(" "), line.First()), s))
			}
			return o
		case arg.value == nil:
			arg.value = sym.One(sym.Plain(arg.name))
		case arg.name != "":
			arg.value = sym.Concatenated(sym.One(sym.Plain(arg.name+":")), arg.value)
		}
		runsBlocksHere := strings.Contains(program.Lead(), "-") && !isRemote(args) // a cmdlet's name has a dash
		if block := sym.Unbox[*flow.Function](arg.value.Members().First()); block != nil && runsBlocksHere {
			s = e.Join(s, e.Settle(runBlock(e, block, sym.One(sym.Unknown("its input")), s)))
		}
		if e.OS != paths.Windows { // where PowerShell does what a POSIX shell would
			arg.value = arg.value.FlatMap(func(t sym.Text) sym.Value { return e.ExpandTilde(s, t.Globbed()) })
		}
		argvs = argvs.FollowedBy(arg.value)
	}
	for _, argv := range argvs {
		o = e.Merge(o, startFromPowerShell(e, argv, s))
	}
	return o
}

func isRemote(args []psArgument) bool {
	return slices.ContainsFunc(args, func(arg psArgument) bool {
		return wordset.Has("-computername -cn -session -vmname -hostname -containerid", strings.ToLower(arg.name))
	})
}

// startFromPowerShell judges both ways of passing arguments, where they differ. PowerShell 5.1 does not escape quotes,
// and neither does 7 for cmd. Inline code that loses its quotes does not run, so there only 7's way counts.
func startFromPowerShell(e *eval.Evaluator, argv sym.List, s *flow.State) flow.Outcome {
	name, _ := e.ProgramName(argv[0])
	if name == "cmd" || strings.HasSuffix(name, ".bat") {
		return runCommandLine(e, winargs.LegacyLine(argv), s)
	}
	o := e.Start(argv, s)
	differs := e.OS == paths.Windows && slices.ContainsFunc(argv, func(t sym.Text) bool {
		escapesItsQuote := t.Contains(" ") && strings.HasSuffix(t.String(), `\`)
		return t.Contains(`"`) || escapesItsQuote
	})
	row := e.Handlers.Lookup(name)
	takesCode := row.IsInterpreter || name == "git"
	if differs && row.Kind != eval.StateOnly && !takesCode {
		o = e.Merge(o, runCommandLine(e, winargs.LegacyLine(argv), s))
	}
	return o
}
