package filetools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// Placement says how a copy, a move or a link treats what is in its way.
type Placement struct {
	Keeps       bool           // nothing is replaced
	unlinks     bool           // a file in the way is unlinked, not written through
	IsRecursive bool           // a folder is merged into one of the same name
	isMove      bool           // the sources go, so of two with one name only the last is left
	mayBeRemote bool           // a source may be on another machine
	filter      *shells.Filter // of the entries of a tree; nil for all
}

func (p Placement) effect() shells.Effect {
	return shells.Effect{Kind: shells.Overwrite, Unlinks: p.unlinks, Text: shells.Unknown}
}

// replaceAtOrIn emits what is lost when source takes the name dest, or goes into it if that is a folder. It returns
// where source ends up: its new name, or the folder if source is many.
func replaceAtOrIn(e *eval.Evaluator, s *flow.State, source, dest sym.Text, how Placement) sym.Text {
	if NamesFolder(e, s, dest) {
		return replaceIn(e, s, source, dest, how)
	}
	if dest.IsMany() && !source.IsMany() {
		members, _ := e.Matches(s, dest, track.MaxMembers)
		for _, member := range members {
			if e.IsFolder(s, member) {
				replaceIn(e, s, source, member, how)
			}
		}
	}
	ReplaceAt(e, s, source, dest, how)
	return dest
}

// NamesFolder reports whether a copy or a move would go into a path rather than take its name.
func NamesFolder(e *eval.Evaluator, s *flow.State, t sym.Text) bool {
	endsInSlash := len(t.TrimRight(e.Separators()).String()) < len(t.String())
	isSpelledAsFolder := endsInSlash && !t.IsMany()
	return isSpelledAsFolder || e.IsFolder(s, t)
}

// ReplaceAt emits what is lost when source takes the name dest.
func ReplaceAt(e *eval.Evaluator, s *flow.State, source, dest sym.Text, how Placement) {
	e.NeededNames = e.NeededNames || source.IsMany() && dest.IsMany() // as in cp "$f" "backup/$f"
	effect := how.effect()
	places := e.Locate(s, source, true)
	replacesLink := how.unlinks && !how.IsRecursive && e.IsLink(s, dest)
	switch {
	case how.Keeps:
		return
	case e.IsFolder(s, dest) && !replacesLink:
		if how.IsRecursive {
			replaceTree(e, s, source, dest, how)
		}
		return
	case len(places) == 1 && places[0].Kind == paths.Dir && !how.unlinks, track.IsSink(dest):
		return
	case len(places) == 1 && places[0].Kind == paths.File:
		effect.From = onDisk(e, s, places[0].Path)
	}
	effect.Text = e.Contents(s, source).Argument()
	if how.unlinks {
		e.Affect(s, dest, effect, false)
	} else {
		e.WriteThrough(s, dest, effect)
	}
	if how.isMove && source.IsMany() && !dest.IsMany() {
		if members, _ := e.Matches(s, source, 2); len(members) > 1 { // each takes the place of the one before
			e.Affect(s, source, how.effect(), false)
		}
	}
}

// onDisk returns the path at which the disk now has what the command will find at a path, or "" if the command makes it.
func onDisk(e *eval.Evaluator, s *flow.State, path string) string {
	if f, made := (track.Overlay{Machine: e.Machine, Files: s.Files}).Lookup(path); made {
		return f.CopyOf
	}
	return path
}

// replaceIn emits what is lost when source goes into a folder under its own name, and returns where it ends up.
func replaceIn(e *eval.Evaluator, s *flow.State, source, folder sym.Text, how Placement) sym.Text {
	isRemote := how.mayBeRemote && isRemote(e, source)
	namesMany := source.IsMany() || strings.ContainsAny(source.String(), "*?") || strings.HasSuffix(source.String(), "/")
	switch {
	case how.Keeps && source.IsMany():
	case isRemote && namesMany:
		e.MayReplaceIn(s, folder, nil)
	case isRemote:
		names := source.Split(":/")
		dest := sym.Concat(folder, sym.Plain("/"), names[len(names)-1])
		ReplaceAt(e, s, source, dest, how)
	case source.IsMany():
		replaceWithMatches(e, s, source, folder, how)
	default:
		dest := sym.Concat(folder, sym.Plain("/"), e.BaseName(source).NotEmpty())
		ReplaceAt(e, s, source, dest, how)
		return dest
	}
	return folder
}

// replaceTree emits the loss of the files in dest that the tree at source has too.
func replaceTree(e *eval.Evaluator, s *flow.State, source, dest sym.Text, how Placement) {
	places := e.Locate(s, source, true)
	isElsewhere := how.mayBeRemote && isRemote(e, source)
	if len(places) == 0 || isElsewhere {
		e.MayReplaceIn(s, dest, nil)
		return
	}
	for _, place := range places {
		if place.Kind == paths.Absent || holdsUnknownFiles(e, s, place.Path) {
			e.MayReplaceIn(s, dest, nil)
		}
		if place.Kind == paths.Dir {
			replaceEntries(e, s, dest, onDisk(e, s, place.Path), how, func(relative string) paths.Kind {
				return kindAt(e, s, e.OS.Join(place.Path, relative))
			})
		}
	}
}

// kindAt is what the command will find at a path, also inside a folder that it has copied or moved there.
func kindAt(e *eval.Evaluator, s *flow.State, path string) paths.Kind {
	kind := e.Disk(s).Lstat(path).Kind
	for dir := path; kind == paths.Absent && s.Files != nil && !e.OS.IsRoot(dir); {
		dir = e.OS.Parent(dir)
		if f, _ := (track.Overlay{Machine: e.Machine, Files: s.Files}).Lookup(dir); f.CopyOf != "" {
			return e.Machine.Lstat(f.CopyOf + path[len(dir):]).Kind
		}
	}
	return kind
}

// holdsUnknownFiles reports whether the command has put files in a folder that were not recorded one by one: by laying
// a tree or a wildcard's matches over it, or by making it and then running a program.
func holdsUnknownFiles(e *eval.Evaluator, s *flow.State, dir string) bool {
	e.Spend(len(e.Effects) / 64)
	isLaidOver := func(earlier shells.Effect) bool {
		target := earlier.Target
		isMany := target.Path != "" && (target.Pick != nil || target.Inside)
		overlaps := isMany && (e.OS.Within(dir, target.Path) || e.OS.Within(target.Path, dir))
		return earlier.Kind == shells.Overwrite && !earlier.Edits && overlaps
	}
	mayHaveBeenFilled := s.MayHaveMadeFiles && onDisk(e, s, dir) == ""
	return mayHaveBeenFilled || slices.ContainsFunc(e.Effects, isLaidOver)
}

// madeMatches returns the files that the command has made so far and that a selection takes.
func madeMatches(e *eval.Evaluator, s *flow.State, root string, pick *shells.Selection) (made []string) {
	root = e.OS.Fold(root)
	s.Files.Differences(nil, func(path string) {
		relative, isBelow := strings.CutPrefix(path, strings.TrimSuffix(root, "/")+"/")
		if f, _ := s.Files.Get(path); e.Spend(1) && isBelow && f.Kind != paths.Absent && pick.Takes(relative, f.Kind) {
			made = append(made, path)
		}
	})
	return made
}

// replaceWithMatches is replaceIn for the results of a wildcard or search.
func replaceWithMatches(e *eval.Evaluator, s *flow.State, source, folder sym.Text, how Placement) {
	sources := map[string]string{} // by the name that each gets in the folder
	add := func(path string) {
		name := e.OS.Fold(e.OS.Base(path))
		if earlier, isTaken := sources[name]; isTaken && how.isMove && !e.OS.Same(earlier, path) {
			for _, rival := range [...]string{earlier, path} {
				e.Affect(s, sym.Plain(rival), how.effect(), false)
			}
		}
		sources[name] = path
	}
	complete := true
	for _, target := range e.Targets(s, source, false) {
		switch {
		case target.Path == "" || target.Inside:
			complete = false
		case target.Pick == nil:
			add(target.Path)
		default:
			entries, all := e.EntriesOf(target.Path, target.Pick, track.MaxSearchEntries)
			for _, entry := range entries {
				add(entry.Path)
			}
			for _, path := range madeMatches(e, s, target.Path, target.Pick) {
				add(path)
			}
			isCopy := onDisk(e, s, target.Path) != target.Path && onDisk(e, s, target.Path) != ""
			isBuilt := len(entries) == 0 && s.MayHaveMadeFiles
			complete = complete && all && !isCopy && !isBuilt && !holdsUnknownFiles(e, s, target.Path)
		}
	}
	if !complete {
		e.MayReplaceIn(s, folder, nil)
	}
	if len(sources) == 0 {
		return
	}
	replaceEntries(e, s, folder, "", how, func(relative string) paths.Kind {
		name, below, isBelow := strings.Cut(relative, "/")
		path, isSource := sources[e.OS.Fold(name)]
		isLeftOut := isBelow && !how.IsRecursive
		if !isSource || isLeftOut {
			return paths.Absent
		}
		return kindAt(e, s, e.OS.Join(path, below))
	})
}

// replaceEntries emits the loss of each file below dest for which incoming says that something is laid over it. Folders
// that nothing goes into are not listed, so this is cheap however large dest is.
func replaceEntries(e *eval.Evaluator, s *flow.State, dest sym.Text, from string, how Placement, incoming func(relative string) paths.Kind) {
	isAbsent := &shells.Filter{Op: shells.Passes, Test: func(relative string) bool { return incoming(relative) == paths.Absent }}
	isFile := &shells.Filter{Op: shells.Passes, Test: func(relative string) bool { return incoming(relative) != paths.Dir }}
	filter := filters.PassingOver(isAbsent).And(how.filter).And(isFile).And(filters.Kind(paths.Dir).Not())
	effect := how.effect()
	effect.From = from
	for _, found := range e.Searches(s, dest, shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filter.Taken()}, true) {
		e.Affect(s, found, effect, false)
	}
}
