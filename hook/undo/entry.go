package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// State says what has become of an entry's files. The hook saves before the command runs, and never learns whether it
// did, so the state is read from the disk.
type State string

// The states.
const (
	Deleted    State = "deleted"    // some of it is missing
	Replaced   State = "replaced"   // nothing is missing, but some files were made again and differ
	Present    State = "present"    // it is all there: the command has not run, or removed none of it
	Restored   State = "restored"   // undo brought all of it back
	Unreadable State = "unreadable" // the entry is damaged, or in a newer format
)

// The empty files by which an entry remembers a restore.
const (
	restoredMark = "restored"
	offeredMark  = "offered" // new files stood in the way of some saved ones
)

// Entry is one saved delete.
type Entry struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	State   State     `json:"state"`
	Command string    `json:"command"`
	Cwd     string    `json:"cwd"`
	Paths   []string  `json:"paths"`
	Unsaved []string  `json:"unsaved"`
	Files   int       `json:"files"`
	Bytes   int64     `json:"bytes"`
	Problem string    `json:"problem,omitempty"` // why the entry is unreadable

	dir   string
	items []item // each folder comes before its contents
}

// List returns the entries, newest first.
func (s Store) List() ([]Entry, error) {
	slots, err := s.slots()
	entries := []Entry{}
	for _, found := range slots {
		if !found.part {
			entry := s.load(found)
			entry.items = nil
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Find returns an entry to restore.
func (s Store) Find(id string) (Entry, error) {
	found, err := s.find(id)
	if err != nil {
		return Entry{}, err
	}
	entry := s.load(found)
	return entry, entry.failure()
}

// ErrNothingToUndo means that no saved delete has happened and is still to be undone.
var ErrNothingToUndo = errors.New("nothing to undo")

// Latest returns the newest delete that really happened and is not undone. A restore in place gets past one whose files
// were all made again, once it has been tried; a restore elsewhere does not need to.
func (s Store) Latest(inPlace bool) (Entry, error) {
	slots, err := s.slots()
	if err != nil {
		return Entry{}, err
	}
	for _, found := range slots {
		if found.part {
			continue
		}
		entry := s.load(found)
		passed := inPlace && entry.State == Replaced && entry.marked(offeredMark)
		if entry.State != Present && entry.State != Restored && !passed {
			return entry, entry.failure()
		}
	}
	return Entry{}, ErrNothingToUndo
}

func (e Entry) failure() error {
	if e.State == Unreadable {
		return fmt.Errorf("%s: %s", e.ID, e.Problem)
	}
	return nil
}

func (s Store) load(found slot) Entry {
	entry := Entry{ID: found.id, Time: time.Unix(0, found.nanos), Paths: []string{}, Unsaved: []string{}, dir: s.path(found)}
	var contents manifest
	text, err := os.ReadFile(filepath.Join(entry.dir, manifestName))
	if err == nil {
		contents, err = decodeManifest(text)
	}
	if err != nil {
		entry.State, entry.Problem = Unreadable, err.Error()
		return entry
	}
	entry.Command, entry.Cwd, entry.items = contents.command, contents.cwd, contents.items
	entry.Unsaved = append(entry.Unsaved, contents.unsaved...)
	slices.SortFunc(entry.items, func(a, b item) int { return cmp.Compare(a.path, b.path) })
	folders := map[string]bool{}
	for _, saved := range entry.items {
		if !folders[filepath.Dir(saved.path)] {
			entry.Paths = append(entry.Paths, saved.path)
		}
		if saved.kind == folder {
			folders[saved.path] = true
		} else {
			entry.Files++
			entry.Bytes += saved.size
		}
	}
	entry.State = entry.readState()
	return entry
}

func (e Entry) marked(mark string) bool {
	_, err := os.Lstat(filepath.Join(e.dir, mark))
	return err == nil
}

func (e Entry) readState() State {
	if e.marked(restoredMark) {
		return Restored
	}
	state, offered := Present, e.marked(offeredMark)
	for _, saved := range e.items {
		now, err := os.Lstat(saved.path)
		switch {
		case errors.Is(err, fs.ErrNotExist) && (!offered || !e.blocked(saved.path)):
			return Deleted
		case err == nil && !saved.matches(saved.path, now) && e.remade(saved, now):
			state = Replaced
		}
	}
	return state
}

// blocked reports whether something that is no folder now stands where a saved folder above path was.
func (e Entry) blocked(path string) bool {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if _, saved := slices.BinarySearchFunc(e.items, dir, func(i item, path string) int { return cmp.Compare(i.path, path) }); !saved {
			break
		}
		if now, err := os.Lstat(dir); err == nil && !now.IsDir() {
			return true
		}
	}
	return false
}

// clockTick is how far a file's times may lag behind the clock.
const clockTick = 20 * time.Millisecond

// remade tells a file that was deleted and made again from one that was only edited.
func (e Entry) remade(saved item, now fs.FileInfo) bool {
	if !saved.isFile() || !now.Mode().IsRegular() {
		return true
	}
	born := birthTime(saved.path, now)
	return born > saved.modified && born > e.Time.Add(-clockTick).UnixNano()
}

// matches reports whether what is at path now looks like the saved item.
func (i item) matches(path string, now fs.FileInfo) bool {
	switch i.kind {
	case folder:
		return now.IsDir()
	case symlink, junction:
		target, err := os.Readlink(path)
		return err == nil && target == i.target
	case pipe:
		return now.Mode()&fs.ModeNamedPipe != 0
	}
	return !now.IsDir() && now.Size() == i.size && now.ModTime().UnixNano() == i.modified
}

// relocate returns where each path goes in a restore to dir: what the paths have in common is left off.
func (e Entry) relocate(dir string) func(path string) string {
	common := filepath.Dir(e.Paths[0])
	for _, path := range e.Paths {
		for common != "" && !strings.HasPrefix(path, withSeparator(common)) {
			if parent := filepath.Dir(common); parent != common {
				common = parent
			} else {
				common = "" // on different drives
			}
		}
	}
	return func(path string) string {
		if common == "" {
			volume := filepath.VolumeName(path)
			return filepath.Join(dir, strings.TrimSuffix(volume, ":"), path[len(volume):])
		}
		return filepath.Join(dir, path[len(common):])
	}
}

func withSeparator(dir string) string {
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
}
