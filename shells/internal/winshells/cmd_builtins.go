package winshells

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/builtins"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/winargs"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// CmdBuiltins is cmd's command table.
func CmdBuiltins(name string) (run func(*eval.Evaluator, cmdCall) flow.Outcome, acts bool) {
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
		return func(_ *eval.Evaluator, c cmdCall) flow.Outcome { return flow.Success(c.s) }, false
	case "shift":
		return func(e *eval.Evaluator, c cmdCall) flow.Outcome { return builtins.Shift(e, eval.Call{State: c.s}) }, false
	}
	return writingCmdBuiltins(name)
}

// startInCmd skips what start takes for itself: a first word in quotes is the window's title.
func startInCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	line := c.rest
	s := c.s
	titled := false
	if !strings.Contains(strings.ToLower(line), "/wait") {
		e.NoteBackground()
	}
	e.NoteUnread() // it also opens documents
	for {
		word, rest := winargs.CutWord(line)
		switch {
		case strings.HasPrefix(word, `"`) && !titled:
			titled = true
		case strings.EqualFold(word, "/d"):
			word, rest = winargs.CutWord(rest)
			s = e.Enter(s, e.LocalPath(e.Decode(strings.Trim(word, `"`))), false).OK
		case !strings.HasPrefix(word, "/"):
			return flow.Either(c.s.After(e.Join(c.s, e.Settle(e.Subshell(s, func(s *flow.State) flow.Outcome { return runCmdLine(e, line, s) })))))
		}
		line = rest
	}
}

// changeFolderInCmd takes the rest of the line as one path. Without /d it does not change the drive.
func changeFolderInCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	if c.name == "popd" {
		return e.PopFolder(c.s)
	}
	rest := strings.TrimSpace(c.rest)
	anyDrive := strings.HasPrefix(strings.ToLower(rest), "/d")
	if anyDrive {
		rest = strings.TrimSpace(rest[len("/d"):])
	}
	dest := e.LocalPath(withCmdWildcards(e.Decode(strings.ReplaceAll(rest, `"`, ""))))
	if len(dest) == 0 {
		return flow.Success(e.PrintValue(c.s, sym.Alternatives(c.s.Cwd)))
	}
	drive := track.DriveOf(dest)
	current := track.DriveOf(c.s.Cwd[0])
	isOtherDrive := drive != "" && current != "" && drive != current
	if isOtherDrive && c.name != "pushd" && !anyDrive {
		return flow.Either(c.s.Remember(flow.FolderOnDrive(drive), sym.One(dest)))
	}
	o := e.Enter(c.s, dest, false)
	if tested := c.s.Recall(flow.TestedPath); tested.Same(sym.One(dest.TrimRight(`/\`))) {
		o.Failed = nil
	}
	if c.name == "pushd" && o.OK != nil {
		o.OK = e.PushFolder(o.OK, c.s.Cwd)
	}
	return o
}

// changeDrive goes to the folder that an earlier cd has chosen on a drive.
func changeDrive(e *eval.Evaluator, s *flow.State, drive string) flow.Outcome {
	if chosen := s.Recall(flow.FolderOnDrive(drive)); chosen != nil {
		return e.Enter(s, chosen.Members().First(), false)
	}
	return e.Enter(s, e.LocalPath(sym.Plain(drive)), false)
}

// setInCmd keeps the blanks around "=" in the name and the value, as cmd does.
func setInCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	rest := strings.TrimLeft(c.rest, " \t")
	option := ""
	if len(rest) > 1 && rest[0] == '/' {
		option = strings.ToLower(rest[:2])
		rest = strings.TrimLeft(rest[2:], " \t")
	}
	if last := strings.LastIndexByte(rest, '"'); strings.HasPrefix(rest, `"`) {
		rest = rest[1:]
		if last > 0 {
			rest = rest[:last-1]
		}
	}
	name, given, assigns := strings.Cut(rest, "=")
	assigned := e.Decode(given)
	switch {
	case !assigns:
		return flow.Either(e.PrintUnknown(c.s))
	case option == "/a":
		name = strings.TrimRight(name, " +-*/")
		assigned = sym.Number()
	case option == "/p":
		assigned = sym.Unknown("%" + name + "%")
	}
	return flow.Success(e.Set(c.s, name, sym.One(assigned)))
}

func setLocal(_ *eval.Evaluator, c cmdCall) flow.Outcome {
	if rest := strings.ToLower(c.rest); strings.Contains(rest, "delayedexpansion") {
		return flow.Success(eval.WithDelayedExpansion(c.s, strings.Contains(rest, "enabledelayed")))
	}
	return flow.Success(c.s)
}

func exitCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	switches, code := c.parsed(e)
	if slices.Contains(switches, "/b") {
		return e.LeaveFrame(eval.Status(c.s, code))
	}
	return e.Exit(eval.Status(c.s, code))
}

func printInCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	if c.name == "type" {
		_, files := c.parsed(e)
		return texttools.Cat(e, eval.Call{Args: files, State: c.s})
	}
	if wordset.Has("on off", strings.ToLower(strings.TrimSpace(c.rest))) {
		return flow.Success(c.s)
	}
	return flow.Success(e.Print(c.s, e.Decode(strings.TrimRight(c.rest[min(1, len(c.rest)):], " "))))
}

// listInCmd is dir. Only its bare form prints names that a loop can use.
func listInCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	switches, operands := c.parsed(e)
	if !e.Captured || !slices.Contains(switches, "/b") {
		return flow.Either(e.PrintUnknown(c.s))
	}
	pick := shells.Selection{MinDepth: 1, MaxDepth: 1}
	deep := slices.Contains(switches, "/s")
	if deep {
		pick = e.EveryDepth()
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
		if deep && !path.Has(sym.Wildcard, sym.Hole) && !e.IsFolder(c.s, path) {
			path, test = e.DirName(path), track.NamesMatching(sym.List{e.BaseName(path)}).And(kind)
		}
		results := e.SearchBelow(c.s, path, pick, test)
		if !deep {
			results = sym.Value{results}.Each(e.LastName)[0]
		}
		c.s = e.Print(c.s, results...)
	}
	return flow.Either(c.s)
}

// ActsInWindowsShell reports whether a name is one of cmd's or PowerShell's own that may have an effect.
func ActsInWindowsShell(name string) bool {
	_, actsInCmd := CmdBuiltins(name)
	return actsInCmd || Cmdlets(CmdletName(name, true)).Acts
}
