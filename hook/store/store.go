// Package store keeps bytes by their hash. It knows nothing of paths or turns.
//
// A content is one record, or a list of chunks that are records. Each record is compressed, against an earlier version
// where that pays, and sealed. Records are appended to packs, which are synced before the index names them. So whatever
// is found is on the disk, and a killed process leaves at most some bytes that nothing names.
package store

import (
	"crypto/cipher"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/store/catalog"
)

// Ref names a content.
type Ref = catalog.Ref

// ErrGone means that the store no longer has a content.
var ErrGone = errors.New("the saved copy was dropped to make room")

const mebibyte = 1 << 20

// Store is an open store. Nothing is collected until it is closed. It may be used from several goroutines at once.
type Store struct {
	Layout catalog.Layout
	Limits config.Limits

	unlock func()
	cipher func() (cipher.AEAD, error)
	// deltasMade counts the tries at a delta, which cost too much for every file of a bulk change.
	deltasMade atomic.Int64
	bases      baseCache
	// checked makes sure once that a content is not missing merely from a damaged index.
	checked sync.Once

	mutex   sync.RWMutex
	catalog *catalog.Catalog
	batch   batch
}

// Open waits until the deadline for others to let go. A store that cannot be written can still be read.
func Open(layout catalog.Layout, limits config.Limits, sharing catalog.Sharing, deadline time.Time) (*Store, error) {
	unlock, err := layout.Lock(catalog.UseLock, sharing, deadline)
	isReadOnly := errors.Is(err, catalog.ErrUnwritable) && sharing == catalog.Shared
	if err != nil && !isReadOnly {
		return nil, err
	}
	s := &Store{Layout: layout, Limits: limits, unlock: unlock, catalog: catalog.Open(layout)}
	s.cipher = sync.OnceValues(s.loadCipher)
	s.batch.failure = err
	if err == nil && s.packBytes() != s.catalog.Bytes {
		s.batch.failure = s.appending(func() error { return nil })
	}
	return s, nil
}

// Close drops whatever has not been flushed.
func (s *Store) Close() {
	s.catalog.Close()
	if s.unlock != nil {
		s.unlock()
		s.unlock = nil
	}
}

// Epoch changes whenever a content may have left the store.
func (s *Store) Epoch() uint64 {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.catalog.Epoch
}

// Refresh takes in what other processes have stored.
func (s *Store) Refresh() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.catalog.Refresh()
}

// MapPacks is the catalog's.
func (s *Store) MapPacks(isOn bool) { s.catalog.MapPacks(isOn) }

// Size is about what the contents take on the disk.
func (s *Store) Size() int64 {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	size := s.catalog.Bytes
	for _, bytes := range s.unreadFiles() {
		size += bytes
	}
	return size
}

// Capacity is the size that the config allows.
func (s *Store) Capacity() int64 { return int64(s.Limits.UndoKeepMiB) * mebibyte }

// UseReserve lets the store write into the disk's reserve, until stop is called.
func (s *Store) UseReserve() (stop func()) {
	reserve := s.Limits.UndoReserveMiB
	s.Limits.UndoReserveMiB = 0
	return func() { s.Limits.UndoReserveMiB = reserve }
}

// Room is the space on the store's volume.
func (s *Store) Room() catalog.Room { return s.Layout.Room(s.Limits.UndoReserveMiB) }

// Has reports whether the store lists a content. It reads none of it.
func (s *Store) Has(ref Ref) bool {
	if ref.Unread {
		_, err := s.CheckUnread(ref)
		return err == nil
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if _, isPending := s.batch.offsets[ref.ID]; isPending || ref.Size == 0 {
		return true
	}
	_, found := s.catalog.Find(ref.ID)
	return found
}
