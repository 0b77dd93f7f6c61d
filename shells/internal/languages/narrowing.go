package languages

import (
	"cmp"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// entryTest is the result of a test that is true of some of a search's entries.
type entryTest struct {
	family *sym.Search
	test   *shells.Filter
}

func (*entryTest) IsObject() {}

func entryTestOf(v sym.Value) *entryTest {
	if len(v) != 1 || len(v[0]) != 1 {
		return nil
	}
	return sym.Unbox[*entryTest](v[0][0])
}

// newEntryTest returns nil unless subject stands for the entries of a search.
func newEntryTest(subject sym.Text, tests []track.TextTest, fold bool) *entryTest {
	s := subject.LastSearch()
	extension := sym.Unbox[*track.ExtensionOf](subject)
	if extension != nil {
		s = extension.Search
	} else if s == nil {
		return nil
	}
	var either *shells.Filter
	for _, test := range tests {
		filter := &shells.Filter{Op: shells.NameIs, Pattern: test.Pattern, Fold: fold}
		isSuffix := strings.LastIndexByte(test.Pattern, '*') == 0 && !strings.ContainsAny(test.Pattern, `/\`)
		seesFolder := !s.NameOnly || len(subject) > 1
		switch {
		case extension != nil && strings.HasPrefix(test.Pattern, "."):
			filter.Pattern = "*" + test.Pattern
		case extension != nil && test.Pattern != "":
			filter.Pattern = "*.?(" + test.Pattern + ")"
		case extension != nil:
			filter = (&shells.Filter{Op: shells.NameIs, Pattern: "?*.*"}).Not()
		case !isSuffix && seesFolder:
			filter = pathTest(subject[:len(subject)-1].String(), s.Pick.Shown, test.Pattern, fold)
		}
		if test.Inexact {
			filter = filter.And(&shells.Filter{Op: shells.Maybe})
		}
		either = either.Or(filter)
	}
	return &entryTest{s.First(), either}
}

// pathTest is for a pattern that is about an entry's whole path, as the code would see it.
func pathTest(prefix, shown, glob string, fold bool) *shells.Filter {
	return &shells.Filter{Op: shells.Passes, Test: func(relative string) bool {
		path := prefix + shells.ShownPath(shown, relative)
		glob := glob
		if fold {
			path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
			glob = strings.ToLower(strings.ReplaceAll(glob, `\\`, "/"))
		}
		return pattern.Match(glob, path)
	}}
}

// IsOfKind tests what a path names. Only for a search's entries is that worked out.
func IsOfKind(v sym.Value, kind paths.Kind) sym.Value {
	s := v.Members().First().LastSearch()
	if s == nil || len(v.Members()) > 1 {
		return sym.One(sym.Boolean(true, true))
	}
	test := filters.Kind(kind)
	if kind != paths.Link {
		test = test.Or(filters.Kind(paths.Link).And(&shells.Filter{Op: shells.Maybe}))
	}
	return sym.One(sym.Box(&entryTest{s.First(), test}))
}

// joinEntryTests is "and" or "or" of two results, or nil if neither is a sieve.
func joinEntryTests(left, right sym.Value, or bool) sym.Value {
	known := cmp.Or(entryTestOf(left), entryTestOf(right))
	if known == nil {
		return nil
	}
	test := func(v sym.Value) *shells.Filter {
		if s := entryTestOf(v); s != nil && s.family == known.family {
			return s.test
		}
		switch mayBeTrue, mayBeFalse := v.Truth(); {
		case !mayBeTrue:
			return &shells.Filter{Op: shells.Never}
		case !mayBeFalse:
			return &shells.Filter{Op: shells.Always}
		}
		return &shells.Filter{Op: shells.Maybe}
	}
	if or {
		return sym.One(sym.Box(&entryTest{known.family, test(left).Or(test(right))}))
	}
	return sym.One(sym.Box(&entryTest{known.family, test(left).And(test(right))}))
}

// narrowVariables narrows the variables that stand for one entry of a search.
func narrowVariables(e *eval.Evaluator, s *flow.State, family *sym.Search, test *shells.Filter) *flow.State {
	sifted := s
	s.Vars.Differences(nil, func(name string) {
		v, _ := s.Vars.Get(name)
		if e.Spend(1) && len(v.Value) == 1 && len(v.Value[0]) == 1 && v.Value[0][0].Has(sym.Found) {
			v.Value = sym.One(v.Value[0][0].NarrowedBy(family, test))
			sifted = sifted.Bind(name, v)
		}
	})
	return sifted
}

// KeptByTest returns what is left of an item after a test of it.
func KeptByTest(item sym.Text, result sym.Value) sym.List {
	if s := entryTestOf(result); s != nil {
		return sym.List{item.NarrowedBy(s.family, s.test)}
	}
	return sym.List{item}[:flow.BoolToInt(result.MayBeTrue())]
}
