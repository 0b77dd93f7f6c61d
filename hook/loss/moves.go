package loss

import (
	"slices"
	"strings"

	"rmguard/hook/places"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// move notes a move, which loses nothing by itself. But files may land on each other: when they go to names that cannot
// be worked out, as in a batch rename gone wrong, and when namesakes from several folders go into one. And what goes to
// a temp or cache folder is deleted there later with no copy.
func (f *Finder) move(effect *shells.Effect) []Loss {
	if effect.Target.Path == "" {
		return nil
	}
	found := listing{Finder: f, effect: effect}
	switch {
	case effect.Destination != "" && f.places.Worth(effect.Destination, paths.File) == places.Regenerable:
		f.moves, found.perhaps = append(f.moves, effect), true
		found.list()
		found.losses = slices.DeleteFunc(found.losses, func(lost Loss) bool { return lost.Worth != places.Precious })
	case effect.Destination != "":
		if f.moves = append(f.moves, effect); effect.Target.Pick != nil && !effect.Target.Inside {
			found.listNamesakes()
		}
	case !effect.Target.Inside:
		filesOnly := *effect
		filesOnly.Recursive, found.effect = false, &filesOnly
		found.list()
	}
	return found.losses
}

func (l *listing) listNamesakes() {
	if l.effect.Target.Pick.MaxDepth <= 1 {
		return
	}
	matches, count := l.search(l.effect, nil, nil).matches, map[string]int{}
	name := func(match Match) string { return l.os.Fold(l.os.Base(match.Path)) }
	for _, match := range matches {
		count[name(match)]++
	}
	for _, match := range matches {
		if count[name(match)] > 1 && match.Kind != paths.Dir {
			l.add(match.Path, match.Kind)
		}
	}
}

// isMovedAway is true of the target of the second step in `mv a a.old; echo new > a`, which loses nothing unless
// the first step fails.
func (f *Finder) isMovedAway(target shells.Target) bool {
	return isPlain(target) && slices.ContainsFunc(f.moves, func(move *shells.Effect) bool {
		return isPlain(move.Target) && f.os.Within(target.Path, move.Target.Path)
	})
}

func isPlain(target shells.Target) bool { return target.Pick == nil && !target.Inside }

// listMoved adds what earlier moves bring into the effect's way, under the names that it has now.
func (l *listing) listMoved(moves []*shells.Effect) {
	target := l.effect.Target
	if target.Path == "" {
		return
	}
	for i, move := range moves {
		if !l.os.Within(target.Path, move.Destination) && !l.os.Within(move.Destination, target.Path) {
			continue
		}
		earlier, isReached := l.before(move)
		if !isReached {
			continue
		}
		found := listing{Finder: l.Finder, effect: &earlier, perhaps: l.perhaps || target.Inside}
		found.list()
		if l.entries -= len(moves); l.entries > 0 { // a chain of moves can fork at every step
			found.listMoved(moves[:i])
		}
		l.losses = append(l.losses, found.losses...)
	}
}

// before returns the effect as it would have to be to destroy the same things before a move.
func (l *listing) before(move *shells.Effect) (earlier shells.Effect, isReached bool) {
	earlier = *l.effect
	target := l.effect.Target
	below, isInside := l.relative(target.Path, move.Destination)
	switch {
	case isInside && isPlain(move.Target):
		earlier.Target.Path = l.os.Join(move.Target.Path, below)
		return earlier, true
	case isInside && isPlain(target) && below != "": // one of the many things that were moved into a folder
		earlier.Target.Path = l.os.Join(move.Target.Path, below)
		name, _, _ := strings.Cut(below, "/")
		return earlier, move.Target.Pick == nil || takesOnTheWay(move.Target.Pick, name)
	}
	isReached = l.effect.Recursive || target.Inside || isInside
	if above, _ := l.relative(move.Destination, target.Path); target.Pick != nil && !isInside {
		isReached = takesOnTheWay(target.Pick, above) || target.Pick.MaxDepth > strings.Count(above, "/")+1
	}
	earlier.Target, earlier.Recursive = move.Target, true
	return earlier, isReached
}

func (f *Finder) relative(path, dir string) (below string, isInside bool) {
	if !f.os.Within(path, dir) {
		return "", false
	}
	return strings.TrimPrefix(path[min(len(dir), len(path)):], "/"), true
}

// takesOnTheWay reports whether a selection takes an entry of any kind, or a folder above it.
func takesOnTheWay(pick *shells.Selection, relative string) bool {
	for end := range len(relative) {
		if relative[end] == '/' && pick.Takes(relative[:end], paths.Dir) {
			return true
		}
	}
	return pick.Takes(relative, paths.File) || pick.Takes(relative, paths.Dir)
}
