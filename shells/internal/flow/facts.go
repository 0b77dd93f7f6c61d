package flow

import (
	"slices"
	"strings"

	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
)

// A test narrows the unknown text that it guards: after [[ $W == /tmp/* ]], the hole for $W lies in /tmp. That is used
// when a path is resolved, so it also covers each copy of the text. It ends where a branch without the test joins in.

// Fact says that an unknown text matches one of some patterns.
type Fact struct {
	Hole     string
	Patterns []string
}

// FactAbout returns nothing unless the subject is unknown as a whole.
func FactAbout(subject sym.Text, patterns ...string) []Fact {
	if len(subject) != 1 || !subject.Has(sym.Hole) || slices.Contains(patterns, "*") {
		return nil
	}
	if inner, isFolder := strings.CutPrefix(subject[0].Text, FolderOfHole); isFolder {
		return []Fact{{inner, []string{"@(" + strings.Join(patterns, "|") + ")/?*"}}}
	}
	return []Fact{{subject[0].Text, patterns}}
}

// Assume returns the state on the branch where the facts hold.
func (s *State) Assume(facts []Fact) *State {
	for _, f := range facts {
		var shapes sym.Value
		for _, glob := range f.Patterns {
			shapes = shapes.Or(textsMatching(glob, "the rest of "+f.Hole))
		}
		if s == nil {
			return nil
		}
		// A later test such as != *..* says less than the one that named the folder.
		if s.ShapesOf(f.Hole) == nil || shapes.Members().First().Lead() != "" {
			s = s.With(func(s *State) { s.Guards = s.Guards.With(f.Hole, shapes) })
		}
	}
	return s
}

// ShapesOf returns what the tests on every way to here allow a hole to be, or nil if that is anything.
func (s *State) ShapesOf(hole string) sym.List {
	shapes, _ := s.Guards.Get(hole)
	return shapes.Members()
}

// Guarded puts what a test has shown in place of a value that is one hole.
func (s *State) Guarded(v sym.Value) sym.Value {
	if t := v.Members().First(); len(v) == 1 && len(v[0]) == 1 && len(t) == 1 && t.Has(sym.Hole) {
		if shapes := s.ShapesOf(t[0].Text); shapes != nil {
			return sym.Alternatives(shapes)
		}
	}
	return v
}

// textsMatching turns a pattern into text with a hole for each wildcard.
func textsMatching(glob, label string) sym.Value {
	var parts []sym.Value
	for glob != "" {
		n := pattern.WildcardLength(glob)
		var part sym.Value
		switch {
		case glob[0] == '\\' && len(glob) > 1:
			part = sym.One(sym.Plain(glob[1:2]))
			n = 2
		case n == 0:
			part = sym.One(sym.Plain(glob[:1]))
			n = 1
		case glob[0] == '@' && strings.Count(glob[:n], "(") == 1:
			for choice := range strings.SplitSeq(glob[2:n-1], "|") {
				part = part.Or(textsMatching(choice, label))
			}
		case glob[0] == '*' || glob[0] == '!' || strings.HasPrefix(glob, "?("):
			part = sym.One(sym.Unknown(label))
		default:
			part = sym.One(sym.SomeName(label))
		}
		parts, glob = append(parts, part), glob[n:]
	}
	return sym.Concatenated(parts...)
}

// FolderOfHole starts the source of the hole that dirname makes of another.
const FolderOfHole = "the folder of "
