package store

import (
	"bytes"
	"errors"
	"io"
	"os"

	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

// record returns a record as it is stored, in the room that buffer has if that is enough.
func (s *Store) record(id catalog.ID, buffer []byte) (catalog.Record, error) {
	record, err := s.listedRecord(id, buffer)
	if errors.Is(err, ErrGone) {
		s.Refresh()
		s.checked.Do(s.mendIndex)
		return s.listedRecord(id, buffer)
	}
	return record, err
}

func (s *Store) listedRecord(id catalog.ID, buffer []byte) (catalog.Record, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if offset, isPending := s.batch.offsets[id]; isPending {
		record, err := catalog.ParseRecord(s.batch.records[offset:])
		if err != nil {
			return record, err
		}
		return catalog.ParseRecord(append(buffer[:0], record.Raw...))
	}
	entry, found := s.catalog.Find(id)
	if !found {
		return catalog.Record{}, ErrGone
	}
	return s.catalog.Read(entry, buffer)
}

// bytesOf unseals and decompresses a record, which it spoils.
func (s *Store) bytesOf(record catalog.Record) ([]byte, error) {
	payload, err := s.unseal(record)
	if err != nil || record.Form&catalog.Compressed == 0 {
		return payload, err
	}
	if record.Form&catalog.Delta == 0 {
		return decompress(payload, nil)
	}
	base := s.bases.get(record.Base)
	if base == nil {
		if base, err = s.recordBytes(record.Base, nil); err != nil {
			return nil, err
		}
		s.bases.put(record.Base, base)
	}
	return decompress(payload, base)
}

func (s *Store) recordBytes(id catalog.ID, buffer []byte) ([]byte, error) {
	record, err := s.record(id, buffer)
	if err != nil {
		return nil, err
	}
	return s.bytesOf(record)
}

// Chunks returns the parts of a content that has a checksum. A small one is its own only part.
func (s *Store) Chunks(ref Ref) (chunks []Ref, err error) {
	if ref.Size == 0 {
		return nil, nil
	}
	if ref.Size <= maxChunk {
		return []Ref{ref}, nil
	}
	list, err := s.recordBytes(ref.ID, nil)
	if err != nil {
		return nil, err
	}
	err = wire.Decode(string(list), func(c *wire.Codec) { wire.List(c, &chunks, (*Ref).Code) })
	return chunks, err
}

// SharedBytes is the size of those chunks of a content that another has too. What cannot be read shares nothing.
func (s *Store) SharedBytes(of, with Ref) (shared int64) {
	if of.Unread || with.Unread {
		return 0
	}
	own, _ := s.Chunks(of)
	others, _ := s.Chunks(with)
	isInOther := map[Ref]bool{}
	for _, chunk := range others {
		isInOther[chunk] = true
	}
	for _, chunk := range own {
		if isInOther[chunk] {
			shared += chunk.Size
		}
	}
	return shared
}

// Get returns a whole content. It may lie in buffer, which can be nil.
func (s *Store) Get(ref Ref, buffer []byte) ([]byte, error) {
	if ref.Size == 0 {
		return nil, nil
	}
	if ref.Size > maxChunk || ref.Unread {
		return s.Start(ref, ref.Size)
	}
	data, err := s.recordBytes(ref.ID, buffer)
	if err == nil && catalog.Sum(data) != ref {
		return nil, catalog.ErrDamaged
	}
	return data, err
}

// Start returns no more of a content than its first bytes.
func (s *Store) Start(ref Ref, most int64) ([]byte, error) {
	content, err := s.Read(ref)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := make([]byte, min(ref.Size, most))
	_, err = io.ReadFull(content, data)
	return data, err
}

// Read opens a content. Each chunk is checked before any of it is given out.
func (s *Store) Read(ref Ref) (io.ReadCloser, error) {
	if ref.Unread {
		if _, err := s.CheckUnread(ref); err != nil {
			return nil, err
		}
		return os.Open(s.UnreadPath(ref))
	}
	chunks, err := s.Chunks(ref)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(&chunkReader{store: s, chunks: chunks}), nil
}

type chunkReader struct {
	store   *Store
	chunks  []Ref
	current bytes.Reader
}

func (r *chunkReader) Read(data []byte) (int, error) {
	if r.current.Len() == 0 && len(r.chunks) > 0 {
		chunk, err := r.store.Get(r.chunks[0], nil)
		if err != nil {
			return 0, err
		}
		r.current.Reset(chunk)
		r.chunks = r.chunks[1:]
	}
	return r.current.Read(data)
}
