package store

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"time"
)

// A pin holds contents that no entry names, such as the files of a checkpoint. Its file is a line with the format and
// the workspace, and then encoded Refs. It expires as an entry does, counted from its last use.
type pinChange struct {
	name   string
	refs   []byte
	isMore bool
}

func encodeRefs(refs []Ref) []byte {
	data := make([]byte, 0, len(refs)*RefSize)
	for _, ref := range refs {
		if ref.form != empty {
			data = ref.Append(data)
		}
	}
	return data
}

// Pin makes a pin hold these contents and no others, from Commit on. The name must do as a file's.
func (s *Stage) Pin(name string, refs []Ref) {
	s.pins = append(s.pins, pinChange{name, encodeRefs(refs), false})
}

// PinMore adds to a pin that Pinned has found, from Commit on. Only one stage at a time may change a pin.
func (s *Stage) PinMore(name string, refs []Ref) {
	s.pins = append(s.pins, pinChange{name, encodeRefs(refs), true})
}

// Pinned reports whether a pin is still there, and renews it. Its contents then stay until Commit or Abort.
func (s *Stage) Pinned(name string) bool {
	path := s.store.path(pinsFolder, name)
	return s.begin() == nil && s.seemsWhole(path) && os.Chtimes(path, time.Time{}, time.Now()) == nil
}

// seemsWhole reads a few of a pin's packed contents, others each time, so that checkpoints do not go on naming those of a
// pack that was lost. Only pruning checks them all.
func (s *Stage) seemsWhole(path string) bool {
	const samples = 8
	pin, err := openPin(path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer pin.Close()
	r := Reader{store: s.store, index: s.index, packs: openPacks{store: s.store}}
	defer r.packs.close()
	encoded, stride := make([]byte, RefSize), pin.refs/samples+1
	for i := rand.Int64N(stride); i < pin.refs; i += stride {
		if _, err := pin.ReadAt(encoded, pin.start+i*RefSize); err != nil {
			return false
		}
		if ref := ParseRef(encoded); ref.form == packed {
			if _, err := r.readPacked(ref); err != nil {
				return false
			}
		}
	}
	return true
}

// pinFile is an open pin.
type pinFile struct {
	handle
	start int64 // where its Refs do
	refs  int64 // how many are whole
}

func openPin(path string, flags int) (pinFile, error) {
	file, err := openHandle(path, flags)
	if err != nil {
		return pinFile{}, err
	}
	header := make([]byte, 4*blockSize)
	n, _ := file.ReadAt(header, 0)
	start := int64(bytes.IndexByte(header[:n], '\n') + 1)
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return pinFile{}, errors.Join(err, file.Close())
	}
	return pinFile{file, start, (size - start) / RefSize}, nil
}

func (s *Stage) commitPins() error {
	header := line(nil).word(formatName).numbers(formatVersion).texts(s.entry.Workspace).end()
	for _, change := range s.pins {
		path := s.store.path(pinsFolder, change.name)
		var err error
		if change.isMore {
			err = appendRefs(path, change.refs)
		} else {
			err = writeWhole(path, append(header, change.refs...))
		}
		if err != nil {
			return err
		}
		s.written += int64(len(change.refs))
	}
	return nil
}

// appendRefs writes over the piece of a Ref that an interrupted append may have left.
func appendRefs(path string, refs []byte) error {
	pin, err := openPin(path, os.O_RDWR)
	if err != nil {
		return err
	}
	_, err = pin.WriteAt(refs, pin.start+pin.refs*RefSize)
	return errors.Join(err, pin.Close())
}

func decodePin(data []byte) (workspace string, refs []Ref, err error) {
	header, data, _ := bytes.Cut(data, []byte("\n"))
	f := fields{rest: string(header)}
	if f.word() != formatName || f.word() != strconv.Itoa(formatVersion) {
		return "", nil, ErrDamaged
	}
	refs = make([]Ref, 0, len(data)/RefSize)
	for ; len(data) >= RefSize; data = data[RefSize:] {
		refs = append(refs, ParseRef(data))
	}
	return f.text(), refs, nil
}
