package winshells

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// loopItems prints what a for command goes through. detail is the folder of /r, or the options of /f.
func loopItems(e *eval.Evaluator, s *flow.State, switches string, detail, set sym.Text) flow.Outcome {
	switch {
	case strings.Contains(switches, "/l"):
		return flow.Success(e.Print(s, sym.Number()))
	case strings.Contains(switches, "/f"):
		return loopLines(e, s, strings.ToLower(detail.String()), sym.Trimmed(set, " \t\n", true, true))
	}
	kind := paths.File
	if strings.Contains(switches, "/d") {
		kind = paths.Dir
	}
	for _, word := range cmdWords(e, e.Encode(set), true) {
		path := e.LocalPath(withCmdWildcards(word.Replace(`"`, nil)))
		switch {
		case strings.Contains(switches, "/r"):
			test := &shells.Filter{Op: shells.NameIs, Pattern: path.Pattern(), Fold: true}
			if path.Is(".") {
				test = filters.Kind(paths.Dir)
			} else if path.Has(sym.Wildcard) {
				test = test.And(filters.Kind(kind))
			}
			s = e.Print(s, e.SearchBelow(s, track.OrDot(e.LocalPath(detail)), e.EveryDepth(), test)...)
		case path.Has(sym.Wildcard):
			s = e.Print(s, e.SearchBelow(s, path, shells.Selection{MinDepth: 1, MaxDepth: 1}, filters.Kind(kind))...)
		default:
			s = e.Print(s, word)
		}
	}
	return flow.Success(s)
}

// loopLines is for /f, over a command's output, a string or a file. Only the first token is worked out.
func loopLines(e *eval.Evaluator, s *flow.State, options string, set sym.Text) flow.Outcome {
	commandQuote, stringQuote := "'", `"`
	if strings.Contains(options, "useback") {
		commandQuote, stringQuote = "`", "'"
	}
	var lines sym.List
	switch {
	case strings.HasPrefix(set.Lead(), commandQuote):
		o, printed := e.Capture(s, func(s *flow.State) flow.Outcome {
			return startCmd(e, "/c "+e.Encode(sym.Trimmed(set, commandQuote, true, true)), s)
		})
		s = e.Join(s, e.Settle(o))
		lines = printed.OK.Or(printed.Failed).Members()
	case strings.HasPrefix(set.Lead(), stringQuote):
		lines = sym.List{sym.Trimmed(set, stringQuote, true, true)}
	default:
		lines = sym.List{e.WithFileText(s, e.Contents(s, e.LocalPath(set.Replace(`"`, nil))))}
	}
	delimiters := " \t"
	if _, given, found := strings.Cut(options, "delims="); found {
		delimiters, _, _ = strings.Cut(given, " ")
	}
	_, tokens, _ := strings.Cut(options, "tokens=")
	for _, line := range lines.Join("\n").Split("\n") {
		switch {
		case len(line) == 0:
			continue
		case strings.HasPrefix(tokens, "*"):
		case tokens != "" && !strings.HasPrefix(tokens, "1"):
			line = sym.SomeName("a token of " + line.String())
		default:
			line = line.Words(delimiters).First()
		}
		s = e.Print(s, line)
	}
	return flow.Success(s)
}
