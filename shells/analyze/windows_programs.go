package analyze

import (
	"encoding/base64"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

func windowsPrograms(name string) command {
	switch name {
	case "powershell", "pwsh":
		return acting(startPowerShell)
	case "cmd":
		return acting(cmdProgram)
	case "wsl":
		return acting(wsl)
	case "robocopy":
		return acting(robocopy)
	case "forfiles":
		return acting(forfiles)
	case "format":
		return acting(formatDrive)
	case "diskpart":
		return acting(diskpart)
	case "cygpath", "wslpath":
		return command{run: convertPath}
	}
	return command{}
}

// switchName returns a /switch in lower case, or "". Git Bash users double the slash to keep it from becoming a path.
func switchName(t text) string {
	word := strings.ToLower(t.lead())
	if strings.HasPrefix(word, "//") {
		word = word[1:]
	}
	if name, _, _ := strings.Cut(word, ":"); len(name) < 2 || name[0] != '/' && name[0] != '-' || strings.ContainsAny(name[1:], `/\`) {
		return ""
	}
	return "/" + word[1:]
}

func startPowerShell(e *evaluator, c call) outcome {
	s, args := c.s, c.args
	run := func(code func(*state) outcome) outcome { return e.inChild(plainList("-c"), s, code) }
	for ; len(args) > 0 && switchName(args[0]) != ""; args = args[1:] {
		name, next := strings.TrimLeft(switchName(args[0]), "/-"), args[1:].first()
		is := func(full string, least int) bool { return len(name) >= least && strings.HasPrefix(full, name) }
		switch {
		case is("command", 1):
			c.name = "powershell"
		case is("file", 1):
			c.name = "pwsh"
		case is("encodedcommand", 1), name == "ec":
			encoded, _ := base64.StdEncoding.DecodeString(next.argument())
			code, _ := DecodeScript(append([]byte("\xff\xfe"), encoded...))
			if next.has(hole) {
				e.unreadable(next.String(), "`-EncodedCommand` is given text that cannot be worked out")
			}
			return run(func(s *state) outcome { return e.runText(shells.PowerShell, plain(code), s) })
		case is("workingdirectory", 2), name == "wd":
			s, args = e.enter(s, e.localPath(next), false).ok, args[min(1, len(args)-1):]
			continue
		case is("executionpolicy", 2), is("windowstyle", 1), is("outputformat", 1), is("inputformat", 3), is("version", 1), is("configurationname", 6), inSet("ep of if", name):
			args = args[min(1, len(args)-1):]
			continue
		default:
			continue
		}
		args = args[1:]
		break
	}
	return run(func(s *state) outcome {
		switch block := unbox[*function](args.first()); {
		case len(args) == 0 || args[0].is("-"):
			return e.runInput(shells.PowerShell, s)
		case block != nil:
			return e.runFunction(block, arguments{}, s, true)
		case c.name == "pwsh" && !args[0].contains(" ") || strings.HasSuffix(strings.ToLower(args[0].String()), ".ps1") && c.name == "pwsh":
			e.dialect = shells.PowerShell
			return e.runPowerShellFile(args[0], asTyped(args[1:]), s, true)
		}
		return e.runText(shells.PowerShell, args.join(" "), s)
	})
}

// cmdProgram is cmd as a POSIX shell or a language starts it.
func cmdProgram(e *evaluator, c call) outcome {
	words := value{c.args}.each(func(arg text) text {
		if name := switchName(arg); name != "" && strings.HasPrefix(arg.lead(), "//") {
			return arg.after(1)
		}
		if e.dialect.IsPOSIX() && len(arg.lead()) > len("/c/") && switchName(arg) == "" {
			arg = concat(plain(e.os.Native(paths.FromGitBash(e.Machine, arg.lead()))), arg[1:])
		}
		return quotedForWindows(arg)
	})
	return e.startCmd(e.encode(words[0].join(" ")), c.s)
}

// startCmd reads cmd's own switches, and runs what follows /c or /k.
func (e *evaluator) startCmd(line string, s *state) outcome {
	delays := false
	for line = strings.TrimLeft(line, " \t"); len(line) > 1 && line[0] == '/'; line = strings.TrimLeft(line, " \t") {
		if strings.ContainsAny(line[1:2], "cCkKrR") {
			return e.inChild(plainList("-c"), s, func(s *state) outcome {
				e.batch = nil
				return e.runText(shells.Cmd, e.decode(withoutOuterQuotes(line[2:])), withDelayedExpansion(s, delays))
			})
		}
		end := 1 + strings.IndexAny(line[1:]+" ", " \t/")
		delays, line = delays || inSet("/v /v:on", strings.ToLower(line[:end])), line[end:]
	}
	return e.inChild(plainList("-c"), s, func(s *state) outcome { return e.runInput(shells.Cmd, withDelayedExpansion(s, delays)) })
}

// withoutOuterQuotes drops the first quote and the last, as cmd does unless they only enclose a program's path.
func withoutOuterQuotes(line string) string {
	line = strings.TrimLeft(line, " \t")
	last := strings.LastIndexByte(line, '"')
	if !strings.HasPrefix(line, `"`) {
		return line
	}
	if last == 0 {
		return line[1:]
	}
	if inner := strings.ToLower(line[1:last]); !strings.ContainsAny(inner, `"&<>|`) && strings.Contains(inner, `:\`) && inner[1] == ':' {
		return line
	}
	return line[1:last] + line[last+1:]
}

func wsl(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-d -u --distribution --user --cd --shell-type --unregister")
	if name, given := o.value("--unregister"); given {
		e.wipe(concat(plain("of the WSL distribution "), name))
	}
	if !o.only("-d -u -e --distribution --user --cd --shell-type --exec") {
		return unknownProgram(e, c)
	}
	return e.subshell(c.s, func(s *state) outcome {
		e.dialect = shells.Bash
		for _, dir := range o.values("--cd") {
			s = e.enter(s, e.expandTilde(c.s, dir)[0].first(), false).ok
		}
		switch {
		case o.has("-e --exec"):
			return e.runArgv(o.operands, s)
		case len(o.operands) == 0:
			return shell(e, call{name: "sh", s: s})
		}
		return e.runShellText(shells.Bash, value{o.operands}.each(quotedForWindows)[0].join(" "), nil, s)
	})
}

func robocopy(e *evaluator, c call) outcome {
	var operands, excluded list
	var switches []string
	for _, arg := range c.args {
		switch name := switchName(arg); {
		case name != "":
			switches = append(switches, name)
		case len(switches) > 0 && inSet("/xd /xf", switches[len(switches)-1]):
			excluded = append(excluded, e.baseName(e.localPath(arg)))
		default:
			operands = append(operands, e.localPath(arg))
		}
	}
	has := func(set string) bool {
		return slices.ContainsFunc(switches, func(name string) bool { return inSet(set, name) })
	}
	if len(operands) < 2 || has("/l /?") {
		return unknownProgram(e, c)
	}
	filter := spared(namesMatching(excluded)).And(namesMatching(operands[2:]))
	if has("/mir /purge") {
		e.mirror(c.s, operands[0], operands[1], filter, !has("/xj /xjd"))
	}
	if has("/mov /move") {
		for _, moved := range e.listed(c.s, operands[0], *children(filter)) {
			e.move(c.s, moved, operands[1])
		}
	}
	return unknownProgram(e, call{s: e.makeFolder(c.s, operands[1])})
}

func forfiles(e *evaluator, c call) outcome {
	given := func(name string) text {
		if i := slices.IndexFunc(c.args, func(t text) bool { return switchName(t) == name }); i >= 0 {
			return c.args[i+1:].first()
		}
		return nil
	}
	pick := shells.Selection{MinDepth: 1, MaxDepth: 1}
	if slices.ContainsFunc(c.args, func(t text) bool { return switchName(t) == "/s" }) {
		pick = e.everyDepth()
	}
	var filter *shells.Filter
	if mask := given("/m"); mask != nil {
		filter = namesMatching(list{mask})
	}
	s := c.s
	for _, result := range e.below(s, orDot(e.localPath(given("/p"))), pick, filter) {
		line := given("/c")
		for _, name := range [...]string{"@path", "@PATH", "@Path", "@file", "@FILE", "@File", "@relpath"} {
			line = line.replace(name, result)
		}
		s = e.join(s, e.settle(e.runCommandLine(line.replace("0x22", plain(`"`)), s)))
	}
	return unknownProgram(e, call{s: s})
}

func formatDrive(e *evaluator, c call) outcome {
	for _, arg := range c.args {
		if lead := arg.lead(); len(lead) > 1 && lead[1] == ':' && lead[0] != '/' || strings.HasPrefix(lead, `\\`) || arg.has(hole) && e.os == paths.Windows && switchName(arg) == "" {
			e.wipe(arg)
		}
	}
	return unknownProgram(e, c)
}

func diskpart(e *evaluator, c call) outcome {
	script := e.stdin.each(func(t text) text { return e.withFileText(c.s, t) }).members().join("\n")
	if len(c.args) > 1 {
		script, _, _ = e.readFile(c.s, e.localPath(c.args[1]))
	}
	selected := "that is selected"
	for line := range strings.Lines(strings.ToLower(script.String())) {
		switch verb, rest := cutWord(strings.TrimSpace(line)); {
		case strings.HasPrefix(verb, "sel"):
			selected = rest
		case inSet("clean format delete del", verb) && !strings.HasPrefix(selected, "vdisk"):
			e.wipe(plain(selected))
		}
	}
	return unknownProgram(e, c)
}

// convertPath prints its operand, since both spellings of a path are understood.
func convertPath(e *evaluator, c call) outcome {
	for _, path := range getopt(c.args, "").operands {
		if len(path) > 0 && path[0].kind == literal {
			path = concat(plain(paths.FromGitBash(e.Machine, path.lead())), path[1:])
		}
		c.s = e.print(c.s, e.localPath(path))
	}
	return success(c.s)
}
