package store

import (
	"errors"
	"os"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
)

// fullBatch bounds the memory of a save, and what a killed one has to do again.
const fullBatch = 8 * mebibyte

// batch is the records that are not on the disk yet.
type batch struct {
	records []byte
	entries []catalog.Entry
	offsets map[catalog.ID]int
	// begunAt is the size of the packs that its records were not found in.
	begunAt int64
	// failure stays, since callers hold the names of the records that were lost with it.
	failure error
}

func (s *Store) add(label catalog.Label, record []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	b := &s.batch
	if _, isPending := b.offsets[label.ID]; isPending || b.failure != nil {
		return b.failure
	}
	if len(b.records) == 0 {
		b.begunAt = s.catalog.Bytes
	}
	b.add(label, record)
	if len(b.records) < fullBatch {
		return nil
	}
	return s.flush()
}

func (b *batch) add(label catalog.Label, record []byte) {
	if b.offsets == nil {
		b.offsets = map[catalog.ID]int{}
	}
	if len(b.records) > fullBatch/16 { // a large save goes to its full size at once, and not by copying
		b.records = slices.Grow(b.records, max(fullBatch+2*maxChunk-len(b.records), 0))
	}
	b.offsets[label.ID] = len(b.records)
	b.entries = append(b.entries, catalog.Entry{ID: label.ID, Form: label.Form, Length: uint32(len(record))})
	b.records = append(b.records, record...)
}

// drop takes out what another process has stored meanwhile. So the first form of a record stands, and no two can come to
// be deltas of each other.
func (b *batch) drop(isHeld func(catalog.ID) bool) {
	rest, entries := b.records, b.entries
	b.records, b.entries = b.records[:0], b.entries[:0]
	for _, entry := range entries {
		if !isHeld(entry.ID) {
			b.records = append(b.records, rest[:entry.Length]...)
			b.entries = append(b.entries, entry)
		}
		rest = rest[entry.Length:]
	}
}

func (b *batch) reset() {
	b.records, b.entries = b.records[:0], b.entries[:0]
	clear(b.offsets)
}

// Flush puts all that was stored on the disk, with one sync, and with none if nothing was new.
func (s *Store) Flush() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.flush()
}

func (s *Store) flush() error {
	b := &s.batch
	if len(b.records) == 0 || b.failure != nil {
		return b.failure
	}
	defer b.reset()
	if b.failure = s.Room().For(int64(len(b.records))); b.failure != nil {
		return b.failure
	}
	b.failure = s.appending(func() error {
		if s.catalog.Bytes != b.begunAt {
			b.drop(s.catalog.Holds)
		}
		if len(b.records) == 0 {
			return nil
		}
		covers := s.catalog.Coverage
		if err := s.writeBatch(&covers); err != nil {
			return err
		}
		err := s.catalog.Add(b.entries)
		if errors.Is(err, catalog.ErrDamaged) {
			return s.rebuildIndex()
		}
		return err
	})
	return b.failure
}

// packLimit keeps packs small beside the store, since dropping one content means copying the rest of its pack.
func (s *Store) packLimit() uint32 { return uint32(min(s.Capacity()/16, 16*mebibyte)) }

// writeBatch appends the batch where the packs end, and fills in its entries' places.
func (s *Store) writeBatch(end *catalog.Coverage) error {
	if end.Pack == 0 || end.End >= s.packLimit() {
		end.Pack, end.End = end.Pack+1, 0
	}
	path := s.Layout.Pack(end.Pack)
	pack, err := os.OpenFile(path, os.O_WRONLY, 0)
	if disk.IsAbsent(err) {
		err = disk.InFolder(s.Layout.Packs(), func() (err error) {
			pack, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
			return err
		})
	}
	if err != nil {
		return err
	}
	defer pack.Close()
	if _, err = pack.WriteAt(s.batch.records, int64(end.End)); err == nil {
		err = pack.Sync()
	}
	if err != nil {
		_ = pack.Truncate(int64(end.End)) // or the next process finds what is whole
		return err
	}
	for i := range s.batch.entries {
		entry := &s.batch.entries[i]
		entry.Pack, entry.Offset = end.Pack, end.End
		end.End += entry.Length
	}
	return nil
}

// appending runs change as the only process that changes packs and index, once the index covers the packs.
func (s *Store) appending(change func() error) error {
	unlock, err := s.Layout.Lock("append", catalog.Alone, time.Time{})
	if err != nil {
		return err
	}
	defer unlock()
	s.catalog.Refresh()
	if s.packBytes() != s.catalog.Bytes {
		err = s.catchUp()
	}
	if err == nil {
		err = change()
	}
	return catalog.Unwritable(err)
}

func (s *Store) packSizes() map[uint32]int64 {
	sizes := map[uint32]int64{}
	for _, number := range catalog.Numbered(s.Layout.Packs()) {
		stat, _ := disk.Look(s.Layout.Pack(uint32(number))) // one that cannot be looked at is as good as lost
		sizes[uint32(number)] = stat.Size
	}
	return sizes
}

func (s *Store) packBytes() (total int64) {
	for _, size := range s.packSizes() {
		total += size
	}
	return total
}
