package wire

import (
	"encoding/binary"

	"github.com/twmb/murmur3"
)

// A frame is a record between two copies of its length, with a checksum before the second. So a file of frames can be
// read from its end, where the newest are, and a frame that a crash has torn is passed over.
const frameOverhead = 12

// AppendFrame adds a framed record to data.
func AppendFrame(data, record []byte) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(len(record)))
	data = append(data, record...)
	data = binary.LittleEndian.AppendUint32(data, uint32(murmur3.Sum64(record)))
	return binary.LittleEndian.AppendUint32(data, uint32(len(record)))
}

// CutLastFrame takes the frame that data ends with, if it ends with a whole one.
func CutLastFrame(data string) (before, record string, found bool) {
	size := LastFrameSize(data)
	if size <= frameOverhead || size > int64(len(data)) {
		return data, "", false
	}
	start := len(data) - int(size)
	record = data[start+4 : len(data)-8]
	if int(word(data[start:])) != len(record) || word(data[len(data)-8:]) != uint32(murmur3.StringSum64(record)) {
		return data, "", false
	}
	return data[:start], record, true
}

// LastFrameSize is how many bytes the last frame claims to take, so that a reader knows how far back to read.
func LastFrameSize(data string) int64 {
	if len(data) < 4 {
		return 0
	}
	return int64(word(data[len(data)-4:])) + frameOverhead
}

func word(data string) uint32 { return binary.LittleEndian.Uint32([]byte(data[:4])) }

// Frame returns a file's content that holds one record, under a header that names its format.
func Frame(header string, code func(*Codec)) []byte { return AppendFrame([]byte(header), Encode(code)) }

// Unframe reads what Frame made.
func Unframe(data []byte, header string, code func(*Codec)) error {
	before, record, found := CutLastFrame(string(data))
	if !found || before != header {
		return ErrMalformed
	}
	return Decode(record, code)
}
