package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// branch returns the states in which a word's value is true and false, with what each shows about the variables.
func branch(e *eval.Evaluator, s *flow.State, word syntax.Word, v sym.Value) flow.Outcome {
	if s == nil {
		return flow.Outcome{}
	}
	if sieve := entryTestOf(v); sieve != nil {
		return flow.Outcome{OK: narrowVariables(e, s, sieve.family, sieve.test), Failed: narrowVariables(e, s, sieve.family, sieve.test.Not())}
	}
	if g := guardIn(v); g != nil {
		return flow.Outcome{OK: s.Assume(g.whenTrue), Failed: s.Assume(g.whenFalse)}
	}
	mayBeTrue, mayBeFalse := v.Truth()
	o := flow.TestOutcome(s, mayBeTrue, mayBeFalse)
	if negation := word.As(syntax.Negate); negation != nil {
		if p, ok := negation.Args[0].Sole().(*syntax.Param); ok {
			o.Failed = e.AssumeNotEmpty(o.Failed, p.Name)
		}
	} else if p, ok := word.Sole().(*syntax.Param); ok {
		o.OK = e.AssumeNotEmpty(o.OK, p.Name)
	}
	return o
}

// negated keeps what a test shows about its subject, with the branches swapped.
func negated(v sym.Value) sym.Value {
	if s := entryTestOf(v); s != nil {
		return sym.One(sym.Box(&entryTest{s.family, s.test.Not()}))
	}
	if g := guardIn(v); g != nil {
		return sym.One(sym.Box(&guard{g.whenFalse, g.whenTrue}))
	}
	mayBeTrue, mayBeFalse := v.Truth()
	return sym.One(sym.Boolean(mayBeFalse, mayBeTrue))
}

// logic is "and" or "or". Outside PowerShell its result is one of its operands.
func logic(x *eval.Expansion, p *syntax.Operation) sym.Value {
	tested := x.Tested
	x.Tested = true
	left := x.Value(p.Args[0])
	x.Tested = tested
	o := branch(x.Evaluator, x.State, p.Args[0], left)
	goesOn, stops := o.OK, o.Failed
	if p.Op == syntax.Either {
		goesOn, stops = stops, goesOn
	}
	if goesOn == nil {
		return left
	}
	x.State = goesOn
	right := x.Value(p.Args[1])
	x.State = x.Join(x.State, stops)
	if stops == nil {
		return right
	}
	if joined := joinEntryTests(left, right, p.Op == syntax.Either); joined != nil {
		return joined
	}
	if joined := combineGuards(left, right, p.Op == syntax.Either); joined != nil {
		return joined
	}
	if p.Op == syntax.Both {
		return right.Or(sym.Value{nil})
	}
	return sym.Present(left).Or(right)
}

func coalesce(x *eval.Expansion, p *syntax.Operation) sym.Value {
	left := x.Value(p.Args[0])
	mayBeNull := func(l sym.List) bool {
		if len(l) == 0 {
			return true
		}
		return len(l[0]) > 0 && l[0].MayBeEmpty()
	}
	if !slices.ContainsFunc(left, mayBeNull) {
		return left
	}
	return sym.Present(left).Or(x.Value(p.Args[1]))
}

func choose(x *eval.Expansion, p *syntax.Operation) (v sym.Value) {
	cond := x.Value(p.Args[0])
	o := branch(x.Evaluator, x.State, p.Args[0], cond)
	var after *flow.State
	for i, s := range [...]*flow.State{o.OK, o.Failed} {
		x.State = s
		if s != nil {
			v = v.Or(x.Value(p.Args[1+i]))
			after = x.Join(after, x.State)
		}
	}
	x.State = after
	return v
}

// testAgainstRegexp is always inexact, since the expression is widened to a wildcard pattern.
func testAgainstRegexp(t sym.Text) track.TextTest {
	return track.TextTest{Pattern: pattern.FromRegexp(t.String(), false), Inexact: true}
}

// passes tests each alternative of subject against any of the tests.
func passes(e *eval.Evaluator, subject sym.Value, tests ...track.TextTest) sym.Value {
	fold := e.Dialect == shells.PowerShell || e.OS == paths.Windows
	if len(subject) == 1 && len(subject[0]) == 1 && len(tests) > 0 {
		if s := newEntryTest(subject[0][0], tests, fold); s != nil {
			return sym.One(sym.Box(s))
		}
		if facts := factsOfTests(subject[0][0], tests); facts != nil {
			return sym.One(sym.Box(&guard{whenTrue: facts}))
		}
	}
	var mayPass, mayFail bool
	for _, l := range subject {
		word, known := l.First().Known()
		certain := false
		for _, test := range tests {
			matches := pattern.Match(test.Pattern, word)
			if known && e.Spend(len(word)/256) && len(l) <= 1 && !strings.Contains(test.Pattern, filters.OneUnknownName) {
				mayPass = mayPass || matches || pattern.Match(strings.ToLower(test.Pattern), strings.ToLower(word))
				certain = certain || matches && !test.Inexact
			} else {
				mayPass = true
			}
		}
		mayFail = mayFail || !certain
	}
	return sym.One(sym.Boolean(mayPass, mayFail))
}

// comparison turns ==, -like, -match and "in" into tests against patterns, which a search can be narrowed by.
func comparison(e *eval.Evaluator, op syntax.Operator, left, right sym.Value) sym.Value {
	if op == syntax.Equal && right.Members().First().IsMany() {
		left, right = right, left
	}
	if op == syntax.In && !e.Dialect.IsShell() && sym.Unbox[*sym.Array](right.Members().First()) == nil {
		if right.Members().First().Has(sym.Boxed) {
			return sym.One(sym.Boolean(true, true))
		}
		return passes(e, right, track.TestAgainst("*", left.Members().First(), "*").OrInexact(len(left) > 1))
	}
	var tests []track.TextTest
	others := right.Texts()
	if len(others) == 0 && op != syntax.In {
		others = sym.List{nil}
	}
	for _, other := range others {
		test := track.TestAgainst("", other, "")
		if op == syntax.Like {
			test = track.TestAgainst("", other.Globbed(), "")
		} else if op == syntax.Matches && !other.Has(sym.Hole) {
			test = testAgainstRegexp(other)
		}
		tests = append(tests, test.OrInexact(len(right) > 1))
	}
	return passes(e, left, tests...)
}

func factsOfTests(subject sym.Text, tests []track.TextTest) []flow.Fact {
	var patterns []string
	for _, test := range tests {
		if test.Pattern == "" || strings.Contains(test.Pattern, filters.OneUnknownName) {
			return nil
		}
		patterns = append(patterns, test.Pattern)
	}
	return flow.FactAbout(subject, patterns...)
}
