package store

import (
	"bytes"
	"io"
	"time"

	"rmguard/hook/store/catalog"
)

const (
	// Below these sizes, the saving would be less than the bytes that it takes to say so.
	minCompressed, minDelta = 96, 768
	// maxDeltas is for one process.
	maxDeltas = 2000
)

// Hint helps Put, and changes nothing about the content.
type Hint struct {
	// Earlier is a content that this one is probably a near copy of.
	Earlier Ref
	// Begun is what a Put of the same bytes returned with ErrTooSlow.
	Begun Ref
	// Dense says that compressing the bytes by themselves would gain little.
	Dense    bool
	Deadline time.Time
}

// Put stores a file's first size bytes. They last once Flush has returned. With ErrTooSlow, it names the part that it got to.
func (s *Store) Put(from io.ReaderAt, size int64, hint Hint) (Ref, error) {
	if size > maxChunk {
		return s.putChunks(from, size, hint)
	}
	return catalog.ReadBlocks(from, size, Ref{}, time.Time{}, func(whole []byte) error {
		return s.putRecord(catalog.Label{ID: catalog.Sum(whole).ID}, whole, hint)
	})
}

// PutBytes is Put for bytes in memory.
func (s *Store) PutBytes(data []byte, hint Hint) (Ref, error) {
	return s.Put(bytes.NewReader(data), int64(len(data)), hint)
}

func (s *Store) putRecord(label catalog.Label, data []byte, hint Hint) error {
	if s.holds(label.ID) {
		return nil
	}
	payload, base := s.asDelta(data, hint.Earlier)
	if payload != nil {
		label.Form |= catalog.Compressed | catalog.Delta
		label.Base = base
	} else {
		payload = data
		if !hint.Dense {
			label, payload = compressed(label, data)
		}
	}
	record, err := s.seal(label, payload)
	if err != nil {
		return err
	}
	return s.add(label, record)
}

func compressed(label catalog.Label, data []byte) (catalog.Label, []byte) {
	if len(data) < minCompressed {
		return label, data
	}
	payload := compress(data, nil)
	if len(payload) >= len(data) {
		return label, data
	}
	label.Form |= catalog.Compressed
	return label, payload
}

// asDelta compresses against the record that an earlier version is, or is a delta of. So no content needs more than two
// records, and once the versions have drifted from their base, the next one is stored whole and becomes the new base.
func (s *Store) asDelta(data []byte, earlier Ref) (payload []byte, base catalog.ID) {
	isWorthTrying := len(data) >= minDelta && earlier.Size >= minDelta && !earlier.Unread
	if !isWorthTrying || s.deltasMade.Add(1) > maxDeltas {
		return nil, base
	}
	record, err := s.record(earlier.ID, nil)
	if err == nil && record.Form&catalog.Delta != 0 {
		record, err = s.record(record.Base, nil)
	}
	if err != nil || record.Form&catalog.Delta != 0 {
		return nil, base
	}
	dictionary, err := s.bytesOf(record)
	if err != nil {
		return nil, base
	}
	if payload = compress(data, dictionary); len(payload) > len(record.Sealed)/4 {
		return nil, base
	}
	return payload, record.ID
}

// holds reads the record, so that a new version never depends on a damaged one.
func (s *Store) holds(id catalog.ID) bool {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	_, isPending := s.batch.offsets[id]
	return isPending || s.catalog.Holds(id)
}
