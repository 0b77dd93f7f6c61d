package undo

import (
	"errors"
	"fmt"
	"time"

	"rmguard/hook/store"
)

// Entry is what one command or file tool was about to delete or overwrite.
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

	kept    store.Store
	saved   store.Entry
	problem error
	leave   []string
}

func isUndoable(saved store.Entry) bool {
	return saved.Kind == store.Call && (len(saved.Items) > 0 || saved.Problem != nil)
}

// List returns the entries, newest first.
func (s Store) List() ([]Entry, error) {
	r, err := s.kept.Read()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	all, err := r.Entries()
	entries := []Entry{}
	for _, saved := range all {
		if isUndoable(saved) {
			entry := s.describe(r, saved, compareWithDisk(saved))
			if entry.State == Deleted && saved.Marked(damagedMark) { // as only a restore could find out
				entry.State, entry.Problem = Unreadable, store.ErrDamaged.Error()
			}
			entry.saved.Items = nil
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Find returns an entry to restore. The id may be any in the store, such as a turn's.
func (s Store) Find(id string) (Entry, error) {
	r, err := s.kept.Read()
	if err != nil {
		return Entry{}, err
	}
	defer r.Close()
	saved, err := r.Find(id)
	if err != nil {
		return Entry{}, err
	}
	entry := s.describe(r, saved, compareWithDisk(saved))
	return entry, entry.failure()
}

// ErrNothingToUndo means that no saved delete has happened and is still to be undone.
var ErrNothingToUndo = errors.New("nothing to undo")

// Latest returns the newest delete that really happened and is not undone. It passes over edits and overwrites. A restore
// in place gets past a delete whose files were all made again, once it has been tried; a restore elsewhere does not
// need to. An unreadable entry comes with an error, until PassOver is called on it.
func (s Store) Latest(inPlace bool) (Entry, error) {
	r, err := s.kept.Read()
	if err != nil {
		return Entry{}, err
	}
	defer r.Close()
	all, err := r.Entries()
	if err != nil {
		return Entry{}, err
	}
	for _, saved := range all {
		if !isUndoable(saved) || saved.Problem == nil && !deletes(saved) {
			continue
		}
		now := compareWithDisk(saved)
		pending := now.deleted || now.remade && (!inPlace || !now.offered) || saved.Problem != nil
		if pending && !now.restored && !saved.Marked(damagedMark) {
			entry := s.describe(r, saved, now)
			return entry, entry.failure()
		}
	}
	return Entry{}, ErrNothingToUndo
}

// PassOver makes Latest go past an entry whose saved copy is lost, and reports whether it is one.
func (e Entry) PassOver() bool { return isLost(e.problem) && e.saved.Mark(damagedMark) == nil }

func isLost(err error) bool {
	return errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrEvicted)
}

func (e Entry) failure() error {
	if e.problem != nil {
		return fmt.Errorf("%s: %w", e.ID, e.problem)
	}
	return nil
}

func (s Store) describe(r *store.Reader, saved store.Entry, now comparison) Entry {
	entry := Entry{ID: saved.ID, Time: saved.Time, State: now.state(), Command: saved.Text(), Cwd: saved.Cwd, kept: s.kept, saved: saved}
	entry.saved.Items = store.Existing(saved.Items)
	entry.Paths, entry.Unsaved = store.Tops(entry.saved.Items), []string{}
	entry.Files, entry.Bytes = store.Measure(entry.saved.Items)
	for _, unsaved := range saved.Unsaved {
		entry.Unsaved = append(entry.Unsaved, unsaved.Path)
	}
	if entry.problem = saved.Problem; entry.problem == nil {
		entry.problem = lostContents(r, saved, now)
	}
	if entry.problem != nil {
		entry.State, entry.Problem = Unreadable, entry.problem.Error()
	}
	return entry
}

// lostContents is an error if the store has none of the files that a restore would be after.
func lostContents(r *store.Reader, saved store.Entry, now comparison) (lost error) {
	wanted := now.missing
	if len(wanted) == 0 {
		wanted = saved.Items
	}
	for _, item := range wanted {
		if item.Ref.Size == 0 {
			continue
		}
		if _, lost = r.Check(item); !isLost(lost) {
			return nil
		}
	}
	return lost
}
