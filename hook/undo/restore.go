package undo

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"rmguard/hook/store"
)

// Progress is how far a restore has come.
type Progress struct {
	Files int
	Bytes int64
}

// Report is the outcome of a restore.
type Report struct {
	Files, Folders int      // how many were brought back
	Kept           []string // something else is there now, and was left alone
	Changed        []string // brought back, but written to between the save and the delete
	Failed         []error
	Unverified     int // of the files, those that had no checksum, and were checked by size and time
}

// placed returns the items to write, at their destinations.
func (e Entry) placed(to string) []store.Item {
	if to != "" {
		return store.Relocate(e.saved.Items, e.Paths, to)
	}
	if !deletes(e.saved) {
		return e.saved.Items
	}
	// What the call only edited, or spared, is not in the way of anything.
	return slices.DeleteFunc(slices.Clone(e.saved.Items), func(item store.Item) bool {
		_, err := os.Lstat(item.Path)
		return item.Fate != store.Deleted && err == nil
	})
}

// Creates returns the paths that Restore would make.
func (e Entry) Creates(to string) (paths []string) {
	for _, item := range e.placed(to) {
		if _, err := os.Lstat(item.Path); err != nil {
			paths = append(paths, item.Path)
		}
	}
	return paths
}

// Leaving returns the entry, changed so that Restore does not make these paths from Creates.
func (e Entry) Leaving(paths []string) Entry {
	e.leave = paths
	return e
}

// Restore brings back whatever is missing of an entry from Find or Latest: in place, or under the folder to if that is
// not empty. It never replaces anything, and the entry stays in the store. progress may be nil.
func (e Entry) Restore(to string, progress func(Progress)) (Report, error) {
	if len(e.saved.Items) == 0 {
		return Report{}, fmt.Errorf("%s holds no files", e.ID)
	}
	r, err := e.kept.Read()
	if err != nil {
		return Report{}, err
	}
	defer r.Close()
	if _, err := r.Find(e.ID); errors.Is(err, store.ErrNoEntry) {
		return Report{}, fmt.Errorf("%s has just been pruned or erased", e.ID)
	}
	var options store.WriteOptions
	if progress != nil {
		options.Progress = func(done store.Progress) { progress(Progress(done)) }
	}
	// The marks only steer Latest, so a store that cannot take them must not fail the restore.
	if to == "" {
		_ = e.saved.Mark(startedMark)
		defer e.saved.Unmark(startedMark) //nolint:errcheck // as above
	}
	done := r.WriteBack(store.Without(e.placed(to), e.leave), options)
	report := Report{done.Files, done.Folders, done.Kept, done.Changed, done.Failed, done.Unverified}
	if mark := e.markFor(report); mark != "" && to == "" {
		_ = e.saved.Mark(mark)
	}
	return report, nil
}

func (e Entry) markFor(report Report) string {
	mayWorkNextTime := func(err error) bool { return !isLost(err) }
	switch {
	case len(e.leave) > 0, slices.ContainsFunc(report.Failed, mayWorkNextTime):
		return ""
	case len(report.Failed) > 0:
		return damagedMark
	case report.Files+report.Folders == 0 && e.State != Replaced && e.State != Deleted:
		return ""
	case len(report.Kept) > 0:
		return offeredMark
	}
	return restoredMark
}
