package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/winargs"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// cmdBuiltins is cmd's command table.
func cmdBuiltins(name string) (run func(*evaluator, cmdCall) outcome, acts bool) {
	switch name {
	case "call":
		return callBatch, true
	case "start":
		return startInCmd, true
	case "cd", "chdir", "pushd", "popd":
		return changeFolderInCmd, false
	case "set":
		return setInCmd, false
	case "setlocal":
		return setLocal, false
	case "goto":
		return goTo, false
	case "exit":
		return exitCmd, false
	case "echo", "type":
		return printInCmd, false
	case "dir":
		return listInCmd, false
	case "rem", "endlocal", "cls", "title", "pause", "color", "prompt", "ver":
		return func(_ *evaluator, c cmdCall) outcome { return success(c.s) }, false
	case "shift":
		return func(e *evaluator, c cmdCall) outcome { return shift(e, call{s: c.s}) }, false
	}
	return writingCmdBuiltins(name)
}

// startInCmd skips what start takes for itself: a first word in quotes is the window's title.
func startInCmd(e *evaluator, c cmdCall) outcome {
	line, s, titled := c.rest, c.s, false
	if !strings.Contains(strings.ToLower(line), "/wait") {
		e.noteBackground()
	}
	e.noteUnread() // it also opens documents
	for {
		word, rest := winargs.CutWord(line)
		switch {
		case strings.HasPrefix(word, `"`) && !titled:
			titled = true
		case strings.EqualFold(word, "/d"):
			word, rest = winargs.CutWord(rest)
			s = e.enter(s, e.localPath(e.decode(strings.Trim(word, `"`))), false).ok
		case !strings.HasPrefix(word, "/"):
			return either(c.s.after(e.join(c.s, e.settle(e.subshell(s, func(s *state) outcome { return e.runCmdLine(line, s) })))))
		}
		line = rest
	}
}

func driveOf(t text) string {
	if lead := t.Lead(); len(lead) > 1 && lead[1] == ':' {
		return strings.ToUpper(lead[:2])
	}
	return ""
}

// changeFolderInCmd takes the rest of the line as one path. Without /d it does not change the drive.
func changeFolderInCmd(e *evaluator, c cmdCall) outcome {
	if c.name == "popd" {
		return e.popFolder(c.s)
	}
	rest := strings.TrimSpace(c.rest)
	anyDrive := strings.HasPrefix(strings.ToLower(rest), "/d")
	if anyDrive {
		rest = strings.TrimSpace(rest[len("/d"):])
	}
	dest := e.localPath(withCmdWildcards(e.decode(strings.ReplaceAll(rest, `"`, ""))))
	if len(dest) == 0 {
		return success(e.printValue(c.s, sym.Alternatives(c.s.cwd)))
	}
	drive, current := driveOf(dest), driveOf(c.s.cwd[0])
	isOtherDrive := drive != "" && current != "" && drive != current
	if isOtherDrive && c.name != "pushd" && !anyDrive {
		return either(c.s.remember(folderOnDrive(drive), sym.One(dest)))
	}
	o := e.enter(c.s, dest, false)
	if tested := c.s.recall(testedPath); tested.Same(sym.One(dest.TrimRight(`/\`))) {
		o.failed = nil
	}
	if c.name == "pushd" && o.ok != nil {
		o.ok = e.pushFolder(o.ok, c.s.cwd)
	}
	return o
}

// changeDrive goes to the folder that an earlier cd has chosen on a drive.
func (e *evaluator) changeDrive(s *state, drive string) outcome {
	if chosen := s.recall(folderOnDrive(drive)); chosen != nil {
		return e.enter(s, chosen.Members().First(), false)
	}
	return e.enter(s, e.localPath(sym.Plain(drive)), false)
}

// setInCmd keeps the blanks around "=" in the name and the value, as cmd does.
func setInCmd(e *evaluator, c cmdCall) outcome {
	rest, option := strings.TrimLeft(c.rest, " \t"), ""
	if len(rest) > 1 && rest[0] == '/' {
		option, rest = strings.ToLower(rest[:2]), strings.TrimLeft(rest[2:], " \t")
	}
	if last := strings.LastIndexByte(rest, '"'); strings.HasPrefix(rest, `"`) {
		if rest = rest[1:]; last > 0 {
			rest = rest[:last-1]
		}
	}
	name, given, assigns := strings.Cut(rest, "=")
	assigned := e.decode(given)
	switch {
	case !assigns:
		return either(e.printUnknown(c.s))
	case option == "/a":
		name, assigned = strings.TrimRight(name, " +-*/"), sym.Number()
	case option == "/p":
		assigned = sym.Unknown("%" + name + "%")
	}
	return success(e.set(c.s, name, sym.One(assigned)))
}

func setLocal(_ *evaluator, c cmdCall) outcome {
	if rest := strings.ToLower(c.rest); strings.Contains(rest, "delayedexpansion") {
		return success(withDelayedExpansion(c.s, strings.Contains(rest, "enabledelayed")))
	}
	return success(c.s)
}

func exitCmd(e *evaluator, c cmdCall) outcome {
	switches, code := c.parsed(e)
	if slices.Contains(switches, "/b") {
		return e.leaveFrame(status(c.s, code))
	}
	return e.exit(status(c.s, code))
}

func printInCmd(e *evaluator, c cmdCall) outcome {
	if c.name == "type" {
		_, files := c.parsed(e)
		return cat(e, call{args: files, s: c.s})
	}
	if wordset.Has("on off", strings.ToLower(strings.TrimSpace(c.rest))) {
		return success(c.s)
	}
	return success(e.print(c.s, e.decode(strings.TrimRight(c.rest[min(1, len(c.rest)):], " "))))
}

// listInCmd is dir. Only its bare form prints names that a loop can use.
func listInCmd(e *evaluator, c cmdCall) outcome {
	switches, operands := c.parsed(e)
	if !e.captured || !slices.Contains(switches, "/b") {
		return either(e.printUnknown(c.s))
	}
	pick, deep := shells.Selection{MinDepth: 1, MaxDepth: 1}, slices.Contains(switches, "/s")
	if deep {
		pick = e.everyDepth()
	}
	var kind *shells.Filter
	if attributes := strings.Join(switches, ""); strings.Contains(attributes, "-d") {
		kind = filters.Kind(paths.File)
	} else if strings.Contains(attributes, "/ad") || strings.Contains(attributes, "/a:d") {
		kind = filters.Kind(paths.Dir)
	}
	if len(operands) == 0 {
		operands = sym.PlainList(".")
	}
	for _, path := range operands {
		test := kind
		if deep && !path.Has(sym.Wildcard, sym.Hole) && !e.isFolder(c.s, path) {
			path, test = e.dirName(path), namesMatching(list{e.baseName(path)}).And(kind)
		}
		results := e.searchBelow(c.s, path, pick, test)
		if !deep {
			results = value{results}.Each(e.lastName)[0]
		}
		c.s = e.print(c.s, results...)
	}
	return either(c.s)
}
