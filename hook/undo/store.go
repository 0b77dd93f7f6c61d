// Package undo saves what a command is about to delete, and brings it back.
//
// The store holds one folder for each command. The folder is filled under a name that ends in ".part" and then renamed,
// so that it is whole or not there, and nothing needs a lock. It holds a manifest, the small files' contents one after
// another in a single file, and a clone or hard link of each large file.
package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rmguard/hook/config"
)

const (
	partSuffix   = ".part"
	manifestName = "manifest"
	packName     = "data"
	mebibyte     = 1 << 20
)

// Store is the folder of saved deletes.
type Store struct {
	dir    string
	limits config.Limits
}

// Open returns the store in rmguard's folder. It does not touch the disk.
func Open(rmguardDir string, limits config.Limits) Store {
	return Store{filepath.Join(rmguardDir, "undo"), limits}
}

// slot is the name of an entry's folder. It says all that pruning needs, so that pruning opens no entry.
type slot struct {
	nanos  int64
	id     string
	bytes  int64
	digest string // equal for two saves of the same things by the same command
	part   bool
}

func (s slot) name() string {
	name := fmt.Sprintf("%019d-%s-%d-%s", s.nanos, s.id, s.bytes, s.digest)
	if s.part {
		return name + partSuffix
	}
	return name
}

func parseSlot(name string) (slot, bool) {
	name, part := strings.CutSuffix(name, partSuffix)
	fields := strings.Split(name, "-")
	if len(fields) != 4 {
		return slot{}, false
	}
	nanos, timeErr := strconv.ParseInt(fields[0], 10, 64)
	bytes, sizeErr := strconv.ParseInt(fields[2], 10, 64)
	return slot{nanos, fields[1], bytes, fields[3], part}, timeErr == nil && sizeErr == nil
}

func (s Store) path(entry slot) string { return filepath.Join(s.dir, entry.name()) }

// slots lists the store, newest first.
func (s Store) slots() ([]slot, error) {
	children, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	slots := make([]slot, 0, len(children))
	for _, child := range slices.Backward(children) {
		if entry, ok := parseSlot(child.Name()); ok {
			slots = append(slots, entry)
		}
	}
	return slots, nil
}

func (s Store) find(id string) (slot, error) {
	slots, err := s.slots()
	if err != nil {
		return slot{}, err
	}
	for _, entry := range slots {
		if !entry.part && strings.EqualFold(entry.id, id) {
			return entry, nil
		}
	}
	return slot{}, fmt.Errorf("no saved delete has the id %q", id)
}

// remove renames an entry before emptying it, so that an interrupted removal leaves nothing that looks whole.
func (s Store) remove(entry slot) error {
	doomed := entry
	doomed.part = true
	if !entry.part {
		if err := os.Rename(s.path(entry), s.path(doomed)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.RemoveAll(s.path(doomed))
}

// Discard drops an entry. The empty id, of a save that kept nothing, is ignored.
func (s Store) Discard(id string) error {
	if id == "" {
		return nil
	}
	entry, err := s.find(id)
	if err != nil {
		return err
	}
	return s.remove(entry)
}

// Purge drops every entry, and returns their number and size.
func (s Store) Purge() (entries int, bytes int64, err error) {
	slots, err := s.slots()
	for _, entry := range slots {
		if failure := s.remove(entry); failure != nil {
			err = errors.Join(err, failure)
		} else if !entry.part {
			entries++
			bytes += entry.bytes
		}
	}
	return entries, bytes, err
}

const (
	pruneTime      = 50 * time.Millisecond // what one save leaves undone, the next ones finish
	abandonedAfter = 10 * time.Minute
)

// prune drops what is too old or over the store's size, what crashed saves left, and earlier copies of the entry just
// made, which come from an agent that runs the hook twice. A failure here must not fail the save.
func (s Store) prune(made slot) {
	slots, _ := s.slots()
	var doomed []slot
	total := made.bytes
	for _, entry := range slots {
		age := time.Duration(made.nanos - entry.nanos)
		switch {
		case entry == made:
		case entry.part:
			if age > abandonedAfter+s.saveTime() {
				doomed = append(doomed, entry)
			}
		case entry.digest == made.digest && age > 0, age.Hours() > 24*float64(s.limits.UndoKeepDays):
			doomed = append(doomed, entry)
		default:
			if total += entry.bytes; total > int64(s.limits.UndoKeepMiB)*mebibyte {
				doomed = append(doomed, entry)
			}
		}
	}
	start := time.Now()
	for _, entry := range slices.Backward(doomed) {
		if s.remove(entry) == nil && time.Since(start) > pruneTime {
			return
		}
	}
}

func (s Store) saveTime() time.Duration { return time.Duration(s.limits.UndoSaveMS) * time.Millisecond }
