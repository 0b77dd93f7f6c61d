package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/store"
	"rmguard/hook/undo"
	"rmguard/shells/paths"
)

// At chooses among saved versions. The zero At is the newest that differs from the disk.
type At struct {
	ID   string // as they were before this entry or turn
	Time time.Time
}

// ErrNothingSaved matches the error of a search that finds no version.
var ErrNothingSaved = errors.New("nothing is saved")

// Snapshot is a saved state of some paths. Nothing is pruned until it is closed.
type Snapshot struct {
	ID      string    // of the newest entry that it draws on
	Time    time.Time // of that entry
	Unsaved []string  // what those entries have no copy of

	reader    *store.Reader
	items     []store.Item
	top       string // the file or folder that was asked for, as the items spell it
	workspace string
}

// Find returns a saved state of the query's path or project. An id needs neither.
func (a Archive) Find(m paths.Machine, query Query, at At) (*Snapshot, error) {
	r, err := a.kept.Read()
	if err != nil {
		return nil, err
	}
	versions, top, err := find(m, r, query, at)
	if err != nil {
		r.Close()
		return nil, err
	}
	s := &Snapshot{reader: r}
	var sources []*store.Entry
	for _, v := range versions {
		s.items = append(s.items, v.Item)
		if !slices.Contains(sources, v.entry) {
			sources = append(sources, v.entry)
		}
	}
	for _, entry := range sources {
		if entry.Time.After(s.Time) {
			s.ID, s.Time, s.workspace = entry.ID, entry.Time, entry.Workspace
		}
		for _, loss := range entry.Unsaved {
			s.Unsaved = append(s.Unsaved, loss.Path)
		}
	}
	if top != "" {
		// On a volume that ignores case, the user's spelling need not be the saved one.
		for s.top = s.items[0].Path; !m.OS().Within(top, filepath.ToSlash(s.top)); {
			s.top = filepath.Dir(s.top)
		}
	}
	return s, nil
}

func find(m paths.Machine, r *store.Reader, query Query, at At) (versions []version, top string, err error) {
	all, err := r.Entries()
	if err != nil {
		return nil, "", err
	}
	if at.ID != "" {
		query.Project = ""
	}
	entries, top := query.selected(m, all)
	switch {
	case at.ID != "":
		versions, err = before(withID(all, at.ID), entries, at.ID, query.Path)
	case !at.Time.IsZero():
		versions = asOf(entries, at.Time)
	default:
		versions = latest(r, entries)
	}
	if err == nil && len(versions) == 0 {
		err = nothingSaved(query.Path, at.ID, entries)
	}
	return versions, top, err
}

// before returns the state before the entry or turn whose own entries are given.
func before(own, entries []store.Entry, id, path string) ([]version, error) {
	if len(own) == 0 {
		return nil, fmt.Errorf("%w %q", store.ErrNoEntry, id)
	}
	if own[0].Problem != nil {
		return nil, fmt.Errorf("%s: %w", id, own[0].Problem)
	}
	versions := pick(withID(entries, id), earliest)
	if path == "" || !strings.EqualFold(own[0].Turn, id) {
		return versions, nil
	}
	// What the turn left alone is in whichever entry changed it next.
	if len(versions) == 0 || isGone(path) {
		began := own[len(own)-1].Time
		return pick(slices.DeleteFunc(slices.Clone(entries), func(e store.Entry) bool { return e.Time.Before(began) }), earliest), nil
	}
	return versions, nil
}

func nothingSaved(path, id string, entries []store.Entry) error {
	what := "of " + cmp.Or(path, "this project")
	if id != "" {
		return fmt.Errorf("%w %s in %s", ErrNothingSaved, what, id)
	}
	for _, entry := range entries {
		if len(entry.Unsaved) > 0 && entry.Unsaved[0].Why != "" {
			return fmt.Errorf("%w %s: %s", ErrNothingSaved, what, entry.Unsaved[0].Why)
		}
	}
	return fmt.Errorf("%w %s", ErrNothingSaved, what)
}

// Close lets pruning go on.
func (s *Snapshot) Close() { s.reader.Close() }

// File is a saved path that differs from the disk.
type File struct {
	Path    string
	Existed bool        // false if nothing was there
	Mode    fs.FileMode // with its type; a junction is a symbolic link
	Size    int64
	Target  string // of a link

	item store.Item
}

func typeOf(item store.Item) fs.FileMode {
	switch item.Kind {
	case store.Folder:
		return fs.ModeDir
	case store.Symlink, store.Junction:
		return fs.ModeSymlink
	case store.Pipe:
		return fs.ModeNamedPipe
	}
	return 0
}

// Differences returns the paths that are not on the disk as they were saved, in order.
func (s *Snapshot) Differences() (files []File) {
	for _, item := range s.items {
		if s.reader.Differs(item) || item.Kind != store.Absent && store.Obstacle(item.Path) != "" {
			files = append(files, File{item.Path, item.Kind != store.Absent, item.Mode | typeOf(item), item.Ref.Size, item.Target, item})
		}
	}
	return files
}

// Open returns a file's saved content. Reading it fails if the copy is damaged.
func (s *Snapshot) Open(file File) (io.ReadCloser, error) { return s.reader.OpenItem(file.item) }

// ForRestore leaves out what did not exist, since a restore removes nothing, and reports whether anything is left. If to is
// not empty, it moves the rest into that folder.
func (s *Snapshot) ForRestore(to string) bool {
	s.items = store.Existing(s.items)
	if tops := []string{s.top}; to != "" {
		if s.top == "" {
			tops = store.Tops(s.items)
		}
		s.items = store.Relocate(s.items, tops, to)
	}
	return len(s.items) > 0
}

// Restore writes the snapshot back, but for the paths in leave. It first saves what it replaces, and returns the id of
// that entry. command and cwd are for the history. progress may be nil.
func (s *Snapshot) Restore(leave []string, command, cwd string, progress func(undo.Progress)) (report undo.Report, id string) {
	meta := store.Meta{Kind: store.Restore, Command: command, Cwd: cwd, Workspace: s.workspace}
	done := s.reader.Revert(store.Without(s.items, leave), meta, func(done store.Progress) {
		if progress != nil {
			progress(undo.Progress(done))
		}
	})
	report = undo.Report{Files: done.Files, Folders: done.Folders, Unverified: done.Unverified}
	report.Kept, report.Changed, report.Failed = done.Kept, done.Changed, done.Failed
	return report, done.ID
}
