package checkpoint

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"unsafe"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	indexHeader = "rmguard-index 1\n"
	// maxBatches is how many updates are appended before the index is written afresh, which also lets go of the
	// contents that only its older listings held.
	maxBatches = 32
)

// index holds the listing of every folder as of the last checkpoint.
//
// Its file is a series of batches, each a series of (path, listing) records that ends with the empty path and a
// checksum. A later record replaces an earlier one, and an empty listing removes it. So a small change is a small
// append, and a batch that a crash cut short is passed over.
type index struct {
	file     string
	listings map[string]listing
	batches  int
	// first and size are the lengths of the first batch and of the file.
	first, size int
	appendable  bool
}

// read leaves the index empty if its file is missing, damaged or in another format.
func (x *index) read() {
	data, _ := os.ReadFile(x.file)
	rest, known := bytes.CutPrefix(data, []byte(indexHeader))
	for known && len(rest) > 0 {
		size, records := measureBatch(rest)
		if size == 0 {
			return
		}
		if x.batches++; x.batches == 1 {
			x.first, x.listings = size, make(map[string]listing, records)
		}
		x.apply(rest[:size])
		rest = rest[size:]
	}
	x.size, x.appendable = len(data), x.batches > 0
}

// cutRecord splits off a record. The rest is nil if the data ends inside it.
func cutRecord(data []byte) (path, body, rest []byte) {
	path, rest = cutField(data)
	body, rest = cutField(rest)
	return path, body, rest
}

func cutField(data []byte) (field, rest []byte) {
	size, width := binary.Uvarint(data)
	if width <= 0 || size > uint64(len(data)-width) {
		return nil, nil
	}
	return data[width : width+int(size)], data[width+int(size):]
}

// measureBatch returns the size of the batch that data starts with, or 0 if it is not whole.
func measureBatch(data []byte) (size, records int) {
	for rest := data; ; records++ {
		path, body, next := cutRecord(rest)
		if next == nil {
			return 0, 0
		}
		if len(path) == 0 {
			if len(body) != crc32.Size || littleEndian.Uint32(body) != crc32.ChecksumIEEE(data[:len(data)-len(rest)]) {
				return 0, 0
			}
			return len(data) - len(next), records
		}
		rest = next
	}
}

func (x *index) apply(batch []byte) {
	for {
		var path, body []byte
		if path, body, batch = cutRecord(batch); len(path) == 0 {
			return
		}
		x.set(unsafe.String(&path[0], len(path)), body)
	}
}

func (x *index) set(path string, l listing) {
	if len(l) == 0 {
		delete(x.listings, path)
	} else {
		x.listings[path] = l
	}
}

// editionKey is no folder's path. Its listing tells which writing of the index this is.
const editionKey = "/"

func (x *index) edition() int64 { return x.listings[editionKey].stamp().modified }

// isDueForRewrite reports whether the appended batches have come to cost more than they save.
func (x *index) isDueForRewrite() bool {
	return !x.appendable || x.batches > maxBatches || x.size > x.first+x.first/2+64<<10
}

// append adds the listings of some folders to the file.
func (x *index) append(changed map[string]listing) error {
	file, err := os.OpenFile(x.file, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	x.batches++
	return errors.Join(writeBatch(file, changed), file.Close())
}

// rewrite replaces the file with one batch. The project's lock makes the draft's name safe to use again.
func (x *index) rewrite() error {
	draft := x.file + ".new"
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(indexHeader)
	if err = errors.Join(err, writeBatch(file, x.listings), file.Close()); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return robustio.Rename(draft, x.file)
}

func writeBatch(file io.Writer, listings map[string]listing) error {
	out, sum := bufio.NewWriterSize(file, 64<<10), crc32.NewIEEE()
	var record []byte
	for path, l := range listings {
		record = append(binary.AppendUvarint(appendText(record[:0], path), uint64(len(l))), l...)
		_, _ = sum.Write(record)
		_, _ = out.Write(record) // Flush reports the error
	}
	_, _ = out.Write(littleEndian.AppendUint32([]byte{0, crc32.Size}, sum.Sum32()))
	return out.Flush()
}
