package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// loopItems prints what a for command goes through. detail is the folder of /r, or the options of /f.
func (e *evaluator) loopItems(s *state, switches string, detail, set text) outcome {
	switch {
	case strings.Contains(switches, "/l"):
		return success(e.print(s, uniqueText("number")))
	case strings.Contains(switches, "/f"):
		return e.loopLines(s, strings.ToLower(detail.String()), trimmed(set, " \t\n", true, true))
	}
	kind := paths.File
	if strings.Contains(switches, "/d") {
		kind = paths.Dir
	}
	for _, word := range e.cmdWords(e.encode(set), true) {
		path := e.localPath(withCmdWildcards(word.replace(`"`, nil)))
		switch {
		case strings.Contains(switches, "/r"):
			test := &shells.Filter{Op: shells.NameIs, Pattern: path.pattern(), Fold: true}
			if path.is(".") {
				test = kindIs(paths.Dir)
			} else if path.has(wildcard) {
				test = test.And(kindIs(kind))
			}
			s = e.print(s, e.below(s, orDot(e.localPath(detail)), e.everyDepth(), test)...)
		case path.has(wildcard):
			s = e.print(s, e.below(s, path, shells.Selection{MinDepth: 1, MaxDepth: 1}, kindIs(kind))...)
		default:
			s = e.print(s, word)
		}
	}
	return success(s)
}

// loopLines is for /f, over a command's output, a string or a file. Only the first token is worked out.
func (e *evaluator) loopLines(s *state, options string, set text) outcome {
	commandQuote, stringQuote := "'", `"`
	if strings.Contains(options, "useback") {
		commandQuote, stringQuote = "`", "'"
	}
	var lines list
	switch {
	case strings.HasPrefix(set.lead(), commandQuote):
		o, printed := e.capture(s, func(s *state) outcome { return e.startCmd("/c "+e.encode(trimmed(set, commandQuote, true, true)), s) })
		s, lines = e.join(s, e.settle(o)), printed.ok.or(printed.failed).members()
	case strings.HasPrefix(set.lead(), stringQuote):
		lines = list{trimmed(set, stringQuote, true, true)}
	default:
		lines = list{e.withFileText(s, e.contents(s, e.localPath(set.replace(`"`, nil))))}
	}
	delimiters := " \t"
	if _, given, found := strings.Cut(options, "delims="); found {
		delimiters, _, _ = strings.Cut(given, " ")
	}
	_, tokens, _ := strings.Cut(options, "tokens=")
	for _, line := range lines.join("\n").split("\n") {
		switch {
		case len(line) == 0:
			continue
		case strings.HasPrefix(tokens, "*"):
		case tokens != "" && !strings.HasPrefix(tokens, "1"):
			line = someName("a token of " + line.String())
		default:
			line = slices.DeleteFunc(line.split(delimiters), func(t text) bool { return len(t) == 0 }).first()
		}
		s = e.print(s, line)
	}
	return success(s)
}
