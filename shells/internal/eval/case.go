package eval

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// runCase enters each arm that the subject may match, and drops a subject once an arm surely takes it.
func (e *Evaluator) runCase(n *syntax.Case, s *flow.State) (o flow.Outcome) {
	x := e.Expansion(s)
	subjects := x.whole(n.Subject).Members()
	var fallen *flow.State
	for _, arm := range n.Arms {
		entered := fallen
		for _, word := range arm.Patterns {
			patterns := x.pattern(word).Members()
			subjects = slices.DeleteFunc(slices.Clone(subjects), func(subject sym.Text) bool {
				mayMatch, mayNot := e.MatchesAny(subject, patterns)
				if mayMatch {
					entered = e.Join(entered, x.State.Assume(flow.FactAbout(subject, patternsOf(patterns)...)))
				}
				return !mayNot && !arm.FallsThrough
			})
		}
		ran := e.Run(arm.Body, entered)
		o = e.Merge(o, ran)
		fallen = nil
		if arm.FallsThrough {
			fallen = e.Settle(ran)
		}
	}
	if len(subjects) > 0 {
		o = e.Merge(o, flow.Success(x.State))
	}
	return o
}

func patternsOf(texts sym.List) (patterns []string) {
	for _, t := range texts {
		patterns = append(patterns, t.Pattern())
	}
	return patterns
}

// MatchesAny tests a text against patterns whose wildcards are active.
func (e *Evaluator) MatchesAny(subject sym.Text, patterns sym.List) (mayMatch, mayNot bool) {
	name, known := subject.Known()
	if subject.Flagged(sym.AnyOtherName) {
		name, known = subject.Render(func(p sym.Piece) string {
			if p.Kind == sym.Found {
				return shells.ShownPath(p.Text, shells.ArbitraryName)
			}
			return shells.ArbitraryName
		}), true
	}
	e.NeededNames = e.NeededNames || subject.IsMany()
	for _, p := range patterns {
		exact := !p.Has(sym.Hole, sym.Found, sym.Unique)
		switch {
		case known && e.Spend(len(name)/256):
			matches := pattern.Match(p.Pattern(), name)
			mayMatch = mayMatch || matches
			mayNot = mayNot || !matches || !exact
		case exact && p.Pattern() == "*":
			mayMatch = true
		case len(p) == 0:
			mayMatch = mayMatch || subject.MayBeEmpty()
			mayNot = true
		default:
			mayMatch, mayNot = true, true
		}
	}
	return mayMatch, mayNot
}
