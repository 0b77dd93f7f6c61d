package store

import (
	"sync"

	"github.com/klauspost/compress/zstd"

	"rmguard/hook/store/catalog"
)

// maxRecordBytes is more than the list of chunks of the largest file takes.
const maxRecordBytes = 256 * mebibyte

// An encoder starts afresh when it gains or loses a dictionary, so those with one are kept apart.
var (
	plainEncoders = sync.Pool{New: func() any { return newEncoder() }}
	// A delta has so few new bytes that a code table for them saves little, and takes long to read.
	deltaEncoders = sync.Pool{New: func() any { return newEncoder(zstd.WithNoEntropyCompression(true)) }}
	decoders      = sync.Pool{New: func() any { return newDecoder() }}
)

func newEncoder(options ...zstd.EOption) *zstd.Encoder {
	options = append(options,
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(2*maxChunk), zstd.WithLowerEncoderMem(true))
	encoder, _ := zstd.NewWriter(nil, options...) // which fails only for a wrong option
	return encoder
}

func newDecoder() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxRecordBytes))
	return decoder
}

// compress takes a base as its dictionary, unless that is nil.
func compress(data, base []byte) []byte {
	pool := &plainEncoders
	if base != nil {
		pool = &deltaEncoders
	}
	encoder := pool.Get().(*zstd.Encoder)
	defer pool.Put(encoder)
	if base != nil && encoder.ResetWithOptions(nil, zstd.WithEncoderDictRaw(1, base)) != nil {
		return data
	}
	return encoder.EncodeAll(data, make([]byte, 0, len(data)/2))
}

func decompress(payload, base []byte) ([]byte, error) {
	decoder := decoders.Get().(*zstd.Decoder)
	defer decoders.Put(decoder)
	if base != nil {
		if err := decoder.ResetWithOptions(nil, zstd.WithDecoderDictRaw(1, base)); err != nil {
			return nil, err
		}
	}
	data, err := decoder.DecodeAll(payload, nil)
	if err != nil {
		return nil, catalog.ErrDamaged
	}
	return data, nil
}

// baseCache holds the bases that were read last, since the versions of one file mostly share theirs.
type baseCache struct {
	mutex sync.Mutex
	bases map[catalog.ID][]byte
	bytes int
}

func (b *baseCache) get(id catalog.ID) []byte {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.bases[id]
}

func (b *baseCache) put(id catalog.ID, base []byte) {
	const most = 8 * mebibyte
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.bases == nil || b.bytes > most {
		b.bases, b.bytes = map[catalog.ID][]byte{}, 0
	}
	b.bases[id] = base
	b.bytes += len(base)
}
