package store

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// purgeWait is how long erasing waits for those who are using the store.
const purgeWait = 30 * time.Second

func (s Store) lockToErase() (*index, error) {
	locked, err := s.lockIndex(true, time.Now().Add(purgeWait))
	if errors.Is(err, ErrTooSlow) {
		return nil, errors.New("another rmguard is using the undo store; try again when it has finished")
	}
	return locked, err
}

// Erase drops the entries with an id, and at once all contents that nothing else holds.
func (s Store) Erase(id string) error {
	locked, err := s.lockToErase()
	if err != nil {
		return err
	}
	defer locked.Close()
	l, err := s.readLedger(time.Time{})
	if err != nil {
		return err
	}
	err = fmt.Errorf("%w %q", ErrNoEntry, id)
	for _, h := range l.holders {
		if !h.isPin && strings.EqualFold(h.entry.ID, id) {
			if err = h.entry.remove(); err != nil {
				return err
			}
			l.drop(h)
		}
	}
	if err == nil {
		_, err = l.sweep(locked, true, time.Time{})
	}
	return err
}

// Purge erases everything, and returns the number of entries and the size of the store.
func (s Store) Purge() (entries int, bytes int64, err error) {
	if _, err := os.Lstat(s.dir); IsAbsent(err) {
		return 0, 0, nil
	}
	locked, err := s.lockToErase()
	if err != nil {
		return 0, 0, err
	}
	defer locked.Close()
	if l, err := s.readLedger(time.Time{}); err == nil {
		bytes = l.total
		// Holders go before their contents, so that an interrupted purge leaves nothing that looks whole.
		for _, h := range l.holders {
			if l.drop(h); h.gone && !h.isPin {
				entries++
			}
		}
	}
	names, err := s.names("")
	for _, name := range names {
		if name != indexName { // others may be waiting for its lock
			err = errors.Join(err, os.RemoveAll(s.path(name)))
		}
	}
	return entries, bytes, errors.Join(err, locked.Truncate(0))
}
