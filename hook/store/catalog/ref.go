// Package catalog names contents, and tells whether and where the store has one. It is the part of the store that the
// hook can afford to link: it neither compresses nor seals.
package catalog

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/twmb/murmur3"

	"rmguard/hook/wire"
)

// BlockSize is the step in which a content is summed. Each block's sum seeds the next one's, so that the sum of a
// file's first blocks is both a content's name and a place to go on from.
const BlockSize = 1 << 20

// ID is a 128-bit MurmurHash3, which guards against accidents and not against forgery.
type ID [16]byte

func (id ID) String() string { return hex.EncodeToString(id[:]) }

func (id *ID) halves() (first, second uint64) {
	return binary.BigEndian.Uint64(id[:]), binary.BigEndian.Uint64(id[8:])
}

func idOf(first, second uint64) (id ID) {
	binary.BigEndian.PutUint64(id[:], first)
	binary.BigEndian.PutUint64(id[8:], second)
	return id
}

// Ref names a content. The zero Ref is the empty one.
type Ref struct {
	ID   ID
	Size int64
	// Unread marks a hard link or a clone, which has no checksum. Its ID holds the file's time instead.
	Unread bool
}

// Code describes the fields.
func (r *Ref) Code(c *wire.Codec) {
	wire.Number(c, &r.Size)
	if r.Size > 0 {
		wire.Flags(c, &r.Unread)
		wire.Fixed(c, r.ID[:])
	}
}

// UnreadRef names a file that is kept without being read. modified is 0 for one whose time says nothing, as git touches
// its packs. identity is 0 unless the same file should get the same name again.
func UnreadRef(size, modified int64, identity uint64) Ref {
	if identity == 0 {
		identity = rand.Uint64()
	}
	return Ref{ID: idOf(uint64(modified), identity), Size: size, Unread: true}
}

// Modified is the time that an unread content had when it was kept, or 0.
func (r Ref) Modified() int64 {
	modified, _ := r.ID.halves()
	return int64(modified)
}

// With names the content that has more bytes at its end. The content must end with a whole block.
func (r Ref) With(data []byte) Ref {
	for len(data) > 0 {
		block := data[:min(len(data), BlockSize)]
		first, second := r.ID.halves()
		r.ID = idOf(murmur3.SeedSum128(first, second, block))
		r.Size += int64(len(block))
		data = data[len(block):]
	}
	return r
}

// Sum names a content.
func Sum(data []byte) Ref { return Ref{}.With(data) }

// ErrTooSlow means that the deadline has passed.
var ErrTooSlow = errors.New("it takes too long to save")

// HasPassed reports whether a deadline is over. The zero time is none.
func HasPassed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

var blocks = sync.Pool{New: func() any { return new([]byte) }}

// ReadBlocks hands a file's bytes to use, block by block, and names all that it has handed over. It goes on from the
// end of begun. Past the deadline it stops, but never before the first block.
func ReadBlocks(from io.ReaderAt, size int64, begun Ref, deadline time.Time, use func(block []byte) error) (Ref, error) {
	buffer := blocks.Get().(*[]byte)
	defer blocks.Put(buffer)
	if need := min(size, BlockSize); int64(len(*buffer)) < need {
		*buffer = make([]byte, need)
	}
	ref := begun
	for ref.Size < size {
		if ref != begun && HasPassed(deadline) {
			return ref, ErrTooSlow
		}
		block := (*buffer)[:min(size-ref.Size, BlockSize)]
		if n, err := from.ReadAt(block, ref.Size); n < len(block) {
			return ref, err
		}
		if err := use(block); err != nil {
			return ref, err
		}
		ref = ref.With(block)
	}
	return ref, nil
}

// SumFile names a file's first size bytes.
func SumFile(from io.ReaderAt, size int64, deadline time.Time) (Ref, error) {
	return ReadBlocks(from, size, Ref{}, deadline, func([]byte) error { return nil })
}
