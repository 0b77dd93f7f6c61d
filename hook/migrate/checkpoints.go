package migrate

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"rmguard/hook/disk"
	"rmguard/hook/timeline"
	"rmguard/hook/turnstate"
)

// state is what a checkpoint of format 2 knew of a path.
type state struct {
	disk.Stat
	content                               content
	isHeld, isRacy, isProbable, isSkipped bool
}

// reader takes the fields of a checkpoint's files, and of a turn's attachment. Past their end it gives zeros.
type reader struct {
	data []byte
	bad  bool
}

func (r *reader) take(length uint64) []byte {
	if length > uint64(len(r.data)) {
		r.data, r.bad = nil, true
		return make([]byte, min(length, contentSize))
	}
	taken := r.data[:length]
	r.data = r.data[length:]
	return taken
}

func (r *reader) number() uint64 {
	value, width := binary.Uvarint(r.data)
	r.bad = r.bad || width <= 0
	r.take(uint64(max(width, 0)))
	return value
}

func (r *reader) text() string { return string(r.take(r.number())) }

// count is the length of a list, each of whose elements takes a byte at least.
func (r *reader) count() int { return int(min(r.number(), uint64(len(r.data)))) }

const stampSize = 24

func (r *reader) state() (s state) {
	flags := r.take(1)[0]
	kinds := [8]disk.Kind{disk.Absent, disk.File, disk.Folder, disk.Link, disk.Junction}
	s.Kind, s.Mode = kinds[flags&7], fs.FileMode(r.number())
	s.isSkipped, s.isHeld, s.isRacy, s.isProbable = flags&7 == 5, flags&8 != 0, flags&16 != 0, flags&32 != 0
	if s.Kind == disk.Absent || s.Kind == disk.Folder {
		return s
	}
	s.Size = int64(r.number())
	stamp, word := r.take(stampSize), binary.LittleEndian.Uint64
	s.Modified, s.Changed, s.Inode = int64(word(stamp)), int64(word(stamp[8:])), word(stamp[16:])
	if s.Kind != disk.File {
		s.Target = r.text()
	} else if s.isHeld {
		s.content = parseContent(r.take(contentSize))
	}
	return s
}

// recordHeader starts a record: a value's fields in order, each struct and list led by its count.
const recordHeader = "rmguard-turns 1\n"

func recordReader(data []byte) *reader {
	body, isKnown := bytes.CutPrefix(data, []byte(recordHeader))
	r := &reader{data: body, bad: !isKnown}
	r.number()
	return r
}

// change is a path that differed between two checkpoints.
type change struct {
	path          string
	before, after state
	// isStale says that somebody else may have made it.
	isStale bool
}

// turnRecord is a turn's attachment. Its paths are native and absolute.
type turnRecord struct {
	changes  []change
	from, to timeline.Head
	lostRefs []timeline.LostRef
	began    int64
}

func readTurnRecord(data []byte) (record turnRecord, isSound bool) {
	r := recordReader(data)
	for range r.count() {
		r.number()
		record.changes = append(record.changes, change{r.text(), r.state(), r.state(), r.number() != 0})
	}
	for _, head := range [...]*timeline.Head{&record.from, &record.to} {
		r.number()
		head.Commit, head.Branch = r.text(), r.text()
	}
	for range r.count() {
		r.number()
		record.lostRefs = append(record.lostRefs, timeline.LostRef{Repository: r.text(), Name: r.text(), Commit: r.text()})
	}
	_, _, _, _, _ = r.number(), r.number(), r.number(), r.text(), r.text() // what was left out
	_, _ = r.number(), r.number()                                          // whether it was interrupted or shared
	if seconds, nanos := int64(r.number()), int64(r.number()); seconds > 0 {
		record.began = seconds*1e9 + nanos
	}
	return record, !r.bad
}

// checkpoint is a project's last one.
type checkpoint struct {
	root string // native
	time int64
	// listings holds each folder's, by its path from the root, which is ".".
	listings map[string][]byte
}

func readCheckpoints(store string) (all []checkpoint) {
	folders, _ := os.ReadDir(filepath.Join(store, "projects"))
	for _, name := range folders {
		folder := filepath.Join(store, "projects", name.Name())
		ledger, _ := turnstate.ReadFile(filepath.Join(folder, "ledger"))
		r := recordReader(ledger)
		stat, _ := disk.Look(filepath.Join(folder, "ledger"))
		if c := (checkpoint{r.text(), stat.Modified, readIndex(filepath.Join(folder, "index"))}); !r.bad && len(c.listings) > 0 {
			all = append(all, c)
		}
	}
	return all
}

// readIndex reads batches of (path, listing) records, each of which ends with the empty path and a checksum. A later record
// replaces an earlier one, and a batch that a crash cut short is passed over.
func readIndex(file string) map[string][]byte {
	data, _ := os.ReadFile(file)
	data, _ = bytes.CutPrefix(data, []byte("rmguard-index 1\n"))
	listings, batch := map[string][]byte{}, map[string][]byte{}
	for r := (reader{data: data}); len(r.data) > 0; {
		length := len(data) - len(r.data)
		path, body := r.text(), r.take(r.number())
		switch {
		case r.bad:
			return listings
		case path != "":
			batch[path] = body
			continue
		case len(body) != crc32.Size || binary.LittleEndian.Uint32(body) != crc32.ChecksumIEEE(data[:length]):
			return listings
		}
		for path, listing := range batch {
			listings[path] = listing
		}
		clear(batch)
		data = r.data
	}
	return listings
}

// visit gives each name in a folder's listing, in order.
func (c *checkpoint) visit(folder string, do func(name string, s state)) {
	r := reader{data: c.listings[folder]}
	for r.take(stampSize); len(r.data) > 0; {
		if name, s := r.text(), r.state(); !r.bad {
			do(name, s)
		}
	}
}
