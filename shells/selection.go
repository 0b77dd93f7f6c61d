package shells

import (
	"errors"
	"strings"

	"rmguard/shells/paths"
)

// AnyDepth is the MaxDepth of a search without one.
const AnyDepth = 256

// ArbitraryName is matched only by patterns that do not filter by name: *, *.*, and ones that only exclude.
const ArbitraryName = "\x01\x01\x01\x01.\x01\x01\x01"

// Selection is the entries at and below a folder that a wildcard or search picks.
type Selection struct {
	MinDepth, MaxDepth int
	Filter             *Filter
	Shown              string // the folder as the search prints it, which path tests see
	FollowLinks        bool
}

func (s *Selection) try(relative string, depth int, kind paths.Kind) (taken, pruned bool) {
	if depth < s.MinDepth || depth > s.MaxDepth {
		return false, false
	}
	t := trial{shown: s.Shown, relative: relative, kind: kind}
	t.run(s.Filter, true)
	return t.taken, t.pruned
}

// Takes reports whether an entry would be selected, without looking at the disk. The folder itself is "".
func (s *Selection) Takes(relative string, kind paths.Kind) bool {
	depth := 0
	for end := 0; end < len(relative); depth++ {
		if _, pruned := s.try(relative[:end], depth, paths.Dir); pruned {
			return false
		}
		if n := strings.IndexByte(relative[end+1:], '/'); n >= 0 {
			end += n + 1
		} else {
			end = len(relative)
		}
	}
	taken, _ := s.try(relative, depth, kind)
	return taken
}

// Empties reports whether files in a folder are selected whatever their names, or with folders, subfolders are.
func (s *Selection) Empties(relative string, folders bool) bool {
	relative = ShownPath(relative, ArbitraryName)
	for strings.Count(relative, "/")+1 < min(s.MinDepth, AnyDepth) {
		relative += "/" + ArbitraryName
	}
	return s.Takes(relative, paths.File) || folders && s.Takes(relative, paths.Dir)
}

// TakesOnly reports whether everything selected has to match one of the name patterns that accept is true of.
func (s *Selection) TakesOnly(accept func(pattern string) bool) bool {
	t := trial{ruledOut: accept}
	t.run(s.Filter, true)
	return !t.taken
}

// Visit is an entry that Walk has come to.
type Visit struct {
	Path, Relative string
	Kind           paths.Kind
	Taken          bool
}

// Walk calls visit for root and the entries below it, and enters a folder when visit returns true. It counts entries
// off *budget, and reports false if that ran out. Setting the budget to 0 stops it.
func (s *Selection) Walk(m paths.Machine, root string, budget *int, visit func(Visit) (enter bool)) (complete bool) {
	w := walk{Selection: s, m: m, budget: budget, visit: visit, complete: true}
	if kind := m.Lstat(root).Kind; kind != paths.Absent {
		w.entry(Visit{Path: root, Kind: kind}, 0)
	}
	return w.complete
}

type walk struct {
	*Selection
	m        paths.Machine
	budget   *int
	visit    func(Visit) bool
	followed map[string]bool
	complete bool
}

func (w *walk) entry(v Visit, depth int) {
	var pruned bool
	v.Taken, pruned = w.try(v.Relative, depth, v.Kind)
	if !w.visit(v) || pruned || depth >= w.MaxDepth {
		return
	}
	if v.Kind == paths.Link && w.FollowLinks {
		target := paths.Resolve(w.m, v.Path, v.Path, true)
		if w.followed[target.Path] {
			return
		}
		if w.followed == nil {
			w.followed = map[string]bool{}
		}
		w.followed[target.Path] = true
		v.Path, v.Kind = target.Path, target.Kind
	}
	if v.Kind != paths.Dir {
		return
	}
	entries, err := w.m.List(v.Path, max(*w.budget, 1))
	w.complete = w.complete && !errors.Is(err, paths.ErrTooLarge)
	for _, entry := range entries {
		if *w.budget--; *w.budget < 0 {
			w.complete = false
			return
		}
		w.entry(Visit{Path: w.m.OS().Join(v.Path, entry.Name), Relative: ShownPath(v.Relative, entry.Name), Kind: entry.Kind}, depth+1)
	}
}
