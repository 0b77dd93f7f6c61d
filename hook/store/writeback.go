package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Progress is how far a WriteBack has come, in items that are no folders.
type Progress struct {
	Files int
	Bytes int64
}

// WriteOptions says how items are written back.
type WriteOptions struct {
	Replace  bool // what is in an item's place, and differs from it, goes
	Progress func(Progress)
}

// Report is the outcome of a WriteBack.
type Report struct {
	ID             string // of the entry in which Revert saved what was there
	Files, Folders int    // how many were written
	Removed        int
	Unverified     int      // of the files, those that had no checksum
	Kept           []string // something else is there now, and was left alone
	Changed        []string // written, from a hard link that was written to after the save
	Failed         []error  // each is an *fs.PathError
}

func (r *Report) fail(path string, err error) {
	// Without the name of a draft.
	if inner, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, ErrUnwritable) {
		err = inner.Err
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	}
	r.Failed = append(r.Failed, &fs.PathError{Op: "restore", Path: path, Err: err})
}

type writer struct {
	*Reader
	WriteOptions
	work     *unfinished
	usable   map[string]bool // by folder: whether things may be written in it
	unlocked map[string]bool // by folder: whether it is read-only, and has been opened
	done     Progress
	report   Report
}

// WriteBack makes each item's path hold that item. An Absent item removes what is there, but no folder that has
// something in it. A file gets its name only once it is whole and verified, and nothing is written through a link.
// After an interruption the same call finishes the work.
func (r *Reader) WriteBack(items []Item, options WriteOptions) Report {
	return r.writeBack(r.store.beginWriting(), items, options, Report{})
}

func (r *Reader) writeBack(work *unfinished, items []Item, options WriteOptions, report Report) Report {
	w := writer{Reader: r, WriteOptions: options, work: work, usable: map[string]bool{}, unlocked: map[string]bool{}, report: report}
	for _, item := range slices.SortedStableFunc(slices.Values(items), writingOrder) {
		before := w.done
		if item.Kind == Absent {
			w.remove(item.Path)
			continue
		}
		there := w.isUsable(filepath.Dir(item.Path)) && w.write(item)
		if item.Kind == Folder {
			w.usable[item.Path] = there
			continue
		}
		w.done = Progress{before.Files + 1, before.Bytes + item.Ref.Size}
		w.tell()
	}
	work.finish(&w.report)
	return w.report
}

// writingOrder removes from the bottom up, and then writes from the top down. Links come last, so that Windows can see
// whether their targets are folders.
func writingOrder(a, b Item) int {
	phase := func(i Item) int {
		switch {
		case i.Kind == Absent:
			return 0
		case i.isLink():
			return 2
		}
		return 1
	}
	if a.Kind == Absent && b.Kind == Absent {
		return strings.Compare(b.Path, a.Path)
	}
	return cmp.Or(cmp.Compare(phase(a), phase(b)), strings.Compare(a.Path, b.Path))
}

// isUsable reports whether a folder and all above it are real folders, and makes those that are missing.
func (w *writer) isUsable(dir string) bool {
	usable, known := w.usable[dir]
	if known {
		return usable
	}
	if parent := filepath.Dir(dir); parent == dir {
		usable = true
	} else if w.isUsable(parent) {
		info, err := os.Lstat(dir)
		if IsAbsent(err) {
			w.unlock(parent)
			err = os.Mkdir(dir, 0o777)
		} else if err == nil && !info.IsDir() {
			w.report.Kept = append(w.report.Kept, dir)
			w.usable[dir] = false
			return false
		}
		usable = w.succeeded(dir, err)
	}
	w.usable[dir] = usable
	return usable
}

// unlock makes a read-only folder writable until the end, where the work is to replace.
func (w *writer) unlock(dir string) {
	if _, known := w.unlocked[dir]; known || !w.Replace {
		return
	}
	w.unlocked[dir] = false
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o200 == 0 {
		folder, _, _ := Describe(dir, info)
		w.unlocked[dir] = w.work.openFolder(folder) == nil
	}
}

func (w *writer) remove(path string) {
	info, err := os.Lstat(path)
	if IsAbsent(err) || !w.Replace || Obstacle(path) != "" {
		return
	}
	if w.unlock(filepath.Dir(path)); err == nil {
		err = os.Remove(path)
	}
	if err != nil && info != nil && info.IsDir() && errors.Is(err, fs.ErrExist) {
		w.report.Kept = append(w.report.Kept, path)
	} else if w.succeeded(path, err) {
		w.report.Removed++
	}
}

// write reports whether the item is there afterwards.
func (w *writer) write(item Item) bool {
	now, err := os.Lstat(item.Path)
	taken := err == nil
	switch {
	case taken && w.Same(item, item.Path):
		if w.Replace && (!hasMode(now, item) || w.unlocked[item.Path]) {
			return w.changeMode(item)
		}
		return true
	case taken && !w.Replace:
		w.report.Kept = append(w.report.Kept, item.Path)
		return false
	}
	if w.unlock(filepath.Dir(item.Path)); item.Kind == Folder {
		return w.makeFolder(item, taken)
	}
	draft := w.work.draftBeside(item.Path)
	if err = w.draft(item, draft); err == nil {
		err = moveIntoPlace(draft, item, now)
	}
	if !w.succeeded(item.Path, err) {
		_ = os.Remove(draft)
		return false
	}
	w.report.Files++
	if !item.Ref.Checksummed() {
		w.report.Unverified++
		if changed, _ := w.Check(item); changed {
			w.report.Changed = append(w.report.Changed, item.Path)
		}
	}
	return true
}

func hasMode(now fs.FileInfo, item Item) bool {
	return item.isLink() || now.Mode()&keptModeBits == item.Mode&keptModeBits
}

func (w *writer) changeMode(item Item) bool {
	if item.Kind == Folder {
		w.report.Folders++
		return w.succeeded(item.Path, w.work.openFolder(item))
	}
	w.report.Files++
	return w.succeeded(item.Path, setAttributes(item.Path, item))
}

func (w *writer) makeFolder(item Item, taken bool) bool {
	if taken && !w.succeeded(item.Path, os.Remove(item.Path)) || !w.succeeded(item.Path, w.work.makeFolder(item)) {
		return false
	}
	w.report.Folders++
	return true
}

// Write counts written bytes, so that one large file shows progress too.
func (w *writer) Write(chunk []byte) (int, error) {
	w.done.Bytes += int64(len(chunk))
	w.tell()
	return len(chunk), nil
}

func (w *writer) tell() {
	if w.Progress != nil {
		w.Progress(w.done)
	}
}

func (w *writer) succeeded(path string, err error) bool {
	if err != nil {
		w.report.fail(path, err)
	}
	return err == nil
}
