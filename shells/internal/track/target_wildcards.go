package track

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// MaxMembers bounds the matches of a wildcard or search that are taken one by one.
const MaxMembers = 400

// MaxFolders bounds the folders that a wildcard in the middle of a path is expanded to.
const MaxFolders = 2000

// folderSteps is what entering one of them costs, since that takes system calls.
const folderSteps = 10

// nameFilter tests a name as a wildcard does. In POSIX shells that passes over names that start with a dot.
func (tr *Tracker) nameFilter(s *flow.State, name sym.Text) *shells.Filter {
	filter := &shells.Filter{Op: shells.NameIs, Pattern: name.Pattern(), Fold: tr.OS == paths.Windows}
	if tr.Dialect.IsPOSIX() && s.Options&flow.DotGlob == 0 && !strings.HasPrefix(name.Lead(), ".") {
		filter = filter.And(filters.Hidden().Not())
	}
	return filter
}

// addWildcard adds what a path matches below dir. Only its last name stays a selection; the folders before that are
// listed.
func (f *targetFinder) addWildcard(dir string, names sym.List, model shells.Target) {
	for len(names) > 1 && !names[0].Has(sym.Wildcard) {
		dir = paths.Resolve(f.Disk(f.s), dir, "./"+names[0].String(), true).Path
		names = names[1:]
	}
	name, rest := names[0], names[1:]
	if !name.Has(sym.Wildcard) {
		if typed := "./" + name.String(); paths.Resolve(f.Disk(f.s), dir, typed, false).Kind != paths.Absent {
			f.addPath(dir, typed, model)
		}
		return
	}
	last := names[len(names)-1]
	foldersOnly := len(rest) > 0 && !slices.ContainsFunc(rest, func(t sym.Text) bool { return len(t) > 0 && !t.Is(".") })
	pick := filters.Children(f.nameFilter(f.s, name))
	switch {
	case name.String() == "**" && len(rest) > 0 && !foldersOnly:
		if len(last) == 0 {
			last = names[len(names)-2]
		}
		pick = filters.Children(f.nameFilter(f.s, last))
		// ** does not go into hidden folders.
		hiddenFolder := filters.Hidden().And(filters.Kind(paths.Dir)).And(&shells.Filter{Op: shells.Prune})
		pick.Filter = hiddenFolder.And(&shells.Filter{Op: shells.Never}).Or(pick.Filter)
		pick.MaxDepth = shells.AnyDepth
		if len(rest) > 1 && len(rest[1]) > 0 {
			pick.Filter = pick.Filter.Narrowed(&shells.Filter{Op: shells.PathIs, Pattern: "*" + rest.Join("/").Pattern()})
		}
		f.addPick(dir, pick, model)
	case len(rest) == 0:
		f.addPick(dir, pick, model)
		if typed := name.String(); strings.Contains(typed, "[") { // left as typed when nothing matches
			f.addWildcard(dir, sym.List{sym.Plain(typed)}, model)
		}
	case foldersOnly:
		f.addPick(dir, filters.Children(f.nameFilter(f.s, name).And(filters.Kind(paths.Dir))), model)
		f.inEachFolder(dir, pick, rest, model, true)
	default:
		f.inEachFolder(dir, pick, rest, model, false)
	}
}

// inEachFolder follows a wildcard in the middle of a path. With too many folders it takes every depth instead.
func (f *targetFinder) inEachFolder(dir string, pick *shells.Selection, rest sym.List, model shells.Target, linksOnly bool) {
	entries, complete := f.EntriesOf(dir, pick, MaxFolders)
	if !complete && !linksOnly {
		everywhere := sym.Text{{Kind: sym.Wildcard, Text: "*"}, {Kind: sym.Wildcard, Text: "*"}}
		f.addWildcard(dir, slices.Concat(sym.List{everywhere}, rest), model)
	}
	for _, entry := range entries {
		mayEnter := entry.Kind == paths.Link || entry.Kind == paths.Dir && !linksOnly
		if mayEnter && f.Spend(folderSteps) {
			if folder := paths.Resolve(f.Disk(f.s), dir, entry.Path, true); folder.Kind == paths.Dir {
				f.addWildcard(folder.Path, rest, model)
			}
		}
	}
}

func (f *targetFinder) addPick(dir string, pick *shells.Selection, model shells.Target) {
	model.Path = dir
	model.Kind = paths.Dir
	model.Pick = pick
	f.targets = append(f.targets, model)
}

// EntriesOf lists what a selection takes now, in order.
func (tr *Tracker) EntriesOf(root string, pick *shells.Selection, limit int) (entries []shells.Visit, complete bool) {
	budget, overflowed := tr.entries, false
	complete = pick.Walk(tr.Machine, root, &budget, func(v shells.Visit) bool {
		tr.entries--
		if v.Taken && len(entries) < limit {
			entries = append(entries, v)
		} else if v.Taken {
			budget, overflowed = 0, true
		}
		return true
	})
	slices.SortFunc(entries, func(a, b shells.Visit) int { return strings.Compare(a.Relative, b.Relative) })
	return entries, complete && !overflowed
}

// addFound adds a text whose piece i is a search's results. It stays a selection if the text still leads to them.
func (f *targetFinder) addFound(t sym.Text, i int, model shells.Target) {
	search := t[i].Search
	root := search.Root
	root.Matched = true
	namesOtherFiles := root.Inside && root.Note == "" && (i < len(t)-1 || !f.leadsTo(t[:i], search))
	if namesOtherFiles {
		f.add(amongResults(t, i), model)
		return
	}
	if root.Path == "" || root.Inside {
		root.Pick = search.Pick
		if i < len(t)-1 {
			end := t[len(t)-1].Text
			root.Pick = nil
			root.Name = end[strings.LastIndexByte(end, '/')+1:]
			root.ListedBy = nil
		}
		f.targets = append(f.targets, root)
		return
	}
	endsAtResults := i == len(t)-1 || t[i+1:].Is("/") && !f.findsLinks(search)
	if f.leadsTo(t[:i], search) && endsAtResults {
		root.Pick = search.Pick
		f.targets = append(f.targets, root)
		return
	}
	if len(t) == 1 && f.OS.Same(root.Path, f.Machine.Home()) && search.Pick.Empties("", true) {
		// The names of "ls ~" lead nowhere from another folder, but whoever removes them all means the home.
		f.addPick(root.Path, search.Pick, model)
	}
	members, complete := f.Matches(f.s, t, MaxFolders)
	for _, member := range members {
		f.add(member, model)
	}
	if !complete {
		f.add(amongResults(t, i), model)
	}
}

// amongResults puts an unknown name, in the folder that was searched, in place of the search at piece i.
func amongResults(t sym.Text, i int) sym.Text {
	folder := sym.Plain(shells.ShownPath(t[i].Search.Pick.Shown, "./"))
	return sym.Concat(t[:i], folder, sym.SomeName("each result"), t[i+1:])
}

func (f *targetFinder) findsLinks(s *sym.Search) bool {
	return s.Pick.Takes(shells.ArbitraryName, paths.Link)
}

// leadsTo reports whether a search's results, with this text in front, still name its entries from the current folder.
func (f *targetFinder) leadsTo(prefix sym.Text, s *sym.Search) bool {
	folder := sym.Concat(prefix, sym.Plain(s.Pick.Shown))
	if len(prefix) > 0 && s.Pick.Shown == "" && !strings.ContainsAny(prefix.String()[len(prefix.String())-1:], f.Separators()) {
		return false
	}
	if len(folder) == 0 {
		folder = sym.Plain(".")
	}
	places := f.Targets(f.s, folder, s.Root.Kind != paths.Link)
	return slices.ContainsFunc(places, func(t shells.Target) bool { return t.Path == s.Root.Path })
}

// Matches returns what a text with a wildcard or search stands for now, as the command would spell each.
func (tr *Tracker) Matches(s *flow.State, t sym.Text, limit int) (members sym.List, complete bool) {
	i := t.Index(sym.Found)
	if i < 0 {
		return tr.wildcardMatches(s, t, limit)
	}
	search := t[i].Search
	if search.Root.Path == "" || search.Root.Inside {
		return nil, false
	}
	entries, complete := tr.EntriesOf(search.Root.Path, search.Pick, limit)
	for _, entry := range entries {
		member := sym.Piece{Text: cmp.Or(shells.ShownPath(search.Pick.Shown, entry.Relative), "."), Flags: sym.Matched}
		whole := slices.Clone(t)
		for n := range whole {
			if whole[n].Search == search {
				whole[n] = member
			}
		}
		members = append(members, sym.Concat(whole))
	}
	return members, complete
}

// wildcardMatches expands a path name by name, as the shell does.
func (tr *Tracker) wildcardMatches(s *flow.State, t sym.Text, limit int) (members sym.List, complete bool) {
	if t.Has(sym.Hole) || tr.Container != nil {
		return nil, false
	}
	members, complete = sym.List{nil}, true
	names := t.Split(tr.Separators())
	for n, name := range names {
		var longer sym.List
		for _, before := range members {
			if n > 0 {
				before = sym.Concat(before, sym.Plain("/"))
			}
			if !name.Has(sym.Wildcard) {
				if whole := sym.Concat(before, name); !before.Flagged(sym.Matched) || tr.Exists(s, whole) {
					longer = append(longer, whole)
				}
				continue
			}
			pick := filters.Children(tr.nameFilter(s, name))
			if name.String() == "**" {
				pick.MinDepth = 0
				pick.MaxDepth = shells.AnyDepth
			}
			folders := tr.Locate(s, sym.Concat(before, sym.Plain(".")), true)
			complete = complete && len(folders) > 0
			for _, folder := range folders {
				entries, all := tr.EntriesOf(folder.Path, pick, limit-len(longer))
				complete = complete && all
				for _, entry := range entries {
					longer = append(longer, sym.Concat(before, sym.Plain(cmp.Or(entry.Relative, ".")).WithFlag(sym.Matched)))
				}
			}
		}
		members = longer
	}
	return members, complete
}
