package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"slices"

	"rmguard/hook/store/catalog"
)

// catchUp indexes what a killed process or a power cut has left unnamed. If that does not account for the packs, some
// are lost or the index is, and it is rebuilt.
func (s *Store) catchUp() error {
	if s.catalog.Pack == 0 {
		return s.rebuildIndex()
	}
	entries, scanned, err := s.scan(s.catalog.Pack, s.catalog.End)
	if err != nil {
		return err
	}
	if s.catalog.Bytes+scanned.Bytes != s.packBytes() || s.catalog.Add(entries) != nil {
		return s.rebuildIndex()
	}
	return nil
}

// scan lists the records from a place on, and syncs their packs, since the index names only what is on the disk.
func (s *Store) scan(firstPack, firstOffset uint32) (entries []catalog.Entry, covers catalog.Coverage, err error) {
	for _, number := range catalog.Numbered(s.Layout.Packs()) {
		if uint32(number) < firstPack {
			continue
		}
		data, err := readSynced(s.Layout.Pack(uint32(number)))
		if err != nil {
			return nil, covers, err
		}
		offset := 0
		if uint32(number) == firstPack {
			offset = min(int(firstOffset), len(data))
		}
		covers = catalog.Coverage{Bytes: covers.Bytes + int64(len(data)-offset), Pack: uint32(number), End: uint32(len(data))}
		for offset < len(data) {
			entry := entryAt(data[offset:])
			entry.Pack, entry.Offset = uint32(number), uint32(offset)
			entries = append(entries, entry)
			offset += int(entry.Length)
		}
	}
	return entries, covers, nil
}

func readSynced(path string) ([]byte, error) {
	if pack, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		if err := errors.Join(pack.Sync(), pack.Close()); err != nil {
			return nil, err
		}
	}
	return os.ReadFile(path)
}

// entryAt describes the record that data starts with, or else the bytes up to where one may start.
func entryAt(data []byte) catalog.Entry {
	if record, err := catalog.ParseRecord(data); err == nil {
		return catalog.Entry{ID: record.ID, Form: record.Form, Length: uint32(len(record.Raw))}
	}
	if next := bytes.Index(data[1:], []byte(catalog.Magic)); next >= 0 {
		return catalog.Entry{Length: uint32(next + 1)}
	}
	return catalog.Entry{Length: uint32(len(data))}
}

// rebuildIndex reads every pack. It leaves out the records that depend on one which is gone.
func (s *Store) rebuildIndex() error {
	entries, covers, err := s.scan(0, 0)
	if err != nil {
		return err
	}
	covers.Epoch = rand.Uint64()
	if err := s.catalog.Replace(entries, covers); err != nil {
		return err
	}
	// The caller may hold the store's mutex, so the records are read through a second Store on the same catalog.
	reader := &Store{Layout: s.Layout, catalog: s.catalog, cipher: s.cipher}
	reader.checked.Do(func() {})
	all, err := s.catalog.All()
	if err != nil {
		return err
	}
	count := len(all)
	if all = slices.DeleteFunc(all, reader.lacksParts); len(all) == count {
		return nil
	}
	return s.catalog.Replace(all, covers)
}

func (s *Store) lacksParts(entry catalog.Entry) bool {
	if entry.Form&catalog.Chunked == 0 {
		return entry.Form&catalog.Delta != 0 && !s.holds(entry.ID)
	}
	chunks, err := s.Chunks(Ref{ID: entry.ID, Size: maxChunk + 1})
	if err != nil {
		return errors.Is(err, ErrGone) || errors.Is(err, catalog.ErrDamaged)
	}
	return slices.ContainsFunc(chunks, func(chunk Ref) bool { return !s.holds(chunk.ID) })
}

// mendIndex rebuilds an index that is damaged.
func (s *Store) mendIndex() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, err := s.catalog.All(); err != nil {
		_ = s.appending(s.rebuildIndex) // what is then still missing is reported as such
	}
}
