package analyze

import (
	"cmp"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// test decides comparisons of known text. Tests of files can go either way, since the disk may change before they run,
// except for what a wildcard has just matched.
func test(e *evaluator, c call) outcome {
	args := c.args
	if c.name == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	// Of three words, a leading ! is itself compared unless an operator such as -d follows it.
	negated := len(args) > 1 && args[0].Is("!")
	negated = negated && (len(args) != 3 || strings.HasPrefix(args[1].Lead(), "-"))
	if negated {
		args = args[1:]
	}
	o := either(c.s)
	switch len(args) {
	case 0:
		o = failure(c.s)
	case 1:
		o = testOutcome(c.s, len(args[0]) > 0, args[0].MayBeEmpty())
	case 2:
		o = e.unaryTest(c.s, args[0].Lead(), args[1])
	case 3:
		mayPass, mayFail := e.compare(args[0], args[1].Lead(), args[2], c.name == "[[")
		o = testOutcome(c.s, mayPass, mayFail)
		if facts := factsOfComparison(args[0], args[1].Lead(), args[2]); args[1].Is("!=") {
			o.failed = o.failed.assume(facts)
		} else {
			o.ok = o.ok.assume(facts)
		}
	}
	if negated {
		return outcome{o.failed, o.ok}
	}
	return o
}

func (e *evaluator) unaryTest(s *state, operator string, t text) outcome {
	switch {
	case operator == "-n":
		return testOutcome(s, len(t) > 0, t.MayBeEmpty())
	case operator == "-z":
		return testOutcome(s, t.MayBeEmpty(), len(t) > 0)
	case len(t) == 0:
		return failure(s)
	case operator == "-L" || operator == "-h":
		if t.Flagged(sym.AnyOtherName) {
			return failure(s)
		}
		e.neededNames = e.neededNames || t.IsMany()
		if places := e.locate(s, t, false); t.Flagged(sym.Matched) && len(places) == 1 {
			return testOutcome(s, places[0].Kind == paths.Link, places[0].Kind != paths.Link)
		}
	case (operator == "-d" || operator == "-f") && t.Flagged(sym.Matched):
		if places := e.locate(s, t, true); len(places) == 1 && places[0].Kind != paths.Absent {
			passes := (places[0].Kind == paths.Dir) == (operator == "-d")
			return testOutcome(s, passes, !passes)
		}
	case operator == "-d" && e.script == "":
		return outcome{e.assumeFolder(s, t), s} // so that cd succeeds where the test has
	}
	return either(s)
}

// compare decides only what is known text on both sides.
func (e *evaluator) compare(left text, operator string, right text, patterns bool) (mayPass, mayFail bool) {
	switch operator {
	case "=", "==", "!=":
		if !patterns && right.Has(sym.Wildcard) {
			left, right = right, left
		}
		if mayPass, mayFail = e.matchesAny(left, list{right}); operator == "!=" {
			return mayFail, mayPass
		}
		return mayPass, mayFail
	case "=~":
		if !right.Has(sym.Hole, sym.Found, sym.Unique) {
			mayPass, _ = e.matchesAny(left, list{{{Kind: sym.Wildcard, Text: pattern.FromRegexp(right.String(), false)}}})
			return mayPass, true
		}
	}
	a, errLeft := strconv.Atoi(left.Argument())
	b, errRight := strconv.Atoi(right.Argument())
	if errLeft != nil || errRight != nil || !wordset.Has("-eq -ne -lt -le -gt -ge", operator) {
		return true, true
	}
	holding := [...]string{"-ne -lt -le", "-eq -le -ge", "-ne -gt -ge"}[cmp.Compare(a, b)+1]
	passes := wordset.Has(holding, operator)
	return passes, !passes
}

// matchesAny tests a text against patterns whose wildcards are active.
func (e *evaluator) matchesAny(subject text, patterns list) (mayMatch, mayNot bool) {
	name, known := subject.Known()
	if subject.Flagged(sym.AnyOtherName) {
		name, known = subject.Render(func(p sym.Piece) string {
			if p.Kind == sym.Found {
				return shells.ShownPath(p.Text, shells.ArbitraryName)
			}
			return shells.ArbitraryName
		}), true
	}
	e.neededNames = e.neededNames || subject.IsMany()
	for _, p := range patterns {
		exact := !p.Has(sym.Hole, sym.Found, sym.Unique)
		switch {
		case known && e.spend(len(name)/256):
			matches := pattern.Match(p.Pattern(), name)
			mayMatch, mayNot = mayMatch || matches, mayNot || !matches || !exact
		case exact && p.Pattern() == "*":
			mayMatch = true
		case len(p) == 0:
			mayMatch, mayNot = mayMatch || subject.MayBeEmpty(), true
		default:
			mayMatch, mayNot = true, true
		}
	}
	return mayMatch, mayNot
}
