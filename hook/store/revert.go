package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Differs reports whether writing an item back would change anything.
func (r *Reader) Differs(item Item) bool {
	if !r.Same(item, item.Path) {
		return true
	}
	now, err := os.Lstat(item.Path)
	return err == nil && !hasMode(now, item)
}

// reversal saves what some items are about to take the place of.
type reversal struct {
	stage    *Stage
	seen     map[string]bool
	replaced []Item // the items that take something's place
	created  []Item // those that take an empty place
	report   Report
}

// Revert is WriteBack with Replace, in a way that can be taken back: it first saves what is there as an entry, with an
// Absent item for each name that it will create. What cannot be saved is not replaced.
func (r *Reader) Revert(items []Item, meta Meta, progress func(Progress)) Report {
	work := r.store.beginWriting()
	v := reversal{stage: r.store.Stage(meta), seen: map[string]bool{}}
	defer v.stage.Abort()
	byPath := func(a, b Item) int { return strings.Compare(a.Path, b.Path) }
	for _, item := range slices.SortedStableFunc(slices.Values(items), byPath) {
		switch {
		case v.seen[item.Path]:
		case Obstacle(item.Path) != "":
			// What is there now lies behind a link. Either the link is replaced too, or WriteBack names it.
			if item.Kind != Absent {
				v.create(item, v.seen[Obstacle(item.Path)])
			}
		case r.Differs(item):
			if _, lost := r.Check(item); lost != nil {
				v.report.fail(item.Path, lost)
			} else {
				v.prepare(item)
			}
		}
	}
	saved, err := v.stage.Commit()
	v.report.ID = saved.ID
	if err != nil {
		for _, item := range v.replaced {
			v.report.fail(item.Path, notReplaced(err))
		}
		v.replaced = nil
	}
	report := r.writeBack(work, append(v.created, v.replaced...), WriteOptions{Replace: err == nil, Progress: progress}, v.report)
	if report.Files+report.Folders+report.Removed == 0 && report.ID != "" && v.stage.entry.remove() == nil {
		report.ID = "" // there is nothing to take back
	}
	return report
}

var errTooLargeToKeep = errors.New("it is larger than the store; move it aside, or use --to")

func notReplaced(cause error) error {
	return fmt.Errorf("what is there now cannot be saved first (%s)", cause.Error())
}

func stampOf(item Item) Stamp { return Stamp{item.Ref.Size, item.Modified} }

func (v *reversal) create(item Item, willSucceed bool) {
	v.created = append(v.created, item)
	if !willSucceed {
		return
	}
	v.seen[item.Path] = true
	v.stage.AddKept(Item{Path: item.Path, Kind: Absent, Fate: Created, After: stampOf(item)})
	for dir := filepath.Dir(item.Path); !v.seen[dir] && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		v.seen[dir] = true
		v.stage.AddKept(Item{Path: dir, Kind: Absent, Fate: Created})
	}
}

func (v *reversal) prepare(item Item) {
	now, err := os.Lstat(item.Path)
	if IsAbsent(err) {
		v.create(item, true)
		return
	}
	var inside []Item
	if err == nil && now.IsDir() && item.Kind != Folder && item.Kind != Absent {
		inside, err = v.saveInside(item.Path)
	}
	if err == nil {
		err = v.save(item, now)
	}
	if err != nil {
		v.report.fail(item.Path, notReplaced(err))
		return
	}
	v.replaced = append(append(v.replaced, inside...), item)
}

func (v *reversal) save(item Item, now fs.FileInfo) error {
	fate := Replaced
	if item.Kind == Absent {
		fate = Deleted
	} else if now.Size() == item.Ref.Size && !hasMode(now, item) {
		fate = Rewritten // perhaps only its mode changes, and it keeps its name
	}
	// A rewind takes away only what its turn made. What a restore replaces may be anyone's, and the next pruning would drop it.
	if v.stage.entry.Kind == Restore && now.Size() > v.stage.store.sizeLimit() {
		return errTooLargeToKeep
	}
	old, ok, err := v.stage.capture(item.Path, fate)
	if fate == Rewritten && errors.Is(err, fs.ErrPermission) && !errors.Is(err, ErrUnwritable) {
		old, ok, err = v.stage.capture(item.Path, Replaced) // what cannot be read is not found to be the same, and is replaced
	}
	if ok {
		old.After = stampOf(item)
		v.stage.AddKept(old)
		v.seen[item.Path] = true
	}
	return err
}

// saveInside saves the contents of a folder that must make way for a file, and returns the items that remove them.
func (v *reversal) saveInside(dir string) (removals []Item, err error) {
	err = filepath.WalkDir(dir, func(path string, found fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		info, err := found.Info()
		if err != nil {
			return err
		}
		removals = append(removals, Item{Path: path, Kind: Absent})
		return v.save(removals[len(removals)-1], info)
	})
	return removals, err
}
