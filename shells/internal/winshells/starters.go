package winshells

import (
	"encoding/base64"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/builtins"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/winargs"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
	"rmguard/shells/scriptfile"
)

// StartPowerShell reads the options, which may be cut short. What follows them is a command for powershell, and a file
// for pwsh.
func StartPowerShell(e *eval.Evaluator, c eval.Call) flow.Outcome {
	s, args := c.State, c.Args
	run := func(code func(*flow.State) flow.Outcome) flow.Outcome { return e.InChild(sym.PlainList("-c"), s, code) }
	for ; len(args) > 0 && winargs.SwitchName(args[0]) != ""; args = args[1:] {
		name := strings.TrimLeft(winargs.SwitchName(args[0]), "/-")
		next := args[1:].First()
		is := func(full string, least int) bool { return len(name) >= least && strings.HasPrefix(full, name) }
		switch {
		case is("command", 1):
			c.Name = "powershell"
		case is("file", 1):
			c.Name = "pwsh"
		case is("encodedcommand", 1), name == "ec":
			encoded, _ := base64.StdEncoding.DecodeString(next.Argument())
			code, _ := scriptfile.Decode(append([]byte("\xff\xfe"), encoded...))
			if next.Has(sym.Hole) {
				e.Unreadable(next.String(), "`-EncodedCommand` is given text that cannot be worked out")
			}
			return run(func(s *flow.State) flow.Outcome { return e.RunText(shells.PowerShell, sym.Plain(code), s) })
		case is("workingdirectory", 2), name == "wd":
			s = e.Enter(s, e.LocalPath(next), false).OK
			args = args[min(1, len(args)-1):]
			continue
		case is("executionpolicy", 2), is("windowstyle", 1), is("outputformat", 1), is("inputformat", 3),
			is("version", 1), is("configurationname", 6), wordset.Has("ep of if", name):
			args = args[min(1, len(args)-1):]
			continue
		default:
			continue
		}
		args = args[1:]
		break
	}
	return run(func(s *flow.State) flow.Outcome {
		switch block := sym.Unbox[*flow.Function](args.First()); {
		case len(args) == 0 || args[0].Is("-"):
			return e.RunInput(shells.PowerShell, s)
		case block != nil:
			return languages.RunFunction(e, block, languages.Arguments{}, s, true)
		case c.Name == "pwsh" && namesFile(args[0]):
			e.Dialect = shells.PowerShell
			return runPowerShellFile(e, args[0], asTyped(args[1:]), s, true)
		}
		return e.RunText(shells.PowerShell, args.Join(" "), s)
	})
}

// namesFile tells a script's path from a command that pwsh is given as one word.
func namesFile(arg sym.Text) bool {
	return !arg.Contains(" ") || strings.HasSuffix(strings.ToLower(arg.String()), ".ps1")
}

// CmdProgram is cmd as a POSIX shell or a language starts it.
func CmdProgram(e *eval.Evaluator, c eval.Call) flow.Outcome {
	words := sym.Value{c.Args}.Each(func(arg sym.Text) sym.Text {
		if e.Dialect.IsPOSIX() {
			arg = asGitBashPassesIt(e, arg)
		}
		return winargs.Quoted(arg)
	})
	return startCmd(e, e.Encode(words[0].Join(" ")), c.State)
}

// asGitBashPassesIt converts an argument for a Windows program. Only one that starts with a slash is changed, so the
// switches inside "rd /s /q build" stay as they are. A lone /s would become a drive, but is kept as the switch that was
// meant, since MSYS_NO_PATHCONV may be set.
func asGitBashPassesIt(e *eval.Evaluator, arg sym.Text) sym.Text {
	lead := arg.Lead()
	isDoubledSwitch := strings.HasPrefix(lead, "//") && (winargs.SwitchName(arg) != "" || isSwitches(lead[1:]))
	isSwitch := len(arg) == 1 && lead != "" && isSwitches(lead)
	switch {
	case isDoubledSwitch:
		return arg.After(1)
	case !strings.HasPrefix(lead, "/") || isSwitch:
		return arg
	}
	return sym.Concat(sym.Plain(e.OS.Native(paths.FromGitBash(e.Machine, lead))), arg[1:])
}

// startCmd reads cmd's own switches, and runs what follows /c or /k.
func startCmd(e *eval.Evaluator, line string, s *flow.State) flow.Outcome {
	delays := false
	for line = strings.TrimLeft(line, " \t"); len(line) > 1 && line[0] == '/'; line = strings.TrimLeft(line, " \t") {
		if strings.ContainsAny(line[1:2], "cCkKrR") {
			return e.InChild(sym.PlainList("-c"), s, func(s *flow.State) flow.Outcome {
				e.Batch = nil
				return e.RunText(shells.Cmd, e.Decode(winargs.WithoutOuterQuotes(line[2:])), eval.WithDelayedExpansion(s, delays))
			})
		}
		end := 1 + strings.IndexAny(line[1:]+" ", " \t/")
		delays = delays || wordset.Has("/v /v:on", strings.ToLower(line[:end]))
		line = line[end:]
	}
	return e.InChild(sym.PlainList("-c"), s, func(s *flow.State) flow.Outcome { return e.RunInput(shells.Cmd, eval.WithDelayedExpansion(s, delays)) })
}

// Wsl runs its command on this machine's files, which /mnt/c leads to.
func Wsl(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-d -u --distribution --user --cd --shell-type --unregister")
	if name, given := o.Value("--unregister"); given {
		e.Wipe(sym.Concat(sym.Plain("of the WSL distribution "), name))
	}
	if !o.Only("-d -u -e --distribution --user --cd --shell-type --exec") {
		return eval.UnknownProgram(e, c)
	}
	return e.Subshell(c.State, func(s *flow.State) flow.Outcome {
		e.Dialect = shells.Bash
		for _, dir := range o.Values("--cd") {
			s = e.Enter(s, e.ExpandTilde(c.State, dir)[0].First(), false).OK
		}
		switch {
		case o.Has("-e --exec"):
			return e.RunArgv(o.Operands, s)
		case len(o.Operands) == 0:
			return builtins.Shell(e, eval.Call{Name: "sh", State: s})
		}
		return e.RunShellText(shells.Bash, sym.Value{o.Operands}.Each(winargs.Quoted)[0].Join(" "), nil, s)
	})
}

// Forfiles runs its command once, with the search in place of @path.
func Forfiles(e *eval.Evaluator, c eval.Call) flow.Outcome {
	given := func(name string) sym.Text {
		if i := slices.IndexFunc(c.Args, func(t sym.Text) bool { return winargs.SwitchName(t) == name }); i >= 0 {
			return c.Args[i+1:].First()
		}
		return nil
	}
	pick := shells.Selection{MinDepth: 1, MaxDepth: 1}
	if slices.ContainsFunc(c.Args, func(t sym.Text) bool { return winargs.SwitchName(t) == "/s" }) {
		pick = e.EveryDepth()
	}
	var filter *shells.Filter
	if mask := given("/m"); mask != nil {
		filter = track.NamesMatching(sym.List{mask})
	}
	s := c.State
	for _, result := range e.SearchBelow(s, track.OrDot(e.LocalPath(given("/p"))), pick, filter) {
		line := given("/c")
		for _, name := range [...]string{"@path", "@PATH", "@Path", "@file", "@FILE", "@File", "@relpath"} {
			line = line.Replace(name, result)
		}
		s = e.Join(s, e.Settle(runCommandLine(e, line.Replace("0x22", sym.Plain(`"`)), s)))
	}
	return eval.UnknownProgram(e, eval.Call{State: s})
}
