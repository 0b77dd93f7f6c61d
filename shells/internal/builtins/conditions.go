package builtins

import (
	"cmp"
	"strconv"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// Expr is followed only as a test of a text against a regular expression, which it anchors at the start.
func Expr(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := flow.Either(e.PrintUnknown(c.State))
	if len(c.Args) == 3 && c.Args[1].Is(":") && !c.Args[2].Has(sym.Hole, sym.Found, sym.Unique) {
		o.OK = o.OK.Assume(flow.FactAbout(c.Args[0], pattern.FromRegexp("^"+c.Args[2].String(), true)))
	}
	return o
}

// Test decides comparisons of known text. Tests of files can go either way, since the disk may change before they run,
// except for what a wildcard has just matched.
func Test(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := c.Args
	if c.Name == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	// Of three words, a leading ! is itself compared unless an operator such as -d follows it.
	negated := len(args) > 1 && args[0].Is("!")
	negated = negated && (len(args) != 3 || strings.HasPrefix(args[1].Lead(), "-"))
	if negated {
		args = args[1:]
	}
	o := flow.Either(c.State)
	switch len(args) {
	case 0:
		o = flow.Failure(c.State)
	case 1:
		o = flow.TestOutcome(c.State, len(args[0]) > 0, args[0].MayBeEmpty())
	case 2:
		o = unaryTest(e, c.State, args[0].Lead(), args[1])
	case 3:
		mayPass, mayFail := compare(e, args[0], args[1].Lead(), args[2], c.Name == "[[")
		o = flow.TestOutcome(c.State, mayPass, mayFail)
		if facts := eval.FactsOfComparison(args[0], args[1].Lead(), args[2]); args[1].Is("!=") {
			o.Failed = o.Failed.Assume(facts)
		} else {
			o.OK = o.OK.Assume(facts)
		}
	}
	if negated {
		return flow.Outcome{OK: o.Failed, Failed: o.OK}
	}
	return o
}

func unaryTest(e *eval.Evaluator, s *flow.State, operator string, t sym.Text) flow.Outcome {
	testsKind := operator == "-d" || operator == "-f"
	switch {
	case operator == "-n":
		return flow.TestOutcome(s, len(t) > 0, t.MayBeEmpty())
	case operator == "-z":
		return flow.TestOutcome(s, t.MayBeEmpty(), len(t) > 0)
	case len(t) == 0:
		return flow.Failure(s)
	case operator == "-L" || operator == "-h":
		if t.Flagged(sym.AnyOtherName) {
			return flow.Failure(s)
		}
		e.NeededNames = e.NeededNames || t.IsMany()
		if places := e.Locate(s, t, false); t.Flagged(sym.Matched) && len(places) == 1 {
			return flow.TestOutcome(s, places[0].Kind == paths.Link, places[0].Kind != paths.Link)
		}
	case testsKind && t.Flagged(sym.Matched):
		if places := e.Locate(s, t, true); len(places) == 1 && places[0].Kind != paths.Absent {
			passes := (places[0].Kind == paths.Dir) == (operator == "-d")
			return flow.TestOutcome(s, passes, !passes)
		}
	case operator == "-d" && e.Script == "":
		return flow.Outcome{OK: e.AssumeFolder(s, t), Failed: s} // so that cd succeeds where the test has
	}
	return flow.Either(s)
}

// compare decides only what is known text on both sides.
func compare(e *eval.Evaluator, left sym.Text, operator string, right sym.Text, patterns bool) (mayPass, mayFail bool) {
	switch operator {
	case "=", "==", "!=":
		if !patterns && right.Has(sym.Wildcard) {
			left, right = right, left
		}
		mayPass, mayFail = e.MatchesAny(left, sym.List{right})
		if operator == "!=" {
			return mayFail, mayPass
		}
		return mayPass, mayFail
	case "=~":
		if !right.Has(sym.Hole, sym.Found, sym.Unique) {
			mayPass, _ = e.MatchesAny(left, sym.List{{{Kind: sym.Wildcard, Text: pattern.FromRegexp(right.String(), false)}}})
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
