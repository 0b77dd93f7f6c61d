package turns

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
)

// Why a file stays that looks like the turn's making. Taking it away would leave it only in the store, which forgets.
const (
	movedIn        = "it was moved here, and may exist nowhere else"
	renamedUnsaved = "it was renamed, and there is no copy to put under its old name"
)

// clockTick is how far a file's times may lag behind the clock.
const clockTick = 20 * time.Millisecond

// origins finds the name that a file had when the turn began.
type origins struct {
	byInode map[uint64]*checkpoint.Change
	byStamp map[store.Stamp]*checkpoint.Change
}

func originsOf(changes []checkpoint.Change) origins {
	o := origins{map[uint64]*checkpoint.Change{}, map[store.Stamp]*checkpoint.Change{}}
	for i := range changes {
		if c := &changes[i]; isMovable(c.Before) {
			o.byInode[c.Before.Inode], o.byStamp[store.Stamp{Size: c.Before.Size, Modified: c.Before.Modified}] = c, c
		}
	}
	delete(o.byInode, 0)
	return o
}

// find trusts the inode only of a file that is older than the turn: a new one may have been given a freed number.
func (o origins) find(s checkpoint.State, isOld bool) *checkpoint.Change {
	if c := o.byInode[s.Inode]; c != nil && isOld {
		return c
	}
	return o.byStamp[store.Stamp{Size: s.Size, Modified: s.Modified}]
}

func isMovable(s checkpoint.State) bool {
	return s.Kind == checkpoint.File || s.Kind == checkpoint.Link || s.Kind == checkpoint.Junction
}

// keepMoved leaves what the turn only moved, if it cannot be put back where it came from.
func (j *judgement) keepMoved() {
	var known origins
	for i := range j.changes {
		c := &j.changes[i]
		if !j.verdicts[i].acts() || !isMovable(c.After) {
			continue
		}
		if known.byStamp == nil {
			known = originsOf(j.changes)
		}
		isOld := j.predatesTurn(c.Path)
		switch origin := known.find(c.After, isOld); {
		case origin == c:
		case origin != nil:
			if j.whyNoCopy(origin) != "" {
				j.verdicts[i] = leave(renamedUnsaved)
			}
		// Where it took another file's place, that one matters more, as long as the store can hold this one.
		case isOld && (c.Before.Kind == checkpoint.Absent || !c.After.Held && c.After.Inode != c.Before.Inode):
			j.verdicts[i] = leave(movedIn)
			j.keepMovedAbove(c.Path)
		}
	}
	j.keepMovedBelow()
}

func (j *judgement) isMovedFolder(i int) bool {
	c := &j.changes[i]
	return j.verdicts[i].action == Remove && c.After.Kind == checkpoint.Folder && j.predatesTurn(c.Path)
}

// keepMovedAbove finds the folder that a file was moved in with, so that the plan names it once.
func (j *judgement) keepMovedAbove(path string) {
	if i, found := j.indexOf(filepath.Dir(path)); found && j.isMovedFolder(i) {
		j.verdicts[i] = leave(movedIn)
		j.keepMovedAbove(j.changes[i].Path)
	}
}

// keepMovedBelow keeps such a folder's empty folders too.
func (j *judgement) keepMovedBelow() {
	for i := range j.changes {
		c := &j.changes[i]
		if !j.verdicts[i].acts() && j.verdicts[i].why != movedIn || j.verdictOn(filepath.Dir(c.Path)).why != movedIn {
			continue
		}
		if j.verdicts[i].why == movedIn || j.isMovedFolder(i) {
			j.verdicts[i] = verdict{action: Leave, why: movedIn, unlisted: true}
		}
	}
}

// predatesTurn reports whether something was made before the turn began, and has no other name.
func (j *judgement) predatesTurn(path string) bool {
	if j.began.IsZero() {
		return false
	}
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	born := soleBirth(path, info)
	return born != 0 && born < j.began.Add(-clockTick).UnixNano()
}

// whyNoCopy says why the store cannot give back what a path held before, or is "" if it can.
func (j *judgement) whyNoCopy(c *checkpoint.Change) string {
	if isUnsaved(c.Before) {
		return notSaved
	}
	if c.Before.Held {
		if _, err := j.reader.Check(itemOf(c.Path, c.Before)); errors.Is(err, store.ErrEvicted) || errors.Is(err, store.ErrDamaged) {
			return err.Error()
		}
	}
	return ""
}
