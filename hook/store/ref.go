package store

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"

	"github.com/twmb/murmur3"
)

// form says how a content is kept.
type form byte

const (
	empty   form = iota
	packed       // copied into a pack
	copied       // copied or cloned into a file of its own
	shared       // a hard link or a clone that was never read, and so has no checksum
	format1      // in an entry's own folder
)

// Ref names a content. The zero Ref is the empty file. Two checksummed Refs are equal when their bytes are.
type Ref struct {
	Size int64
	// sum is the 128-bit MurmurHash3 of the bytes. For a shared content it is the file's modification time, or zero
	// if that may change, and then a hash of the file's identity.
	sum  [2]uint64
	form form
}

// RefSize is the length of an encoded Ref.
const RefSize = 25

// Append encodes the Ref.
func (r Ref) Append(data []byte) []byte {
	data = append(data, byte(r.form))
	data = binary.BigEndian.AppendUint64(data, r.sum[0])
	data = binary.BigEndian.AppendUint64(data, r.sum[1])
	return binary.BigEndian.AppendUint64(data, uint64(r.Size))
}

// ParseRef decodes the first RefSize bytes of data.
func ParseRef(data []byte) Ref {
	word := binary.BigEndian.Uint64
	return Ref{form: form(data[0]), sum: [2]uint64{word(data[1:]), word(data[9:])}, Size: int64(word(data[17:]))}
}

// Checksummed reports whether the content's bytes can be verified. Of the others, only size and time can.
func (r Ref) Checksummed() bool { return r.form != shared }

// HasOwnFile reports whether the content is in no pack, so that it can be evicted alone and checked by one stat.
func (r Ref) HasOwnFile() bool { return r.form == copied || r.form == shared }

func (r Ref) name() string { return hex.EncodeToString(r.Append(make([]byte, 0, RefSize))) }

func parseRefName(name string) (Ref, bool) {
	data, err := hex.DecodeString(name)
	if err != nil || len(data) != RefSize {
		return Ref{}, false
	}
	return ParseRef(data), true
}

func sumOf(data []byte) (sum [2]uint64) {
	sum[0], sum[1] = murmur3.Sum128(data)
	return sum
}

func sumSoFar(hash murmur3.Hash128) (sum [2]uint64) {
	sum[0], sum[1] = hash.Sum128()
	return sum
}

// hexWord gives 16 hex digits.
func hexWord(word uint64) string { return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, word)) }

const idLength = 8

// NewID returns an id for an entry.
func NewID() string { return hexWord(rand.Uint64())[:idLength] }
