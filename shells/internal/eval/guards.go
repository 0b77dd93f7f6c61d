package eval

import (
	"slices"
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// FactsOfComparison returns what a match shows, which for != is the failure of the test.
func FactsOfComparison(left sym.Text, operator string, right sym.Text) []flow.Fact {
	switch {
	case operator == "=~" && !right.Has(sym.Hole, sym.Found, sym.Unique):
		return flow.FactAbout(left, pattern.FromRegexp(right.String(), false))
	case wordset.Has("= == !=", operator) && len(right) > 0:
		return flow.FactAbout(left, right.Pattern())
	}
	return nil
}

// learnFromPrefixTest reads the tests for a prefix that use no pattern: "${W#/tmp/}" != "$W", and "${W:0:5}" = /tmp/.
func (e *Evaluator) learnFromPrefixTest(words []syntax.Word, o flow.Outcome) flow.Outcome {
	if len(words) < 3 || e.Settle(o) == nil {
		return o
	}
	cut := lastParam(words[0])
	other := words[2]
	if cut == nil || cut.Op == syntax.Plain {
		cut = lastParam(words[2])
		other = words[0]
	}
	if cut == nil {
		return o
	}
	prefix, holdsIfEqual := other, true
	trimsPrefix := cut.Op == syntax.TrimPrefix || cut.Op == syntax.TrimLongPrefix
	switch whole := lastParam(other); {
	case cut.Op == syntax.Slice && strings.HasPrefix(cut.Arg.Fixed(), "0:"):
	case trimsPrefix && whole != nil && whole.Name == cut.Name:
		prefix, holdsIfEqual = cut.Arg, false
	default:
		return o
	}
	if slices.ContainsFunc(prefix.Parts, isSubstitution) { // which must not run a second time
		return o
	}
	x := e.Expansion(e.Settle(o))
	facts := flow.FactAbout(x.selected(cut).Members().First(), x.pattern(prefix).Members().First().Pattern()+"*")
	if holdsIfEqual == (words[1].Fixed() != "!=") {
		return flow.Outcome{OK: o.OK.Assume(facts), Failed: o.Failed}
	}
	return flow.Outcome{OK: o.OK, Failed: o.Failed.Assume(facts)}
}

func isSubstitution(part syntax.Part) bool {
	_, is := part.(*syntax.Substitution)
	return is
}

func lastParam(word syntax.Word) *syntax.Param {
	if len(word.Parts) == 0 {
		return nil
	}
	p, _ := word.Parts[len(word.Parts)-1].(*syntax.Param)
	return p
}

// learnFromTest notes that a variable is not empty on the branch where a test has shown so.
func (e *Evaluator) learnFromTest(words []syntax.Word, o flow.Outcome) flow.Outcome {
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
		p := lastParam(word)
		if p == nil || !readsWholeVariable(p) {
			continue
		}
		before := wordAt(i - 1)
		after := wordAt(i + 1)
		comparedWithEmpty := wordAt(i+2) == "" || len(word.Parts) > 1
		setOnSuccess := true
		isEquality := after == "=" || after == "=="
		switch {
		case before == "-z", isEquality && comparedWithEmpty:
			setOnSuccess = false
		case after == "!=" && comparedWithEmpty:
		case len(word.Parts) > 1:
			continue
		case i+1 < len(words) && !wordset.Has("] -a -o", after), i > 0 && !strings.HasPrefix(before, "-") && before != "!":
			// It is one side of a comparison, which says nothing of whether it is empty.
			continue
		}
		if setOnSuccess != (wordAt(0) == "!") {
			o.OK = e.AssumeNotEmpty(o.OK, p.Name)
		} else {
			o.Failed = e.AssumeNotEmpty(o.Failed, p.Name)
		}
	}
	return e.learnFromPrefixTest(words, o)
}

// readsWholeVariable is true of $NAME and ${NAME:-}.
func readsWholeVariable(p *syntax.Param) bool {
	hasNoOperator := p.Op == syntax.Plain || p.Op == syntax.Default && len(p.Arg.Parts) == 0
	return syntax.IsName(p.Name) && p.Index == nil && hasNoOperator
}
