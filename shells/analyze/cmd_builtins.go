package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// cmdBuiltins is cmd's command table.
func cmdBuiltins(name string) (run func(*evaluator, cmdCall) outcome, acts bool) {
	switch name {
	case "rd", "rmdir":
		return removeDirectory, true
	case "del", "erase":
		return deleteFiles, true
	case "move", "ren", "rename", "copy":
		return transferInCmd, true
	case "call":
		return callBatch, true
	case "start":
		return startInCmd, true
	case "md", "mkdir", "mklink":
		return makeInCmd, false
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
	return nil, false
}

func removeDirectory(e *evaluator, c cmdCall) outcome {
	switches, operands := c.parsed(e)
	recursive := slices.Contains(switches, "/s")
	for _, dir := range operands {
		if !slices.Contains(switches, "/?") {
			c.s = e.delete(c.s, dir, shells.Effect{Recursive: recursive, OnlyEmpty: !recursive})
		}
	}
	return either(c.s)
}

// deleteFiles is del. A folder stands for every file in it, and with /s a name is looked for at every depth.
func deleteFiles(e *evaluator, c cmdCall) outcome {
	switches, operands := c.parsed(e)
	if slices.Contains(switches, "/?") {
		return success(c.s)
	}
	pick, deep := shells.Selection{MinDepth: 1, MaxDepth: 1}, slices.Contains(switches, "/s")
	if deep {
		pick = e.everyDepth()
	}
	for _, path := range operands {
		doomed := list{path}
		switch name, known := e.baseName(path).known(); {
		case path.has(found):
		case e.isFolder(c.s, path), deep && path.has(hole) && !known, path.has(wildcard):
			doomed = e.below(c.s, path, pick, kindIs(paths.File))
		case deep && known:
			doomed = e.below(c.s, e.dirName(path), pick, namesMatching(plainList(name)).And(kindIs(paths.File)))
		}
		for _, t := range doomed {
			c.s = e.delete(c.s, t, shells.Effect{})
		}
	}
	return either(c.s)
}

func transferInCmd(e *evaluator, c cmdCall) outcome {
	_, operands := c.parsed(e)
	if len(operands) == 0 {
		return failure(c.s)
	}
	from, to := operands[0], orDot(operands[1:].first())
	switch c.name {
	case "move":
		return either(e.moveInto(c.s, from, to))
	case "copy":
		return either(e.copyInto(c.s, from, to))
	}
	return either(e.rename(c.s, from, to))
}

func startInCmd(e *evaluator, c cmdCall) outcome {
	line, s, titled := c.rest, c.s, false
	for {
		word, rest := cutWord(line)
		switch {
		case strings.HasPrefix(word, `"`) && !titled:
			titled = true
		case strings.EqualFold(word, "/d"):
			word, rest = cutWord(rest)
			s = e.enter(s, e.localPath(e.decode(strings.Trim(word, `"`))), false).ok
		case !strings.HasPrefix(word, "/"):
			return either(c.s.after(e.join(c.s, e.settle(e.subshell(s, func(s *state) outcome { return e.runCmdLine(line, s) })))))
		}
		line = rest
	}
}

func makeInCmd(e *evaluator, c cmdCall) outcome {
	_, operands := c.parsed(e)
	if c.name == "mklink" && len(operands) == 2 {
		return either(e.makeLink(c.s, operands[0], operands[1], false))
	}
	for _, dir := range operands {
		c.s = e.makeFolder(c.s, dir)
	}
	return either(c.s)
}

func driveOf(t text) string {
	if lead := t.lead(); len(lead) > 1 && lead[1] == ':' {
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
		return success(e.printValue(c.s, alternatives(c.s.cwd)))
	}
	if drive := driveOf(dest); c.name != "pushd" && !anyDrive && drive != "" && drive != driveOf(c.s.cwd[0]) && driveOf(c.s.cwd[0]) != "" {
		return either(c.s.bind("$"+drive, variable{value: one(dest)}))
	}
	o := e.enter(c.s, dest, false)
	if tested, _ := c.s.vars.get(testedPath); tested.value.same(one(dest.trimRight(`/\`))) {
		o.failed = nil
	}
	if c.name == "pushd" && o.ok != nil {
		o.ok = e.pushFolder(o.ok, c.s.cwd)
	}
	return o
}

// changeDrive goes to the folder that an earlier cd has chosen on a drive.
func (e *evaluator) changeDrive(s *state, drive string) outcome {
	if chosen, _ := s.vars.get("$" + strings.ToUpper(drive)); chosen.value != nil {
		return e.enter(s, chosen.value.members().first(), false)
	}
	return e.enter(s, e.localPath(plain(drive)), false)
}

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
		name, assigned = strings.TrimRight(name, " +-*/"), uniqueText("number")
	case option == "/p":
		assigned = unknown("%" + name + "%")
	}
	return success(e.set(c.s, name, one(assigned)))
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
	if inSet("on off", strings.ToLower(strings.TrimSpace(c.rest))) {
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
		kind = kindIs(paths.File)
	} else if strings.Contains(attributes, "/ad") || strings.Contains(attributes, "/a:d") {
		kind = kindIs(paths.Dir)
	}
	if len(operands) == 0 {
		operands = plainList(".")
	}
	for _, path := range operands {
		test := kind
		if deep && !path.has(wildcard, hole) && !e.isFolder(c.s, path) {
			path, test = e.dirName(path), namesMatching(list{e.baseName(path)}).And(kind)
		}
		results := e.below(c.s, path, pick, test)
		if !deep {
			results = value{results}.each(e.lastName)[0]
		}
		c.s = e.print(c.s, results...)
	}
	return either(c.s)
}
