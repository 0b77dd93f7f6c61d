package track

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// Verdicts take a unique piece for the name of nothing. But today's date, the host's name or a name made from another
// file's may well be that of a file which exists, so what it can be is saved.

// today is a date that starts with the year, so it sorts after those of earlier days.
func today() sym.Text { return sym.UniqueText("today") }

// someDate is any other date that is coarse enough to have been used before.
func someDate() sym.Text { return sym.UniqueText("some date") }

// DerivedName is made from each match of a wildcard or search.
func DerivedName() sym.Text { return sym.UniqueText("name") }

// DerivedBeside is such a name in the folder that the wildcard or search starts from.
func (tr *Tracker) DerivedBeside(many sym.Text) sym.Text {
	return sym.Concat(tr.FolderOf(many), sym.Plain("/"), DerivedName())
}

// DateIn returns what a date may be in a format of strftime or of .NET.
func DateIn(format string, isNow bool) sym.Text {
	mentions := func(fields string) bool {
		return slices.ContainsFunc(strings.Fields(fields), func(field string) bool { return strings.Contains(format, field) })
	}
	if format == "" || mentions("%S %s %N %T %X %c %r %f ss") {
		return sym.UniqueText("date")
	}
	date := someDate()
	if isNow && len(format) > 1 && wordset.Has("%Y %y %F yy", format[:2]) {
		date = today()
	}
	return slices.Repeat(sym.List{date}, 1+strings.Count(format, "/")).Join("/")
}

// patternOfMadeUp returns "" for a piece that is no stand-in for an existing name.
func patternOfMadeUp(p sym.Piece) string {
	switch {
	case p.Kind != sym.Unique:
	case p == today()[0]:
		return "[0-9]*"
	case p == someDate()[0], p == DerivedName()[0], wordset.Has("{hostname} {uname} {id}", p.Text):
		return "*"
	}
	return ""
}

// affectMadeUpNames covers the existing files that a path with such pieces may name.
func (tr *Tracker) affectMadeUpNames(s *flow.State, t sym.Text, effect shells.Effect, follow bool) {
	losesNothing := effect.Kind != shells.Delete && effect.Kind != shells.Overwrite
	if losesNothing || effect.OnlyEmpty || tr.Container != nil {
		return
	}
	// A loop can do better than a guess, by taking its matches one by one.
	tr.NeededNames = tr.NeededNames || hasDerivedName(t)
	if t.Has(sym.Found, sym.Hole) || !slices.ContainsFunc(t, func(p sym.Piece) bool { return patternOfMadeUp(p) != "" }) {
		return
	}
	wild := slices.Clone(t)
	for i, p := range t {
		if glob := patternOfMadeUp(p); glob != "" {
			wild[i] = sym.Piece{Kind: sym.Wildcard, Text: glob}
		}
	}
	members, complete := tr.Matches(s, wild, MaxMembers)
	switch {
	case !complete:
		members = sym.List{wild}
	case slices.Contains(t, today()[0]) && !t.IsMany():
		members = members[max(len(members)-1, 0):]
	}
	for _, member := range members {
		tr.MayAffect(s, member, effect, follow)
	}
}

// changedResult is the source of the hole for a search's result whose name has been edited.
const changedResult = "each result, changed"

// hasDerivedName is false of an unknown name in a known folder, which already stands for all that is there.
func hasDerivedName(t sym.Text) bool {
	isChangedResult := len(t) > 0 && t[0].Kind == sym.Hole && t[0].Text == changedResult
	return slices.Contains(t, DerivedName()[0]) || isChangedResult
}

const guessed = "a guess, since the name cannot be worked out"

// MayAffect emits a guess at a target. It is saved, and never a reason to refuse.
func (tr *Tracker) MayAffect(s *flow.State, name sym.Text, effect shells.Effect, follow bool) {
	effect.Perhaps = true
	for _, target := range tr.Targets(s, name, follow) {
		if target.Path == "" || target.Kind == paths.Absent {
			continue
		}
		if effect.Kind == shells.Overwrite && target.Pick == nil { // the overwrite of a named file is always judged
			only := &shells.Filter{Op: shells.NameIs, Pattern: pattern.Quote(tr.OS.Base(target.Path))}
			target = shells.Target{Path: tr.OS.Parent(target.Path), Kind: paths.Dir, Pick: filters.Children(only)}
		}
		effect.Target = target
		effect.Target.Note = guessed
		tr.Emit(effect)
	}
}
