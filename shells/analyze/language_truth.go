package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

func boolean(mayBeTrue, mayBeFalse bool) text {
	switch {
	case mayBeTrue && mayBeFalse:
		return someName("a test")
	case mayBeTrue:
		return plain("True")
	}
	return plain("False")
}

func (v value) truth() (mayBeTrue, mayBeFalse bool) {
	for _, l := range v.orNone() {
		t := l.first()
		word, known := t.known()
		switch a := unbox[*array](t); {
		case len(l) <= 1 && (len(t) == 0 || word == "False" || a != nil && len(a.items) == 0):
			mayBeFalse = true
		case known && word != "0":
			mayBeTrue = true
		default:
			return true, true
		}
	}
	return mayBeTrue, mayBeFalse
}

func (v value) mayBeTrue() bool {
	mayBe, _ := v.truth()
	return mayBe
}

func (v value) isTrue() bool {
	_, mayBeFalse := v.truth()
	return !mayBeFalse
}

// branch returns the states in which a word's value is true and false, with what each shows about the variables.
func (e *evaluator) branch(s *state, word syntax.Word, v value) outcome {
	if s == nil {
		return outcome{}
	}
	if sieve := sieveOf(v); sieve != nil {
		return outcome{e.sift(s, sieve.family, sieve.test), e.sift(s, sieve.family, sieve.test.Not())}
	}
	mayBeTrue, mayBeFalse := v.truth()
	o := verdict(s, mayBeTrue, mayBeFalse)
	if negation := word.As(syntax.Negate); negation != nil {
		if p, ok := negation.Args[0].Sole().(*syntax.Param); ok {
			o.failed = e.assumeNotEmpty(o.failed, p.Name)
		}
	} else if p, ok := word.Sole().(*syntax.Param); ok {
		o.ok = e.assumeNotEmpty(o.ok, p.Name)
	}
	return o
}

func negated(v value) value {
	if s := sieveOf(v); s != nil {
		return one(box(&sieve{s.family, s.test.Not()}))
	}
	mayBeTrue, mayBeFalse := v.truth()
	return one(boolean(mayBeFalse, mayBeTrue))
}

// logic is "and" or "or". Outside PowerShell its result is one of its operands.
func (x *expansion) logic(p *syntax.Operation) value {
	tested := x.tested
	x.tested = true
	left := x.value(p.Args[0])
	x.tested = tested
	o := x.branch(x.s, p.Args[0], left)
	goesOn, stops := o.ok, o.failed
	if p.Op == syntax.Either {
		goesOn, stops = stops, goesOn
	}
	if goesOn == nil {
		return left
	}
	x.s = goesOn
	right := x.value(p.Args[1])
	x.s = x.join(x.s, stops)
	if stops == nil {
		return right
	}
	if joined := joinSieves(left, right, p.Op == syntax.Either); joined != nil {
		return joined
	}
	if p.Op == syntax.Both {
		return right.or(value{nil})
	}
	return present(left).or(right)
}

// present is a value where it is not null or empty. A variable that is not set now stays so.
func present(v value) (kept value) {
	for _, l := range v {
		if len(l) > 1 {
			kept = kept.or(value{l})
		} else if t := l.first(); len(t) > 0 && !t.is("False") && (len(t) > 1 || !t.flagged(unset) || t.flagged(symbol)) {
			kept = kept.or(one(t.notEmpty()))
		}
	}
	return kept
}

func (x *expansion) coalesce(p *syntax.Operation) value {
	left := x.value(p.Args[0])
	if !slices.ContainsFunc(left, func(l list) bool { return len(l) == 0 || l[0].mayBeEmpty() && len(l[0]) > 0 }) {
		return left
	}
	return present(left).or(x.value(p.Args[1]))
}

func (x *expansion) choose(p *syntax.Operation) (v value) {
	cond := x.value(p.Args[0])
	o := x.branch(x.s, p.Args[0], cond)
	var after *state
	for i, s := range [...]*state{o.ok, o.failed} {
		if x.s = s; s != nil {
			v = v.or(x.value(p.Args[1+i]))
			after = x.join(after, x.s)
		}
	}
	x.s = after
	return v
}

// textTest is a comparison of text with a wildcard pattern.
type textTest struct {
	pattern string
	inexact bool // the pattern may match more than the test does
}

// against makes the test for text that is before + t + after, where those two are patterns.
func against(before string, t text, after string) textTest {
	if t.has(hole, found, unique, boxed) && strings.Trim(t.pattern(), "*") == "" {
		return textTest{before + "{name}" + after, true} // one name, though not known which
	}
	return textTest{before + t.pattern() + after, t.has(hole, found, unique, boxed)}
}

func againstRegexp(t text) textTest {
	return textTest{pattern.FromRegexp(t.String(), false), true}
}

// passes tests each alternative of subject against any of the tests.
func (e *evaluator) passes(subject value, tests ...textTest) value {
	fold := e.dialect == shells.PowerShell || e.os == paths.Windows
	if len(subject) == 1 && len(subject[0]) == 1 && len(tests) > 0 {
		if s := newSieve(subject[0][0], tests, fold); s != nil {
			return one(box(s))
		}
	}
	var mayPass, mayFail bool
	for _, l := range subject {
		word, known := l.first().known()
		certain := false
		for _, test := range tests {
			matches := pattern.Match(test.pattern, word)
			if known && e.spend(len(word)/256) && len(l) <= 1 && !strings.Contains(test.pattern, "{name}") {
				mayPass = mayPass || matches || pattern.Match(strings.ToLower(test.pattern), strings.ToLower(word))
				certain = certain || matches && !test.inexact
			} else {
				mayPass = true
			}
		}
		mayFail = mayFail || !certain
	}
	return one(boolean(mayPass, mayFail))
}

func (e *evaluator) comparison(op syntax.Operator, left, right value) value {
	if op == syntax.Equal && right.members().first().isMany() {
		left, right = right, left
	}
	if op == syntax.In && !e.dialect.IsShell() && unbox[*array](right.members().first()) == nil {
		if right.members().first().has(boxed) {
			return one(boolean(true, true))
		}
		return e.passes(right, against("*", left.members().first(), "*").orInexact(len(left) > 1))
	}
	var tests []textTest
	others := right.texts()
	if len(others) == 0 && op != syntax.In {
		others = list{nil}
	}
	for _, other := range others {
		test := against("", other, "")
		if op == syntax.Like {
			test = against("", other.globbed(), "")
		} else if op == syntax.Matches && !other.has(hole) {
			test = againstRegexp(other)
		}
		tests = append(tests, test.orInexact(len(right) > 1))
	}
	return e.passes(left, tests...)
}

func (t textTest) orInexact(inexact bool) textTest {
	t.inexact = t.inexact || inexact
	return t
}
