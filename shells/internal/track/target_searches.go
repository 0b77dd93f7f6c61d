package track

import (
	"rmguard/shells"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// Searches returns a search below each thing that root may name.
func (tr *Tracker) Searches(s *flow.State, root sym.Text, pick shells.Selection, follow bool) (results sym.List) {
	roots := sym.List{root}
	if root.IsMany() {
		members, complete := tr.Matches(s, root, MaxMembers)
		roots = members
		if !complete || tr.IsUnfiltered(s, root) {
			// Searching everything in a folder is searching the folder, one level up.
			above := pick
			above.MinDepth = pick.MinDepth + 1
			above.MaxDepth = pick.MaxDepth + 1
			return tr.Searches(s, tr.FolderOf(root), above, true)
		}
	}
	for _, root := range roots {
		for _, target := range tr.Targets(s, root, follow) {
			below := pick
			below.Shown, _ = root.Path()
			differsFromTyped := target.Note != "" && tr.Container == nil
			if differsFromTyped || below.Shown == "" {
				below.Shown = target.Path
			}
			target.Pick = nil
			results = append(results, (&sym.Search{Root: target, Pick: &below}).Text())
		}
	}
	return results
}

// SearchWithFullPaths returns a search below a folder that prints whole paths, so that it stays right after a change of folder.
func (tr *Tracker) SearchWithFullPaths(s *flow.State, dir sym.Text, pick shells.Selection) (results sym.List) {
	if len(dir) == 0 {
		return nil
	}
	results = tr.Searches(s, dir, pick, true)
	for _, result := range results {
		if found := result[0].Search; found.Root.Path != "" && !found.Root.Inside {
			found.Pick.Shown = found.Root.Path
			result[0].Text = found.Root.Path
		}
	}
	return tr.noteListings(results)
}

// SearchBelow searches under a path. A wildcard in its last name becomes a filter for every depth.
func (tr *Tracker) SearchBelow(s *flow.State, path sym.Text, pick shells.Selection, test *shells.Filter) sym.List {
	if name := path.Split(tr.Separators()); name[len(name)-1].Has(sym.Wildcard) && !path.Has(sym.Found) {
		last := name[len(name)-1]
		test = (&shells.Filter{Op: shells.NameIs, Pattern: last.Pattern(), Fold: true}).And(test)
		path = append(name[:len(name)-1], sym.Plain(".")).Join("/")
	}
	pick.Filter = test.Taken()
	return tr.SearchWithFullPaths(s, path, pick)
}

// EveryDepth is the selection of a recursive listing in PowerShell or cmd.
func (tr *Tracker) EveryDepth() shells.Selection {
	// Windows PowerShell 5.1 and cmd go through junctions.
	return shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, FollowLinks: tr.OS == paths.Windows}
}

// Glob returns a search for what a path's wildcards match, in which a test can narrow it.
func (tr *Tracker) Glob(s *flow.State, t sym.Text) (results sym.List) {
	if !t.Has(sym.Wildcard) || t.Has(sym.Hole) {
		return sym.List{t}
	}
	for _, target := range tr.Targets(s, t, false) {
		if target.Pick == nil && target.Path != "" && !target.Inside {
			results = append(results, sym.Plain(target.Path).WithFlag(sym.Matched))
			continue
		}
		if target.Pick == nil {
			return sym.List{t}
		}
		pick := *target.Pick
		pick.Shown, target.Pick = target.Path, nil
		results = append(results, (&sym.Search{Root: target, Pick: &pick}).Text())
	}
	return tr.noteListings(results)
}

// FolderOf returns the folder in front of a text's first wildcard or search.
func (tr *Tracker) FolderOf(t sym.Text) sym.Text {
	i := t.Index(sym.Wildcard, sym.Found)
	if t[i].Kind == sym.Found {
		if root := t[i].Search.Root; root.Path != "" {
			return sym.Plain(root.Path)
		}
		return sym.SomeName(t[i].Text)
	}
	names := t[:i].Split(tr.Separators())
	return append(names[:len(names)-1], sym.Plain(".")).Join("/")
}

// IsUnfiltered reports whether a wildcard or search takes entries whatever their names.
func (tr *Tracker) IsUnfiltered(s *flow.State, t sym.Text) bool {
	if i := t.Index(sym.Found); i >= 0 {
		return t[i].Search.Pick.Empties("", true)
	}
	names := t.TrimRight(tr.Separators()).Split(tr.Separators())
	return filters.Children(tr.nameFilter(s, names[len(names)-1])).Empties("", true)
}

// NamesMatching tests a name against wildcard patterns, ignoring case, and is nil without any.
func NamesMatching(patterns sym.List) (filter *shells.Filter) {
	for _, t := range patterns {
		test := TestAgainst("", t.Globbed(), "")
		one := &shells.Filter{Op: shells.NameIs, Pattern: test.Pattern, Fold: true}
		if t.Is("*.*") {
			one.Pattern = "*"
		} else if test.Inexact {
			one = one.And(&shells.Filter{Op: shells.Maybe})
		}
		filter = filter.Or(one)
	}
	return filter
}
