package texttools

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/findexpr"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// Find does each action on the entries that reach it. They stay a search, so "find ~ -delete" is refused without a
// walk.
func Find(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args, follow := c.Args, false
	followLinks := false
	for ; len(args) > 0 && wordset.Has("-H -L -P -E -x -s -d -O1 -O2 -O3 --", args[0].Lead()); args = args[1:] {
		follow = follow || args[0].Is("-H")
		followLinks = followLinks || args[0].Is("-L")
	}
	var roots sym.List
	for ; len(args) > 0 && !strings.HasPrefix(args[0].Lead(), "-") && !args[0].Is("(") && !args[0].Is("!"); args = args[1:] {
		roots = append(roots, args[0])
	}
	if roots == nil {
		roots = sym.PlainList(".")
	}

	s := c.State
	for action := range findexpr.Actions(args, followLinks, c.Args.IndexOf("-E", "-regextype") >= 0) {
		if s == nil || !e.Spend(len(args)/4) {
			break
		}
		verb := action.Words[0].Lead()
		if findexpr.Writes(verb) {
			s = e.Write(s, action.Words[1:].First(), sym.Unknown("its output"), false)
			continue
		}
		if !findexpr.IsAction(verb) && !e.Captured {
			continue
		}
		var results sym.List
		for _, root := range roots {
			results = append(results, e.Searches(s, root, action.Pick, follow || action.Pick.FollowLinks)...)
		}
		switch {
		case verb == "-delete":
			for _, result := range results {
				s = filetools.Delete(e, s, result, shells.Effect{StaysOnFileSystem: c.Args.IndexOf("-xdev", "-mount", "-x") >= 0})
			}
		case wordset.Has("-execdir -okdir", verb) && !action.Words.Join(" ").Contains("{}"):
			s = runBesideEach(e, action.Words[1:], results, s)
		case findexpr.IsAction(verb):
			s = runForEachItem(e, action.Words[1:], "{}", results, s)
		case verb == "-print" || verb == "-print0":
			s = e.Print(s, results...)
		case verb == "-ls":
			s = e.Print(s, InColumns(10, " ", results)...)
		case verb == "-printf":
			s = e.Print(s, inFindFormat(e, s, action.Words[1:].First(), results)...)
		}
	}
	return flow.Either(s)
}

// runBesideEach runs a command in the folder of each result.
func runBesideEach(e *eval.Evaluator, command, results sym.List, s *flow.State) *flow.State {
	return e.EachItem(results, s, func(result sym.Text, s *flow.State) *flow.State {
		return e.Join(s, e.Settle(e.Subshell(s, func(s *flow.State) flow.Outcome {
			return e.RunArgv(command, e.Enter(s, e.DirName(result), false).OK)
		})))
	})
}

// inFindFormat is what -printf prints.
func inFindFormat(e *eval.Evaluator, s *flow.State, format sym.Text, results sym.List) (lines sym.List) {
	known, isKnown := format.Known()
	if !isKnown {
		return e.UnfollowedOutput(s, results)
	}
	for _, result := range results {
		lines = append(lines, filledIn(known, func(verb byte) sym.Text {
			switch verb {
			case 'p':
				return result
			case 'P', 'f':
				return e.LastName(result)
			case 'h':
				return e.DirName(result)
			}
			return sym.Column()
		}))
	}
	return lines
}
