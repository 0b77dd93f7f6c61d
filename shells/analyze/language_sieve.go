package analyze

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/paths"
)

// Outside POSIX shells a loop over a listing runs once, with the search as its item. A test of that item is a sieve,
// and each branch goes on with the search narrowed by it. So no folder is listed to follow a filter.

// view relates a search to the one that it was made from.
type view struct {
	family   *search // the first of them, whose entries they all stand for; nil in that one
	wider    *search // what it was narrowed from
	nameOnly bool    // a test sees only an entry's last name
}

// sieve is the result of a test that is true of some of a search's entries.
type sieve struct {
	family *search
	test   *shells.Filter
}

// extensionOf is the extension of each entry of a search.
type extensionOf struct{ search *search }

func (*sieve) isObject()       {}
func (*extensionOf) isObject() {}

func (s *search) first() *search { return cmp.Or(s.family, s) }

// lastSearch returns the search that a text ends in, or nil.
func (t text) lastSearch() *search {
	if len(t) == 0 {
		return nil
	}
	return t[len(t)-1].search
}

func (s *search) names() text {
	pick := *s.pick
	pick.Shown = ""
	return (&search{s.root, &pick, view{family: s.first(), nameOnly: true}}).text()
}

func (s *search) narrowed(test *shells.Filter) *search {
	pick := *s.pick
	pick.Filter = pick.Filter.Narrowed(test)
	return &search{s.root, &pick, view{s.first(), s, s.nameOnly}}
}

func sieveOf(v value) *sieve {
	if len(v) != 1 || len(v[0]) != 1 {
		return nil
	}
	return unbox[*sieve](v[0][0])
}

// newSieve returns nil unless subject stands for the entries of a search.
func newSieve(subject text, tests []textTest, fold bool) *sieve {
	s, extension := subject.lastSearch(), unbox[*extensionOf](subject)
	if extension != nil {
		s = extension.search
	} else if s == nil {
		return nil
	}
	var either *shells.Filter
	for _, test := range tests {
		filter := &shells.Filter{Op: shells.NameIs, Pattern: test.pattern, Fold: fold}
		isSuffix := strings.LastIndexByte(test.pattern, '*') == 0 && !strings.ContainsAny(test.pattern, `/\`)
		switch {
		case extension != nil && strings.HasPrefix(test.pattern, "."):
			filter.Pattern = "*" + test.pattern
		case extension != nil && test.pattern != "":
			filter.Pattern = "*.?(" + test.pattern + ")"
		case extension != nil:
			filter = (&shells.Filter{Op: shells.NameIs, Pattern: "?*.*"}).Not()
		case !isSuffix && (!s.nameOnly || len(subject) > 1):
			filter = pathTest(subject[:len(subject)-1].String(), s.pick.Shown, test.pattern, fold)
		}
		if test.inexact {
			filter = filter.And(&shells.Filter{Op: shells.Maybe})
		}
		either = either.Or(filter)
	}
	return &sieve{s.first(), either}
}

func pathTest(prefix, shown, glob string, fold bool) *shells.Filter {
	return &shells.Filter{Op: shells.Passes, Test: func(relative string) bool {
		path, glob := prefix+shells.ShownPath(shown, relative), glob
		if fold {
			path, glob = strings.ToLower(strings.ReplaceAll(path, `\`, "/")), strings.ToLower(strings.ReplaceAll(glob, `\\`, "/"))
		}
		return pattern.Match(glob, path)
	}}
}

// isOfKind tests what a path names. Only for a search's entries is that worked out.
func isOfKind(v value, kind paths.Kind) value {
	s := v.members().first().lastSearch()
	if s == nil || len(v.members()) > 1 {
		return one(boolean(true, true))
	}
	test := kindIs(kind)
	if kind != paths.Link {
		test = test.Or(kindIs(paths.Link).And(&shells.Filter{Op: shells.Maybe}))
	}
	return one(box(&sieve{s.first(), test}))
}

// joinSieves is "and" or "or" of two results, or nil if neither is a sieve.
func joinSieves(left, right value, or bool) value {
	known := cmp.Or(sieveOf(left), sieveOf(right))
	if known == nil {
		return nil
	}
	test := func(v value) *shells.Filter {
		if s := sieveOf(v); s != nil && s.family == known.family {
			return s.test
		}
		switch mayBeTrue, mayBeFalse := v.truth(); {
		case !mayBeTrue:
			return &shells.Filter{Op: shells.Never}
		case !mayBeFalse:
			return &shells.Filter{Op: shells.Always}
		}
		return &shells.Filter{Op: shells.Maybe}
	}
	if or {
		return one(box(&sieve{known.family, test(left).Or(test(right))}))
	}
	return one(box(&sieve{known.family, test(left).And(test(right))}))
}

// sifted narrows the searches of a family that a text holds.
func (t text) sifted(family *search, test *shells.Filter) text {
	i := slices.IndexFunc(t, func(p piece) bool { return p.search != nil && p.search.first() == family })
	if i < 0 {
		return t
	}
	t = slices.Clone(t)
	t[i].search = t[i].search.narrowed(test)
	return t
}

// sift narrows the variables that stand for one entry of a search.
func (e *evaluator) sift(s *state, family *search, test *shells.Filter) *state {
	sifted := s
	s.vars.differences(nil, func(name string) {
		v, _ := s.vars.get(name)
		if e.spend(1) && len(v.value) == 1 && len(v.value[0]) == 1 && v.value[0][0].has(found) {
			v.value = one(v.value[0][0].sifted(family, test))
			sifted = sifted.bind(name, v)
		}
	})
	return sifted
}

// kept returns what is left of an item after a test of it.
func kept(item text, result value) list {
	if s := sieveOf(result); s != nil {
		return list{item.sifted(s.family, s.test)}
	}
	return list{item}[:boolToInt(result.mayBeTrue())]
}

// rejoined is a value that may be either. Where two branches have narrowed one search, it is that search again.
func rejoined(a, b value) value {
	if len(a) != 1 || len(b) != 1 || len(a[0]) != 1 || len(b[0]) != 1 {
		return a.or(b)
	}
	mine, theirs := a[0][0], b[0][0]
	i := mine.index(found)
	if i < 0 || len(mine) != len(theirs) || !slices.Equal(mine[:i], theirs[:i]) || !slices.Equal(mine[i+1:], theirs[i+1:]) {
		return a.or(b)
	}
	for wider := mine[i].search; wider != nil; wider = wider.wider {
		for other := theirs[i].search; other != nil; other = other.wider {
			if other == wider {
				mine = slices.Clone(mine)
				mine[i].search = wider
				return one(mine)
			}
		}
	}
	return a.or(b)
}
