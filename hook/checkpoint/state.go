// Package checkpoint keeps a workspace's files in the store, and tells what has changed since the last time.
//
// A checkpoint is a parallel stat walk against an index of the one before. Only what differs is read, most valuable
// first, until the time is up. Paths in this package are relative to the workspace, which is ".", with forward slashes.
package checkpoint

import (
	"io/fs"
	"slices"
	"strings"
	"time"

	"rmguard/hook/store"
)

// Kind says what a path is.
type Kind uint8

// The kinds.
const (
	Absent Kind = iota
	File
	Folder
	Link
	Junction
	Skipped // there, but not watched: regenerable, a socket or a pipe, or not downloaded
)

// State is what a checkpoint knows of a path. A folder's has only Kind and Mode, and a link's has no content.
type State struct {
	Kind Kind
	// Held says that Ref is the file's content. It is false for a file that was left out.
	Held bool
	// Racy says that the file was read in the clock tick of its last change, so its times would not show another.
	Racy bool
	// Probable says that it is probably regenerable, by its name or its folder's.
	Probable bool
	Mode     fs.FileMode // permissions only
	Size     int64
	// Modified and Changed are mtime and ctime, in Unix nanoseconds.
	Modified, Changed int64
	Inode             uint64
	Ref               store.Ref
	Target            string
}

// Same reports whether two states have the same content and mode. Where a content is not known, the times decide.
func (s State) Same(other State) bool { return s.Mode == other.Mode && s.SameContent(other) }

// SameContent is Same whatever the modes.
func (s State) SameContent(other State) bool {
	switch {
	case s.Kind != other.Kind:
		return false
	case s.Kind != File:
		return s.Target == other.Target
	case s.Held && other.Held && s.Ref.Checksummed() && other.Ref.Checksummed():
		return s.Ref == other.Ref
	}
	return s.Size == other.Size && s.Modified == other.Modified
}

// untouched reports whether nothing has written to, replaced or renamed something between two looks at it.
func (s *State) untouched(now *State) bool {
	return s.Changed == now.Changed && s.Modified == now.Modified && s.Size == now.Size && s.Inode == now.Inode &&
		s.Mode == now.Mode && s.Kind == now.Kind
}

// sighting is what one look at a name shows.
type sighting struct {
	State
	// dated says of a folder that its times change whenever a name in it comes or goes.
	dated bool
}

// isRacy reports whether something could change at a given time and keep the times that it has.
func (s *State) isRacy(at time.Time) bool {
	tick := 20 * time.Millisecond
	if s.Changed%int64(10*time.Millisecond) == 0 { // a volume that counts in coarse steps, as FAT and HFS+ do
		tick = 2 * time.Second
	}
	return s.Changed > at.Add(-tick).UnixNano()
}

// Change is a path that differs between two checkpoints.
type Change struct {
	Path          string
	Before, After State
	// Stale says that Before is from an older checkpoint, because the last one did not get as far as this folder.
	Stale bool
}

// Net joins lists of changes, oldest first, into one change for each path that differs in the end. It is sorted, so
// each folder comes before its contents.
func Net(lists ...[]Change) []Change {
	var all []Change
	if len(lists) == 1 {
		all = lists[0] // a lost project's changes are too many to copy lightly
	} else {
		all = slices.Concat(lists...)
	}
	slices.SortStableFunc(all, func(a, b Change) int { return ComparePaths(a.Path, b.Path) })
	net := all[:0]
	for _, change := range all {
		if last := len(net) - 1; last >= 0 && net[last].Path == change.Path {
			net[last].After = change.After
		} else {
			net = append(net, change)
		}
	}
	return slices.DeleteFunc(net, func(c Change) bool { return c.Before.Same(c.After) })
}

// ComparePaths orders paths with the workspace first.
func ComparePaths(a, b string) int {
	if a == "." {
		a = ""
	}
	if b == "." {
		b = ""
	}
	return strings.Compare(a, b)
}
