package undo

import (
	"errors"
	"fmt"
	"hash/adler32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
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
}

type restorer struct {
	entry    Entry
	pack     *os.File
	done     Progress
	progress func(Progress)
	report   Report
}

// Restore brings back whatever is missing of an entry from Find or Latest: in place, or under the folder to if that is
// not empty. It never replaces anything, and the entry stays in the store. progress may be nil.
func (e Entry) Restore(to string, progress func(Progress)) (Report, error) {
	if len(e.items) == 0 {
		return Report{}, errDamaged
	}
	pack, err := os.Open(filepath.Join(e.dir, packName))
	if err != nil {
		return Report{}, err
	}
	defer pack.Close()
	r := restorer{entry: e, pack: pack, progress: progress}
	items := slices.Clone(e.items)
	if to != "" {
		relocate := e.relocate(to)
		for i := range items {
			items[i].path = relocate(items[i].path)
		}
	}
	r.restoreAll(items)

	happened := r.report.Files+r.report.Folders > 0 || e.State == Replaced || e.State == Deleted
	if to != "" || len(r.report.Failed) > 0 || !happened {
		return r.report, nil
	}
	mark := restoredMark
	if len(r.report.Kept) > 0 {
		mark = offeredMark
	}
	return r.report, os.WriteFile(filepath.Join(e.dir, mark), nil, 0o600)
}

func (r *restorer) restoreAll(items []item) {
	// Links come last: nothing is then written through one, and Windows can see whether its target is a folder.
	slices.SortStableFunc(items, func(a, b item) int { return min(len(a.target), 1) - min(len(b.target), 1) })
	usable := map[string]bool{} // by folder; false where a saved one could not be brought back
	var madeFolders []item
	for _, saved := range items {
		before, parent := r.done, filepath.Dir(saved.path)
		if _, known := usable[parent]; !known {
			usable[parent] = r.succeeded(parent, os.MkdirAll(parent, 0o777))
		}
		made, there := false, false
		if usable[parent] {
			made, there = r.restore(saved)
		}
		if saved.kind != folder {
			r.done = Progress{before.Files + 1, before.Bytes + saved.size}
			r.tell()
			continue
		}
		usable[saved.path] = there
		if made {
			madeFolders = append(madeFolders, saved)
		}
	}
	// A folder may be read-only, and filling it changes its time.
	for _, saved := range slices.Backward(madeFolders) {
		r.succeeded(saved.path, setAttributes(saved.path, saved))
	}
}

// restore makes one item unless its name is taken, and reports whether the item is there now.
func (r *restorer) restore(saved item) (made, there bool) {
	if now, err := os.Lstat(saved.path); err == nil {
		if there = saved.matches(saved.path, now); !there {
			r.report.Kept = append(r.report.Kept, saved.path)
		}
		return false, there
	}
	if !r.succeeded(saved.path, r.create(saved)) {
		return false, false
	}
	if saved.kind == folder {
		r.report.Folders++
	} else {
		r.report.Files++
	}
	return true, true
}

func (r *restorer) succeeded(path string, err error) bool {
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // without the name of a temporary file
		}
		r.report.Failed = append(r.report.Failed, fmt.Errorf("%s: %w", path, err))
	}
	return err == nil
}

func (r *restorer) create(saved item) (err error) {
	switch saved.kind {
	case folder:
		return os.Mkdir(saved.path, 0o700)
	case packed, separate:
		return r.createFile(saved)
	case symlink:
		err = os.Symlink(saved.target, saved.path)
	default:
		err = createSpecial(saved)
	}
	if err != nil {
		return err
	}
	return setAttributes(saved.path, saved)
}

// createFile writes under another name first, so that an interrupted restore leaves no short file to block the next.
func (r *restorer) createFile(saved item) error {
	var contents io.Reader = io.NewSectionReader(r.pack, saved.place, saved.size)
	if saved.kind == separate {
		kept := separatePath(r.entry.dir, saved.place)
		if now, err := os.Lstat(kept); err == nil && !saved.matches(kept, now) {
			r.report.Changed = append(r.report.Changed, saved.path)
		}
		source, err := os.Open(kept)
		if errors.Is(err, fs.ErrPermission) {
			return os.Link(kept, saved.path)
		}
		if err != nil {
			return err
		}
		defer source.Close()
		contents = source
	}

	draft, err := os.CreateTemp(filepath.Dir(saved.path), ".rmguard-undo-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	sum := adler32.New()
	size, err := io.Copy(io.MultiWriter(draft, sum, r), contents)
	if closeErr := draft.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	if saved.kind == packed && (size != saved.size || uint64(sum.Sum32()) != saved.check) {
		return errDamaged
	}
	if err := setAttributes(draft.Name(), saved); err != nil {
		return err
	}
	return moveIfFree(draft.Name(), saved.path)
}

// Write counts restored bytes, so that one large file shows progress too.
func (r *restorer) Write(chunk []byte) (int, error) {
	r.done.Bytes += int64(len(chunk))
	r.tell()
	return len(chunk), nil
}

func (r *restorer) tell() {
	if r.progress != nil {
		r.progress(r.done)
	}
}

func setAttributes(path string, saved item) error {
	mode := saved.mode
	if !setOwner(path, saved.owner) {
		mode &^= fs.ModeSetuid | fs.ModeSetgid // they would lend another user's rights
	}
	if saved.target != "" {
		return setLinkTime(path, saved.modified)
	}
	if err := os.Chtimes(path, time.Time{}, time.Unix(0, saved.modified)); err != nil {
		return err
	}
	// FAT and some network volumes have no modes, and the contents matter more.
	if err := os.Chmod(path, mode); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
