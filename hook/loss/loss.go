// Package loss works out which existing data an effect would destroy. It reads the disk and asks git, changes nothing,
// and knows none of the rules. All of its paths are canonical.
package loss

import (
	"io/fs"
	"slices"

	"rmguard/hook/places"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Loss is a file, a link or a whole folder that is about to be destroyed.
type Loss struct {
	Path  string
	Kind  paths.Kind
	Worth places.Worth
	// Overwritten means that new contents take its place. Otherwise it is deleted or discarded.
	Overwritten bool
	// InPlace means that the file itself may be rewritten, so that a hard link is no copy of it.
	InPlace bool
	// Perhaps marks an upper bound: the real targets are somewhere among these.
	Perhaps bool
	// Stated is for the caller to set, on what the call's own text names, as a script that it runs does not.
	Stated bool
	// MustSave is for the caller to set, on what may not be destroyed unless it is saved first.
	MustSave bool
	// Content, if set, gives data that is in no file on the disk, as with a stash that is dropped.
	Content func() ([]byte, fs.FileMode, error)
}

// Git answers for the repositories on the disk.
type Git interface {
	// Tracked lists the files in the index, at or below a path.
	Tracked(path string) []string
	// NotHeld lists what git could not bring back, at or below a folder.
	NotHeld(dir string) (paths []string, inRepository bool)
	// Listed runs a command that prints paths, if it is sure to change nothing.
	Listed(call *shells.Invocation) (paths []string, ok bool)
}

// Finder lists the losses of one call.
type Finder struct {
	m      paths.Machine
	disk   paths.Machine // for walks, whose answers are not worth remembering
	os     paths.OS
	places *places.Map
	git    Git

	entries  int // how many more a search may visit
	searched map[*shells.Effect]search
	bounds   map[bound]*shells.Effect
	moves    []*shells.Effect
	written  map[string]bool // in place, by any effect
	indexes  map[string]*index
}

// maxEntries bounds the entries that are looked at to see what the searches of one call match.
const maxEntries = 200_000

// NewFinder does not touch the disk. cached is disk with its answers remembered.
func NewFinder(cached, disk paths.Machine, known *places.Map, git Git) *Finder {
	return &Finder{m: cached, disk: disk, os: disk.OS(), places: known, git: git, entries: maxEntries}
}

// Why a list of losses may be incomplete.
const (
	unknownTarget = "its target cannot be worked out"
	tooManyToList = "it searches more than can be listed"
	shredded      = "it is meant to be beyond recovery"
	outOfSight    = "rmguard cannot see it"
)

// Of returns what an effect destroys and, if that list is incomplete, why. It must be given a call's effects in order,
// since what was moved earlier is lost under its old name.
func (f *Finder) Of(effect *shells.Effect) (losses []Loss, unlisted string) {
	if effect.Kind == shells.Change || effect.Kind == shells.Overwrite && !effect.Unlinks {
		f.noteWritten(effect.Target.Path)
	}
	switch {
	case effect.Kind == shells.Move:
		return f.move(effect), ""
	case effect.Kind != shells.Delete && effect.Kind != shells.Overwrite, effect.OnlyEmpty:
		return nil, ""
	}
	found := listing{Finder: f, effect: effect}
	// What an earlier step has taken away is that step's loss.
	if target := effect.Target; target.Kind != paths.Absent || target.Path == "" || !isPlain(target) {
		found.perhaps = f.isMovedAway(target)
		found.list()
	}
	found.perhaps = effect.Perhaps
	if found.listMoved(f.moves); effect.Shreds && len(found.losses) > 0 {
		return nil, shredded
	}
	return found.losses, found.unlisted
}

func (f *Finder) noteWritten(path string) {
	if f.written == nil {
		f.written = map[string]bool{}
	}
	f.written[path] = true
}

// Named returns the loss of one path, if anything is there that is worth saving.
func (f *Finder) Named(path string, inPlace bool) (Loss, bool) {
	return f.graded(Loss{Path: path, Kind: f.m.Lstat(path).Kind, InPlace: inPlace})
}

func (f *Finder) graded(lost Loss) (Loss, bool) {
	if lost.Kind != paths.File && lost.Kind != paths.Link && lost.Kind != paths.Dir && lost.Kind != paths.Hidden {
		return lost, false
	}
	lost.Worth = f.places.Worth(lost.Path, lost.Kind)
	if lost.Worth == places.Regenerable && lost.Kind == paths.Dir && !lost.Perhaps && len(f.places.MountsBelow(lost.Path)) > 0 {
		lost.Worth = places.Precious
	}
	if lost.Worth == places.Precious || len(f.tracked(lost.Path)) == 0 {
		return lost, lost.Worth != places.Regenerable
	}
	if lost.Kind != paths.Dir {
		lost.Worth = places.Precious
	}
	return lost, true
}

// IsRegenerable reports whether verdicts may take a path as regenerable: it is of either grade, and git tracks none of it.
func (f *Finder) IsRegenerable(path string, kind paths.Kind) bool {
	return f.places.Worth(path, kind) != places.Precious && len(f.tracked(path)) == 0
}

// listing is the work on one effect.
type listing struct {
	*Finder
	effect   *shells.Effect
	perhaps  bool
	losses   []Loss
	unlisted string
}

func (l *listing) list() {
	target := l.effect.Target
	l.perhaps = l.perhaps || l.effect.Perhaps
	switch {
	case target.Path == "":
		l.listUnknown()
	case l.os.IsRemote(target.Path) && paths.Resolve(l.m, target.Path, target.Path, false).Kind == paths.Hidden:
		l.add(target.Path, paths.Hidden)
	case target.Inside:
		l.listInside(l.places.UsualPath(target.Path))
	case target.Pick != nil:
		l.listMatches(l.effect)
	default:
		l.addNamed(l.places.UsualPath(target.Path))
	}
}

// addNamed asks the disk, since a target's Kind is as the command's earlier steps leave it.
func (l *listing) addNamed(path string) {
	if kind := l.m.Lstat(path).Kind; kind != paths.Dir || l.effect.Recursive {
		l.add(path, kind)
	}
}

func (l *listing) add(path string, kind paths.Kind) {
	lost := Loss{Path: path, Kind: kind, Overwritten: l.effect.Kind != shells.Delete, Perhaps: l.perhaps}
	lost.InPlace = l.effect.Kind == shells.Overwrite && !l.effect.Unlinks
	if lost, isLost := l.graded(lost); isLost {
		l.losses = append(l.losses, lost)
	}
}

func (l *listing) listMatches(effect *shells.Effect) {
	found := l.search(effect, nil, nil)
	l.losses = slices.Grow(l.losses, len(found.matches))
	for _, match := range found.matches {
		l.add(match.Path, match.Kind)
	}
	if !found.complete {
		l.listUnsearched(effect.Target.Path)
	}
}
