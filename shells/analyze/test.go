package analyze

import (
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// test decides comparisons of known text. Tests of files can go either way, since the disk may change before they run,
// except for what a wildcard has just matched.
func test(e *evaluator, c call) outcome {
	args := c.args
	if c.name == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	negated := len(args) > 1 && args[0].is("!") && len(args) != 3 || len(args) == 3 && args[0].is("!") && strings.HasPrefix(args[1].lead(), "-")
	if negated {
		args = args[1:]
	}
	o := either(c.s)
	switch len(args) {
	case 0:
		o = failure(c.s)
	case 1:
		o = verdict(c.s, len(args[0]) > 0, args[0].mayBeEmpty())
	case 2:
		o = e.unaryTest(c.s, args[0].lead(), args[1])
	case 3:
		mayPass, mayFail := e.compare(args[0], args[1].lead(), args[2], c.name == "[[")
		o = verdict(c.s, mayPass, mayFail)
	}
	if negated {
		return outcome{o.failed, o.ok}
	}
	return o
}

func (e *evaluator) unaryTest(s *state, operator string, t text) outcome {
	switch {
	case operator == "-n":
		return verdict(s, len(t) > 0, t.mayBeEmpty())
	case operator == "-z":
		return verdict(s, t.mayBeEmpty(), len(t) > 0)
	case len(t) == 0:
		return failure(s)
	case operator == "-L" || operator == "-h":
		if t.flagged(leftover) {
			return failure(s)
		}
		e.neededNames = e.neededNames || t.isMany()
		if places := e.locate(s, t, false); t.flagged(matched) && len(places) == 1 {
			return verdict(s, places[0].Kind == paths.Link, places[0].Kind != paths.Link)
		}
	case (operator == "-d" || operator == "-f") && t.flagged(matched):
		if places := e.locate(s, t, true); len(places) == 1 && places[0].Kind != paths.Absent {
			passes := (places[0].Kind == paths.Dir) == (operator == "-d")
			return verdict(s, passes, !passes)
		}
	case operator == "-d" && e.script == "":
		return outcome{e.makeFolder(s, t), s} // so that cd succeeds where the test has
	}
	return either(s)
}

func (e *evaluator) compare(left text, operator string, right text, patterns bool) (mayPass, mayFail bool) {
	switch operator {
	case "=", "==", "!=":
		if !patterns && right.has(wildcard) {
			left, right = right, left
		}
		if mayPass, mayFail = e.matchesAny(left, list{right}); operator == "!=" {
			return mayFail, mayPass
		}
		return mayPass, mayFail
	case "=~":
		if !right.has(hole, found, unique) {
			mayPass, _ = e.matchesAny(left, list{{{kind: wildcard, text: pattern.FromRegexp(right.String(), false)}}})
			return mayPass, true
		}
	}
	a, errLeft := strconv.Atoi(left.argument())
	b, errRight := strconv.Atoi(right.argument())
	if errLeft != nil || errRight != nil || !inSet("-eq -ne -lt -le -gt -ge", operator) {
		return true, true
	}
	passes := a == b && inSet("-eq -le -ge", operator) || a < b && inSet("-ne -lt -le", operator) || a > b && inSet("-ne -gt -ge", operator)
	return passes, !passes
}

// matchesAny tests a text against patterns whose wildcards are active.
func (e *evaluator) matchesAny(subject text, patterns list) (mayMatch, mayNot bool) {
	name, known := subject.known()
	if subject.flagged(leftover) {
		name, known = subject.render(func(p piece) string {
			if p.kind == found {
				return shells.ShownPath(p.text, shells.ArbitraryName)
			}
			return shells.ArbitraryName
		}), true
	}
	e.neededNames = e.neededNames || subject.isMany()
	for _, p := range patterns {
		exact := !p.has(hole, found, unique)
		switch {
		case known && e.spend(len(name)/256):
			matches := pattern.Match(p.pattern(), name)
			mayMatch, mayNot = mayMatch || matches, mayNot || !matches || !exact
		case exact && p.pattern() == "*":
			mayMatch = true
		case len(p) == 0:
			mayMatch, mayNot = mayMatch || subject.mayBeEmpty(), true
		default:
			mayMatch, mayNot = true, true
		}
	}
	return mayMatch, mayNot
}

// learnFromTest notes that a variable is not empty on the branch where a test has shown so.
func (e *evaluator) learnFromTest(words []syntax.Word, o outcome) outcome {
	wordAt := func(i int) string {
		if i < 0 || i >= len(words) || len(words[i].Parts) != 1 {
			return "?"
		}
		if l, ok := words[i].Parts[0].(*syntax.Literal); ok {
			return l.Text
		}
		return "?"
	}
	for i, word := range words {
		if len(word.Parts) == 0 {
			continue
		}
		p, ok := word.Parts[len(word.Parts)-1].(*syntax.Param)
		if !ok || !isName(p.Name) || p.Index != nil || p.Op != syntax.Plain && (p.Op != syntax.Default || len(p.Arg.Parts) > 0) {
			continue
		}
		before, after := wordAt(i-1), wordAt(i+1)
		comparedWithEmpty := wordAt(i+2) == "" || len(word.Parts) > 1
		setOnSuccess := true
		switch {
		case before == "-z", (after == "=" || after == "==") && comparedWithEmpty:
			setOnSuccess = false
		case after == "!=" && comparedWithEmpty:
		case len(word.Parts) > 1, i+1 < len(words) && after != "]" && after != "-a" && after != "-o", i > 0 && !strings.HasPrefix(before, "-") && before != "!":
			continue
		}
		if setOnSuccess != (wordAt(0) == "!") {
			o.ok = e.assumeNotEmpty(o.ok, p.Name)
		} else {
			o.failed = e.assumeNotEmpty(o.failed, p.Name)
		}
	}
	return o
}

func (e *evaluator) assumeNotEmpty(s *state, name string) *state {
	if s == nil {
		return nil
	}
	var kept value
	old := e.get(s, name)
	for _, l := range old {
		if len(l) == 1 && len(l[0]) > 0 {
			kept = kept.or(one(l[0].notEmpty()))
		} else if len(l) > 1 {
			kept = kept.or(value{l})
		}
	}
	if kept == nil || kept.same(old) {
		return s
	}
	return e.set(s, name, kept)
}
