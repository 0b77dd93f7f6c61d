package store

import (
	"github.com/klauspost/compress/zstd"

	"rmguard/hook/store/catalog"
)

// Skimmer reads many chunks in a row for a search. It keeps its buffers and the last base, and trusts the seal in place of
// the checksum, so what it gives is not for restoring. It is for one goroutine.
type Skimmer struct {
	store   *Store
	decoder *zstd.Decoder
	// records are the room for a chunk's and for its base's.
	records [2][]byte
	base    []byte
	baseID  catalog.ID
}

// Skimmer returns a new one.
func (s *Store) Skimmer() *Skimmer { return &Skimmer{store: s, decoder: newDecoder()} }

// Get returns one of a content's Chunks, in the room that buffer has.
func (k *Skimmer) Get(chunk Ref, buffer []byte) ([]byte, error) {
	if chunk.ID == k.baseID {
		return append(buffer[:0], k.base...), nil
	}
	return k.read(chunk.ID, &k.records[0], buffer)
}

func (k *Skimmer) read(id catalog.ID, room *[]byte, buffer []byte) ([]byte, error) {
	record, err := k.store.record(id, *room)
	if err != nil {
		return nil, err
	}
	*room = record.Raw
	payload, err := k.store.unseal(record)
	if err != nil || record.Form&catalog.Compressed == 0 {
		return append(buffer[:0], payload...), err
	}
	if record.Form&catalog.Delta != 0 && record.Base != k.baseID {
		if err := k.useBase(record.Base); err != nil {
			return nil, err
		}
	}
	data, err := k.decoder.DecodeAll(payload, buffer[:0])
	if err != nil {
		return nil, catalog.ErrDamaged
	}
	return data, nil
}

func (k *Skimmer) useBase(id catalog.ID) (err error) {
	k.baseID = catalog.ID{}
	if k.base, err = k.read(id, &k.records[1], k.base); err != nil {
		return err
	}
	if err = k.decoder.ResetWithOptions(nil, zstd.WithDecoderDictRaw(1, k.base)); err == nil {
		k.baseID = id
	}
	return err
}
