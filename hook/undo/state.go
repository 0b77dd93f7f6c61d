package undo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rmguard/hook/store"
)

// State says what has become of an entry's files. The hook saves before the command runs, and never learns whether it
// did, so the state is read from the disk.
type State string

// The states.
const (
	Deleted    State = "deleted"    // some of it is missing
	Replaced   State = "replaced"   // nothing is missing, but some files were overwritten, or made again and differ
	Present    State = "present"    // it is all there: the command has not run, or removed none of it
	Restored   State = "restored"   // undo brought all of it back
	Unreadable State = "unreadable" // the entry is damaged, or in a newer format
)

// The marks by which an entry remembers a restore.
const (
	startedMark  = "started" // and was interrupted
	restoredMark = "restored"
	offeredMark  = "offered" // new files stood in the way of some saved ones
	damagedMark  = "damaged" // what is still missing cannot come back, and the user has been told
)

// comparison is an entry beside the disk.
type comparison struct {
	missing     []store.Item
	deleted     bool // something that the call was to delete is missing
	remade      bool // or is there, but made again
	overwritten bool
	restored    bool
	offered     bool
}

func mayBeDeleted(item store.Item) bool {
	return item.Fate == store.Deleted || item.Fate == store.AtRisk
}

func deletes(saved store.Entry) bool { return slices.ContainsFunc(saved.Items, mayBeDeleted) }

func compareWithDisk(saved store.Entry) comparison {
	c := comparison{restored: saved.Marked(restoredMark), offered: saved.Marked(offeredMark), deleted: saved.Marked(startedMark)}
	blocked := map[string]bool{} // by folder: a file or link stands in its place, or in that of one above it
	for _, item := range store.Existing(saved.Items) {
		dir := filepath.Dir(item.Path)
		if _, known := blocked[dir]; !known {
			blocked[dir] = store.Obstacle(item.Path) != ""
		}
		now, err := os.Lstat(item.Path)
		switch {
		case blocked[dir] && c.offered:
			c.remade = true
		case blocked[dir], store.IsAbsent(err):
			c.missing = append(c.missing, item)
			c.deleted = c.deleted || mayBeDeleted(item)
		case err != nil, item.LooksLike(now):
		case item.Fate == store.Deleted:
			c.remade = c.remade || isRemade(item, now, saved.Time)
		default:
			c.overwritten = true
		}
	}
	return c
}

func (c comparison) state() State {
	switch {
	case c.restored:
		return Restored
	case c.deleted || len(c.missing) > 0:
		return Deleted
	case c.remade || c.overwritten:
		return Replaced
	}
	return Present
}

// clockTick is how far a file's times may lag behind the clock.
const clockTick = 20 * time.Millisecond

// isRemade tells a file that was deleted and made again from one that was only edited.
func isRemade(item store.Item, now fs.FileInfo, saved time.Time) bool {
	if item.Kind != store.File || !now.Mode().IsRegular() {
		return true
	}
	born := store.BirthTime(item.Path, now)
	return born > item.Modified && born > saved.Add(-clockTick).UnixNano()
}
