package loss

import (
	"strings"

	"rmguard/hook/places"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Match is something that a wildcard or search takes.
type Match struct {
	Path string
	Kind paths.Kind
	// Emptied marks a folder that goes after its contents, as with find -delete. They are matches of their own.
	Emptied bool
}

type search struct {
	matches  []Match
	complete bool
}

// maxSpareEntries bounds the look into folders that are probably regenerable.
const maxSpareEntries = 5000

// Search shows visit what an effect's wildcard or search takes, until it returns false. Regenerable folders are passed
// over unless guarded is true of them. It reports whether all was looked at.
func (f *Finder) Search(effect *shells.Effect, guarded func(dir string) bool, visit func(Match) bool) (complete bool) {
	return f.search(effect, guarded, visit).complete
}

func (f *Finder) search(effect *shells.Effect, guarded func(string) bool, visit func(Match) bool) search {
	if found, done := f.searched[effect]; done {
		return found
	}
	root, pick := f.places.UsualPath(effect.Target.Path), effect.Target.Pick
	if guarded == nil {
		guarded = func(string) bool { return false }
	}
	if !guarded(root) && pick.TakesOnly(func(name string) bool { return f.namesOnlyRegenerable(root, name) }) {
		return search{complete: true}
	}
	var found search
	stopped, spare := false, maxSpareEntries
	take := func(match Match) {
		found.matches = append(found.matches, match)
		stopped = stopped || visit != nil && !visit(match)
	}
	writesThrough := effect.Kind == shells.Overwrite && !effect.Unlinks
	found.complete = pick.Walk(f.m, root, &f.entries, func(at shells.Visit) (enter bool) {
		if stopped {
			return false
		}
		goes := at.Taken && (at.Kind != paths.Dir || effect.Recursive)
		emptied := at.Taken && !goes && effect.Kind == shells.Delete && pick.Empties(at.Relative, false)
		if goes || emptied {
			take(Match{at.Path, at.Kind, emptied})
		}
		if goes && at.Kind == paths.Link && writesThrough {
			if target := paths.Resolve(f.m, at.Path, at.Path, true); target.Kind == paths.File {
				take(Match{Path: target.Path, Kind: target.Kind})
			}
		}
		switch {
		case goes || stopped || at.Kind != paths.Dir:
			return !goes && !stopped && at.Kind == paths.Link
		case guarded(at.Path):
			return true
		}
		return f.isWorthEntering(at.Path, &spare)
	})
	if !stopped {
		if f.searched == nil {
			f.searched = map[*shells.Effect]search{}
		}
		f.searched[effect] = found
	}
	return found
}

func (f *Finder) namesOnlyRegenerable(root, pattern string) bool {
	return places.WorthOfName(pattern, false) == places.Regenerable && !f.mayTrack(root, strings.TrimLeft(pattern, "*"))
}

// isWorthEntering counts the entries of a folder that is probably regenerable off *spare.
func (f *Finder) isWorthEntering(dir string, spare *int) bool {
	worth := f.places.Worth(dir, paths.Dir)
	if worth == places.Precious || len(f.tracked(dir)) > 0 || len(f.places.MountsBelow(dir)) > 0 {
		return true
	}
	if worth == places.Regenerable || *spare <= 0 {
		return false
	}
	entries, _ := f.disk.List(dir, *spare)
	*spare -= len(entries) + 1
	return true
}
