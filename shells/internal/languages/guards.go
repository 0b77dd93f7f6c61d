package languages

import (
	"cmp"
	"slices"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// guard is the result of a test in PowerShell or a programming language, with what each outcome shows.
type guard struct{ whenTrue, whenFalse []flow.Fact }

func (*guard) IsObject() {}

func guardIn(v sym.Value) *guard {
	if len(v) != 1 || len(v[0]) != 1 {
		return nil
	}
	return sym.Unbox[*guard](v[0][0])
}

// combineGuards is "and" or "or" of two results, or nil if neither is a guard.
func combineGuards(left, right sym.Value, or bool) sym.Value {
	if guardIn(left) == nil && guardIn(right) == nil {
		return nil
	}
	a := cmp.Or(guardIn(left), &guard{})
	b := cmp.Or(guardIn(right), &guard{})
	if or {
		return sym.One(sym.Box(&guard{eitherFact(a.whenTrue, b.whenTrue), slices.Concat(a.whenFalse, b.whenFalse)}))
	}
	return sym.One(sym.Box(&guard{slices.Concat(a.whenTrue, b.whenTrue), eitherFact(a.whenFalse, b.whenFalse)}))
}

// eitherFact is what holds when only one of two tests need have passed.
func eitherFact(a, b []flow.Fact) []flow.Fact {
	if len(a) != 1 || len(b) != 1 || a[0].Hole != b[0].Hole {
		return nil
	}
	return []flow.Fact{{Hole: a[0].Hole, Patterns: slices.Concat(a[0].Patterns, b[0].Patterns)}}
}
