package store

import (
	"errors"
	"io"

	"github.com/restic/chunker"

	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

// Chunks are 64 KiB on average. The chunker skips a chunk's least size, so a high one makes it four times as fast.
const (
	minChunk, maxChunk = 48 << 10, 256 << 10
	chunkBits          = 14
	// polynomial is irreducible. Any such will do, but a change would move every cut.
	polynomial = chunker.Pol(0x3DA3358B4DC173)
)

// cutter cuts one content into chunks. It follows the cuts of an earlier version for as long as they fit, which costs
// only a checksum, and gives a changed chunk the one that it replaces as its base.
type cutter struct {
	store   *Store
	dense   bool
	earlier []Ref
	next    int         // in earlier
	places  map[Ref]int // in earlier; made with the chunker
	chunker *chunker.BaseChunker
	uncut   []byte
	chunks  []Ref
}

func (s *Store) putChunks(from io.ReaderAt, size int64, hint Hint) (Ref, error) {
	c := cutter{store: s, dense: hint.Dense, earlier: s.chunksIfAny(hint.Earlier), chunks: s.chunksIfAny(hint.Begun)}
	if c.chunks == nil {
		hint.Begun = Ref{}
	}
	ref, stop := catalog.ReadBlocks(from, size, hint.Begun, hint.Deadline, func(block []byte) error {
		c.uncut = append(c.uncut, block...)
		return c.cutDownTo(2 * maxChunk)
	})
	if stop != nil && !errors.Is(stop, catalog.ErrTooSlow) {
		return Ref{}, stop
	}
	if err := c.cutDownTo(0); err != nil {
		return Ref{}, err
	}
	list := wire.Encode(func(w *wire.Codec) { wire.List(w, &c.chunks, (*Ref).Code) })
	if err := s.putRecord(catalog.Label{ID: ref.ID, Form: catalog.Chunked}, list, Hint{Earlier: hint.Earlier, Dense: true}); err != nil {
		return Ref{}, err
	}
	return ref, stop
}

func (s *Store) chunksIfAny(ref Ref) []Ref {
	if ref.Size <= maxChunk || ref.Unread || !s.Has(ref) {
		return nil
	}
	chunks, _ := s.Chunks(ref) // a hint that cannot be read is none
	return chunks
}

// cutDownTo stores chunks until no more than a number of bytes are left uncut.
func (c *cutter) cutDownTo(left int) error {
	rest := c.uncut
	for len(rest) > left {
		chunk, replaces := c.cut(rest)
		err := c.store.putRecord(catalog.Label{ID: chunk.ID}, rest[:chunk.Size], Hint{Earlier: replaces, Dense: c.dense})
		if err != nil {
			return err
		}
		c.chunks = append(c.chunks, chunk)
		rest = rest[chunk.Size:]
	}
	c.uncut = append(c.uncut[:0], rest...)
	return nil
}

// cut names the chunk that data starts with.
func (c *cutter) cut(data []byte) (chunk, replaces Ref) {
	if c.next < len(c.earlier) {
		replaces = c.earlier[c.next]
	}
	c.next++
	// A short chunk ended the earlier version. Keeping its cut would splinter a file that grows.
	fits := replaces.Size >= minChunk && replaces.Size <= int64(len(data)) || replaces.Size == int64(len(data))
	if fits {
		chunk = catalog.Sum(data[:replaces.Size])
		if chunk == replaces || c.goesOnAsBefore(data[replaces.Size:]) {
			return chunk, replaces
		}
	}
	chunk = catalog.Sum(data[:c.findCut(data)])
	if place, isKnown := c.places[chunk]; isKnown {
		c.next = place + 1
	}
	return chunk, replaces
}

// goesOnAsBefore reports whether the bytes after a changed chunk have kept their place, as in a database.
func (c *cutter) goesOnAsBefore(rest []byte) bool {
	if c.next >= len(c.earlier) {
		return len(rest) == 0
	}
	following := c.earlier[c.next]
	return following.Size <= int64(len(rest)) && catalog.Sum(rest[:following.Size]) == following
}

func (c *cutter) findCut(data []byte) int {
	if len(data) <= minChunk {
		return len(data)
	}
	if c.chunker == nil {
		c.chunker = chunker.NewBase(polynomial, chunker.WithBaseBoundaries(minChunk, maxChunk), chunker.WithBaseAverageBits(chunkBits))
		c.places = make(map[Ref]int, len(c.earlier))
		for place, chunk := range c.earlier {
			c.places[chunk] = place
		}
	}
	if cut := c.chunker.NextSplitPoint(data); cut > 0 {
		return cut
	}
	return len(data) // which is the content's end
}
