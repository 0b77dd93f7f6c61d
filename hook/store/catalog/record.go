package catalog

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/twmb/murmur3"
)

// A pack is records, one after another:
//
//	Magic, checksum of the rest (4), length of the whole (4), ID (16), Form (1), the base's ID (16, for a Delta), sealed bytes
const (
	// Magic starts a record, so that the ones after a damaged one can be found.
	Magic = "\xa7\x3c"

	checksumEnd = len(Magic) + 4
	labelStart  = checksumEnd + 4
	headerSize  = labelStart + len(ID{}) + 1
)

// Form says what a record's bytes are. Its values are part of the format.
type Form uint8

// The forms, which combine.
const (
	Compressed Form = 1 << iota
	Delta           // compressed with another record's bytes as the dictionary. That one is no Delta
	Chunked         // the bytes are a list of the Refs that make up the content
)

// ErrDamaged means that what the store holds is not what was saved.
var ErrDamaged = errors.New("the saved copy is damaged")

// Label says what a record is. The seal covers it.
type Label struct {
	ID, Base ID
	Form     Form
}

// Append encodes the label.
func (l Label) Append(data []byte) []byte {
	data = append(append(data, l.ID[:]...), byte(l.Form))
	if l.Form&Delta != 0 {
		data = append(data, l.Base[:]...)
	}
	return data
}

// Record is a record that has passed its checksum.
type Record struct {
	Label
	Sealed []byte
	// Raw is all of it, as it lies in a pack.
	Raw []byte
}

// MakeRecord lays out a record. seal appends the sealed bytes.
func MakeRecord(label Label, room int, seal func(to []byte) []byte) []byte {
	raw := make([]byte, labelStart, headerSize+len(ID{})+room)
	raw = seal(label.Append(raw))
	copy(raw, Magic)
	binary.LittleEndian.PutUint32(raw[checksumEnd:], uint32(len(raw)))
	binary.LittleEndian.PutUint32(raw[len(Magic):], uint32(murmur3.Sum64(raw[checksumEnd:])))
	return raw
}

// ParseRecord reads the record that data starts with.
func ParseRecord(data []byte) (Record, error) {
	if len(data) < headerSize+len(ID{}) || string(data[:len(Magic)]) != Magic {
		return Record{}, ErrDamaged
	}
	length := int64(binary.LittleEndian.Uint32(data[checksumEnd:]))
	if length < int64(headerSize+len(ID{})) || length > int64(len(data)) {
		return Record{}, ErrDamaged
	}
	raw := data[:length]
	if binary.LittleEndian.Uint32(raw[len(Magic):]) != uint32(murmur3.Sum64(raw[checksumEnd:])) {
		return Record{}, ErrDamaged
	}
	record := Record{Label: Label{ID: ID(raw[labelStart:]), Form: Form(raw[headerSize-1])}, Sealed: raw[headerSize:], Raw: raw}
	if record.Form&Delta != 0 {
		record.Base = ID(record.Sealed)
		record.Sealed = record.Sealed[len(ID{}):]
	}
	return record, nil
}

// readRecord uses the room that buffer has.
func readRecord(pack io.ReaderAt, at Entry, buffer []byte) (Record, error) {
	if cap(buffer) < int(at.Length) {
		buffer = make([]byte, at.Length)
	}
	n, err := pack.ReadAt(buffer[:at.Length], int64(at.Offset))
	if err != nil && !errors.Is(err, io.EOF) {
		return Record{}, err
	}
	record, err := ParseRecord(buffer[:n])
	if err == nil && record.ID != at.ID {
		return Record{}, ErrDamaged
	}
	return record, err
}
