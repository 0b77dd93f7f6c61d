package analyze

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// maxFolders bounds the folders that a wildcard in the middle of a path is expanded to.
const maxFolders = 2000

// folderSteps is what entering one of them costs, since that takes system calls.
const folderSteps = 10

// search is a selection below a folder, as find or ls prints it.
type search struct {
	root shells.Target // without a Pick
	pick *shells.Selection
	view
}

func (s *search) text() text { return text{{kind: found, text: s.pick.Shown, search: s}} }

// nameFilter tests a name as a wildcard does. In POSIX shells that passes over names that start with a dot.
func (e *evaluator) nameFilter(s *state, name text) *shells.Filter {
	filter := &shells.Filter{Op: shells.NameIs, Pattern: name.pattern(), Fold: e.os == paths.Windows}
	if e.dialect.IsPOSIX() && s.options&dotGlob == 0 && !strings.HasPrefix(name.lead(), ".") {
		filter = filter.And(hiddenName().Not())
	}
	return filter
}

func hiddenName() *shells.Filter { return &shells.Filter{Op: shells.NameIs, Pattern: ".*"} }

func kindIs(kind paths.Kind) *shells.Filter { return &shells.Filter{Op: shells.KindIs, Kind: kind} }

// children selects the entries directly in a folder that pass a filter.
func children(filter *shells.Filter) *shells.Selection {
	return &shells.Selection{MinDepth: 1, MaxDepth: 1, Filter: filter.Taken()}
}

// addWildcard adds what a path matches below dir. Only its last name stays a selection; the folders before that are
// listed.
func (f *finder) addWildcard(dir string, names list, model shells.Target) {
	for len(names) > 1 && !names[0].has(wildcard) {
		dir, names = paths.Resolve(f.disk(f.s), dir, "./"+names[0].String(), true).Path, names[1:]
	}
	name, rest := names[0], names[1:]
	if !name.has(wildcard) {
		if typed := "./" + name.String(); paths.Resolve(f.disk(f.s), dir, typed, false).Kind != paths.Absent {
			f.addPath(dir, typed, model)
		}
		return
	}
	last := names[len(names)-1]
	foldersOnly := len(rest) > 0 && !slices.ContainsFunc(rest, func(t text) bool { return len(t) > 0 && !t.is(".") })
	pick := children(f.nameFilter(f.s, name))
	switch {
	case name.String() == "**" && len(rest) > 0 && !foldersOnly:
		if len(last) == 0 {
			last = names[len(names)-2]
		}
		pick = children(f.nameFilter(f.s, last))
		pick.Filter = hiddenName().And(kindIs(paths.Dir)).And(&shells.Filter{Op: shells.Prune}).And(&shells.Filter{Op: shells.Never}).Or(pick.Filter)
		pick.MaxDepth = shells.AnyDepth
		if len(rest) > 1 && len(rest[1]) > 0 {
			pick.Filter = pick.Filter.Narrowed(&shells.Filter{Op: shells.PathIs, Pattern: "*" + rest.join("/").pattern()})
		}
		f.addPick(dir, pick, model)
	case len(rest) == 0:
		f.addPick(dir, pick, model)
		if typed := name.String(); strings.Contains(typed, "[") { // left as typed when nothing matches
			f.addWildcard(dir, list{plain(typed)}, model)
		}
	case foldersOnly:
		f.addPick(dir, children(f.nameFilter(f.s, name).And(kindIs(paths.Dir))), model)
		f.inEachFolder(dir, pick, rest, model, true)
	default:
		f.inEachFolder(dir, pick, rest, model, false)
	}
}

func (f *finder) inEachFolder(dir string, pick *shells.Selection, rest list, model shells.Target, linksOnly bool) {
	entries, complete := f.entriesOf(dir, pick, maxFolders)
	if !complete && !linksOnly {
		everywhere := text{{kind: wildcard, text: "*"}, {kind: wildcard, text: "*"}}
		f.addWildcard(dir, slices.Concat(list{everywhere}, rest), model)
	}
	for _, entry := range entries {
		if (entry.Kind == paths.Link || entry.Kind == paths.Dir && !linksOnly) && f.spend(folderSteps) {
			if folder := paths.Resolve(f.disk(f.s), dir, entry.Path, true); folder.Kind == paths.Dir {
				f.addWildcard(folder.Path, rest, model)
			}
		}
	}
}

func (f *finder) addPick(dir string, pick *shells.Selection, model shells.Target) {
	model.Path, model.Kind, model.Pick = dir, paths.Dir, pick
	f.targets = append(f.targets, model)
}

// entriesOf lists what a selection takes now, in order.
func (e *evaluator) entriesOf(root string, pick *shells.Selection, limit int) (entries []shells.Visit, complete bool) {
	budget, overflowed := e.entries, false
	complete = pick.Walk(e.Machine, root, &budget, func(v shells.Visit) bool {
		e.entries--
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
func (f *finder) addFound(t text, i int, model shells.Target) {
	search := t[i].search
	root := search.root
	root.Matched = true
	if root.Path == "" || root.Inside {
		if root.Pick = search.pick; i < len(t)-1 {
			root.Pick, root.Name = nil, t[len(t)-1].text[strings.LastIndexByte(t[len(t)-1].text, '/')+1:]
		}
		f.targets = append(f.targets, root)
		return
	}
	if f.leadsTo(t[:i], search) && (i == len(t)-1 || t[i+1:].is("/") && !f.findsLinks(search)) {
		root.Pick = search.pick
		f.targets = append(f.targets, root)
		return
	}
	members, complete := f.matches(f.s, t, maxFolders)
	for _, member := range members {
		f.add(member, model)
	}
	if !complete {
		f.add(concat(t[:i], plain(shells.ShownPath(search.pick.Shown, "./")), someName("each result"), t[i+1:]), model)
	}
}

func (f *finder) findsLinks(s *search) bool { return s.pick.Takes(shells.ArbitraryName, paths.Link) }

func (f *finder) leadsTo(prefix text, s *search) bool {
	folder := concat(prefix, plain(s.pick.Shown))
	if len(prefix) > 0 && s.pick.Shown == "" && !strings.ContainsAny(prefix.String()[len(prefix.String())-1:], f.separators()) {
		return false
	}
	if len(folder) == 0 {
		folder = plain(".")
	}
	return slices.ContainsFunc(f.evaluator.targets(f.s, folder, s.root.Kind != paths.Link), func(t shells.Target) bool { return t.Path == s.root.Path })
}

// matches returns what a text with a wildcard or search stands for now, as the command would spell each.
func (e *evaluator) matches(s *state, t text, limit int) (members list, complete bool) {
	i := t.index(found)
	if i < 0 {
		return e.wildcardMatches(s, t, limit)
	}
	search := t[i].search
	if search.root.Path == "" || search.root.Inside {
		return nil, false
	}
	entries, complete := e.entriesOf(search.root.Path, search.pick, limit)
	for _, entry := range entries {
		member := piece{text: cmp.Or(shells.ShownPath(search.pick.Shown, entry.Relative), "."), flags: matched}
		whole := slices.Clone(t)
		for n := range whole {
			if whole[n].search == search {
				whole[n] = member
			}
		}
		members = append(members, concat(whole))
	}
	return members, complete
}

func (e *evaluator) wildcardMatches(s *state, t text, limit int) (members list, complete bool) {
	if t.has(hole) || e.container != nil {
		return nil, false
	}
	members, complete = list{nil}, true
	names := t.split(e.separators())
	for n, name := range names {
		var longer list
		for _, before := range members {
			if n > 0 {
				before = concat(before, plain("/"))
			}
			if !name.has(wildcard) {
				if whole := concat(before, name); !before.flagged(matched) || e.exists(s, whole) {
					longer = append(longer, whole)
				}
				continue
			}
			pick := children(e.nameFilter(s, name))
			if name.String() == "**" {
				pick.MinDepth, pick.MaxDepth = 0, shells.AnyDepth
			}
			folders := e.locate(s, concat(before, plain(".")), true)
			complete = complete && len(folders) > 0
			for _, folder := range folders {
				entries, all := e.entriesOf(folder.Path, pick, limit-len(longer))
				complete = complete && all
				for _, entry := range entries {
					longer = append(longer, concat(before, plain(cmp.Or(entry.Relative, ".")).withFlag(matched)))
				}
			}
		}
		members = longer
	}
	return members, complete
}

func (e *evaluator) exists(s *state, t text) bool {
	wantsFolder := strings.HasSuffix(t.String(), "/")
	return slices.ContainsFunc(e.locate(s, t, false), func(place paths.Resolved) bool {
		return place.Kind != paths.Absent && (!wantsFolder || place.Kind == paths.Dir)
	})
}

// isUnfiltered reports whether a wildcard or search takes entries whatever their names.
func (e *evaluator) isUnfiltered(s *state, t text) bool {
	if i := t.index(found); i >= 0 {
		return t[i].search.pick.Empties("", true)
	}
	names := t.trimRight(e.separators()).split(e.separators())
	return children(e.nameFilter(s, names[len(names)-1])).Empties("", true)
}

// searches returns a search below each thing that root may name.
func (e *evaluator) searches(s *state, root text, pick shells.Selection, follow bool) (results list) {
	roots := list{root}
	if root.isMany() {
		members, complete := e.matches(s, root, maxMembers)
		if roots = members; !complete || e.isUnfiltered(s, root) {
			// Searching everything in a folder is searching the folder, one level up.
			above := pick
			above.MinDepth, above.MaxDepth = pick.MinDepth+1, pick.MaxDepth+1
			return e.searches(s, e.folderOf(root), above, true)
		}
	}
	for _, root := range roots {
		for _, target := range e.targets(s, root, follow) {
			below := pick
			below.Shown, _ = root.path()
			if target.Note != "" && e.container == nil || below.Shown == "" {
				below.Shown = target.Path
			}
			target.Pick = nil
			results = append(results, (&search{root: target, pick: &below}).text())
		}
	}
	return results
}

// folderOf returns the folder in front of a text's first wildcard or search.
func (e *evaluator) folderOf(t text) text {
	i := t.index(wildcard, found)
	if t[i].kind == found {
		if root := t[i].search.root; root.Path != "" {
			return plain(root.Path)
		}
		return someName(t[i].text)
	}
	names := t[:i].split(e.separators())
	return append(names[:len(names)-1], plain(".")).join("/")
}
