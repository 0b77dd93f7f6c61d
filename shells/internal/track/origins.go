package track

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/deletewords"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// A list that cannot be worked out still has an origin: the folder that its paths lie in. Keeping that lets a delete of
// the list be refused in Documents, passed in build, and saved in the workspace.

// SomeFilesIn names files that a program picks from a path by their contents or their state. With recursive it looks
// into folders, where names, if not nil, bounds what it picks.
func (tr *Tracker) SomeFilesIn(s *flow.State, path sym.Text, names *shells.Filter, recursive bool) (files sym.List) {
	switch {
	case path.Has(sym.Found) && !recursive:
		return tr.SomeOf(s, path)
	case path.IsMany() && !recursive && !tr.IsUnfiltered(s, path):
		return sym.List{path}
	case path.IsMany():
		path = tr.FolderOf(path)
	case !path.Has(sym.Hole) && !tr.IsFolder(s, path):
		return sym.List{path.WithFlag(sym.Matched)}
	}
	pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filters.Kind(paths.File).And(names).Taken()}
	for _, result := range tr.Searches(s, path, pick, true) {
		files = append(files, tr.partOf(result[0].Search).Text())
	}
	return files
}

// SomeOf returns what is left of a line after a test of its name that is not worked out. It no longer stands for
// everything in its folder.
func (tr *Tracker) SomeOf(s *flow.State, line sym.Text) (kept sym.List) {
	columns, path := line.CutColumns()
	if !path.IsMany() || !tr.IsUnfiltered(s, path) {
		return sym.List{line}
	}
	for _, each := range tr.Glob(s, path) {
		if i := each.Index(sym.Found); i >= 0 {
			each = slices.Clone(each)
			each[i].Search = tr.partOf(each[i].Search)
		}
		kept = append(kept, sym.Concat(columns, each))
	}
	return kept
}

// partOf stands for some of a search's results, without saying which. A search that takes in the home folder stays
// whole, since any of the places in it may be hit.
func (tr *Tracker) partOf(search *sym.Search) *sym.Search {
	root := search.Root
	holdsHome := tr.Machine.Home() != "" && tr.OS.Within(tr.Machine.Home(), root.Path)
	if root.Path == "" || holdsHome {
		return search
	}
	root.Inside = true
	return &sym.Search{Root: root, Pick: search.Pick}
}

// originsOf names some files in each folder that the lines' wildcards and searches start from.
func (tr *Tracker) originsOf(s *flow.State, lines sym.List) (files sym.List) {
	var folders sym.List
	for _, line := range lines {
		if _, path := line.CutColumns(); path.IsMany() {
			if folder := tr.FolderOf(path); !folder.Has(sym.Hole) && folders.IndexOf(folder.String()) < 0 && tr.IsFolder(s, folder) {
				folders = append(folders, folder)
				files = append(files, tr.SomeFilesIn(s, folder, nil, true)...)
			}
		}
	}
	return files
}

// filesInNamedFolders names some files in each folder that a program is given by its full path. The home and the
// working folder are left out: a program is given those for many reasons other than to list them.
func (tr *Tracker) filesInNamedFolders(s *flow.State, args sym.List) (files sym.List) {
	for _, arg := range args {
		if _, known := arg.Known(); !known || !tr.IsRooted(arg) || !tr.Spend(1) || !tr.IsFolder(s, arg) {
			continue
		}
		places := tr.Locate(s, arg, true)
		if len(places) != 1 {
			continue
		}
		holds := func(dir string) bool { return dir != "" && tr.OS.Within(dir, places[0].Path) }
		if !holds(tr.Machine.Home()) && !slices.ContainsFunc(tr.WorkingFolders(s), holds) {
			files = append(files, tr.SomeFilesIn(s, arg, nil, true)...)
		}
	}
	return files
}

// UnfollowedOutput is what a filter that is not followed makes of some lines: any text, and above all paths of the same origin.
func (tr *Tracker) UnfollowedOutput(s *flow.State, lines sym.List) sym.List {
	source := tr.SourceOf(tr.Span)
	for _, line := range lines {
		if deletewords.In(line.String()) {
			source = line.String() + " | " + source // what is made from such text may still hold the word
			break
		}
	}
	// In a loop over a wildcard, the names one by one may well be followed.
	tr.NeededNames = tr.NeededNames || slices.ContainsFunc(lines, sym.Text.IsMany)
	return append(sym.List{sym.Unknown(source)}, tr.originsOf(s, lines)...)
}

// IsOrigin reports whether a line only says where some paths lie, so that any of its columns may be one of them.
func IsOrigin(line sym.Text) bool {
	return len(line) == 1 && line.Has(sym.Found) && line[0].Search.Root.Inside
}

// CutOrigins takes the origins out of reworked output. Where that output becomes one text, they are other things that
// it may be, and not more lines of it.
func CutOrigins(lines sym.List) (rest sym.List, origins sym.Value) {
	if len(lines) < 2 || !lines[0].Has(sym.Hole) {
		return lines, nil
	}
	for _, line := range lines {
		if len(line) == 1 && line.Has(sym.Found) {
			origins = origins.Or(sym.One(line))
		} else {
			rest = append(rest, line)
		}
	}
	return rest, origins
}
