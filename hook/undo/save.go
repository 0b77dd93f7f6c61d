package undo

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Request names what a command is about to delete.
type Request struct {
	Command, Cwd string
	// Paths are absolute and native, most important first. They may be nested, repeated or gone.
	Paths []string
	// Skip says which things inside Paths need no saving. It may be nil.
	Skip func(path string, isDir bool) bool
}

// Saved is the outcome of a save.
type Saved struct {
	ID      string // empty when nothing was kept
	Unsaved []Unsaved
}

// Unsaved is one of a request's paths that is not saved in full. When only some files in it could not be read, the
// rest of it is kept.
type Unsaved struct {
	Path string
	Err  error
}

// saver is one save in progress.
type saver struct {
	store Store
	start time.Time
	skip  func(path string, isDir bool) bool
	slot  slot
	pack  *pack // nil until there is something to keep
	items []item
	held  map[string]bool
	total tally
}

// entryOverhead is about what an entry's folder and two files take on disk beyond their contents.
const entryOverhead = 8 << 10

// Save keeps the request's paths as one entry. It returns an error when the entry as a whole could not be written;
// Unsaved then lists every path that had something to save.
func (s Store) Save(request Request) (Saved, error) {
	run := saver{store: s, start: time.Now(), skip: request.Skip, held: map[string]bool{}}
	nanos := run.start.UnixNano()
	run.slot = slot{nanos: nanos, id: digest(fmt.Append(nil, os.Getpid(), nanos))[:8], part: true}

	var saved Saved
	var kept []string
	contents := manifest{command: request.Command, cwd: request.Cwd}
	tried := map[string]bool{}
	for _, path := range request.Paths {
		if tried[path] {
			continue
		}
		tried[path] = true
		if err := run.saveTree(filepath.Clean(path)); err != nil {
			saved.Unsaved = append(saved.Unsaved, Unsaved{path, err})
			contents.unsaved = append(contents.unsaved, path)
		} else if run.held[filepath.Clean(path)] {
			kept = append(kept, path)
		}
	}
	if run.pack == nil {
		return saved, nil
	}
	contents.items = run.items
	made, err := run.commit(contents)
	if made == (slot{}) {
		_ = s.remove(run.slot) // pruning tries again
	}
	if err != nil {
		for _, path := range kept {
			saved.Unsaved = append(saved.Unsaved, Unsaved{path, err})
		}
		return saved, err
	}
	saved.ID = made.id
	return saved, nil
}

func (s *saver) saveTree(path string) error {
	tree := survey{saver: s, total: s.total}
	if err := tree.visit(path, true); err != nil {
		return err
	}
	if len(tree.items) == 0 {
		return tree.unreadable
	}
	if s.pack == nil {
		opened, err := newPack(s.store.path(s.slot), s.checkTime)
		if err != nil {
			return err
		}
		s.pack = opened
	}
	before := s.pack.mark()
	copied := tree.items[:0]
	for _, found := range tree.items {
		err := s.pack.add(&found)
		switch {
		case err == nil:
			copied = append(copied, found)
		case errors.Is(err, fs.ErrPermission), isAbsent(err):
			tree.leaveOut(err)
		default:
			s.pack.rewind(before)
			return err
		}
	}
	for _, found := range copied {
		s.held[found.path] = true
	}
	s.items, s.total = append(s.items, copied...), tree.total
	return tree.unreadable
}

// commit makes the entry visible and prunes the store. It returns the zero slot if there is no entry.
func (s *saver) commit(contents manifest) (slot, error) {
	if err := s.pack.close(); err != nil || len(contents.items) == 0 {
		return slot{}, err
	}
	text := contents.encode()
	staged := s.store.path(s.slot)
	if err := os.WriteFile(filepath.Join(staged, manifestName), text, 0o600); err != nil {
		return slot{}, err
	}
	made := slot{s.slot.nanos, s.slot.id, s.total.bytes + int64(len(text)) + entryOverhead, digest(text), false}
	if err := os.Rename(staged, s.store.path(made)); err != nil {
		return slot{}, err
	}
	s.store.prune(made)
	return made, nil
}

// digest gives 16 hex digits, the best mixed ones first.
func digest(text []byte) string {
	hash := fnv.New64a()
	_, _ = hash.Write(text)
	sum := hash.Sum64()
	return fmt.Sprintf("%08x%08x", uint32(sum^sum>>32), sum>>32)
}
