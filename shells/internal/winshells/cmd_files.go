package winshells

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// writingCmdBuiltins is the part of cmd's command table that changes files.
func writingCmdBuiltins(name string) (run func(*eval.Evaluator, cmdCall) flow.Outcome, acts bool) {
	switch name {
	case "rd", "rmdir":
		return removeDirectory, true
	case "del", "erase":
		return deleteFiles, true
	case "move", "ren", "rename", "copy":
		return transferInCmd, true
	case "md", "mkdir", "mklink":
		return makeInCmd, false
	}
	return nil, false
}

func removeDirectory(e *eval.Evaluator, c cmdCall) flow.Outcome {
	switches, operands := c.parsed(e)
	recursive := slices.Contains(switches, "/s")
	for _, dir := range operands {
		if !slices.Contains(switches, "/?") {
			c.s = filetools.Delete(e, c.s, dir, shells.Effect{Recursive: recursive, OnlyEmpty: !recursive})
		}
	}
	return flow.Either(c.s)
}

// deleteFiles is del. A folder stands for every file in it, and with /s a name is looked for at every depth.
func deleteFiles(e *eval.Evaluator, c cmdCall) flow.Outcome {
	switches, operands := c.parsed(e)
	if slices.Contains(switches, "/?") {
		return flow.Success(c.s)
	}
	pick := shells.Selection{MinDepth: 1, MaxDepth: 1}
	deep := slices.Contains(switches, "/s")
	if deep {
		pick = e.EveryDepth()
	}
	for _, path := range operands {
		doomed := sym.List{path}
		switch name, known := e.BaseName(path).Known(); {
		case path.Has(sym.Found):
		case e.IsFolder(c.s, path), deep && path.Has(sym.Hole) && !known, path.Has(sym.Wildcard):
			doomed = e.SearchBelow(c.s, path, pick, filters.Kind(paths.File))
		case deep && known:
			doomed = e.SearchBelow(c.s, e.DirName(path), pick, track.NamesMatching(sym.PlainList(name)).And(filters.Kind(paths.File)))
		}
		for _, t := range doomed {
			c.s = filetools.Delete(e, c.s, t, shells.Effect{})
		}
	}
	return flow.Either(c.s)
}

// transferInCmd is move, copy and ren. The first two ask before they replace a file, but not in a batch file or with /y.
func transferInCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	switches, operands := c.parsed(e)
	if len(operands) == 0 {
		return flow.Failure(c.s)
	}
	from := operands[0]
	to := track.OrDot(operands[1:].First())
	replaces := !slices.Contains(switches, "/-y")
	joinsWithPlus := from.Contains("+") && !e.Exists(c.s, from)
	switch {
	case c.name == "move":
		return flow.Either(filetools.MoveInto(e, c.s, from, to, replaces))
	case c.name != "copy":
		return flow.Either(filetools.Rename(e, c.s, from, to))
	case len(operands) > 2 || joinsWithPlus: // several files joined into one
		return flow.Either(e.Write(c.s, operands[len(operands)-1], sym.Unknown("the joined files"), false))
	case e.IsFolder(c.s, from):
		from = sym.Concat(from, sym.Plain("/*").Globbed())
	}
	return flow.Either(filetools.CopyInto(e, c.s, from, to, filetools.Placement{Keeps: !replaces}))
}

func makeInCmd(e *eval.Evaluator, c cmdCall) flow.Outcome {
	_, operands := c.parsed(e)
	if c.name == "mklink" && len(operands) == 2 {
		return flow.Either(filetools.MakeLink(e, c.s, operands[0], operands[1], false))
	}
	for _, dir := range operands {
		c.s = e.MakeFolder(c.s, dir)
	}
	return flow.Either(c.s)
}
