package store

import (
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
)

// A pack holds small contents one after another, because making a file costs far more than writing a small one. Then
// come their Refs in the same order, the number of these, and a checksum of the Refs.
const (
	largestPacked = mebibyte
	fullPack      = 64 * mebibyte // bounds what must be copied to drop one content
	trailerSize   = 16
)

func (s Store) packPath(id uint64) string { return s.path(packsFolder, hexWord(id)) }

// packWriter is a pack that does not have its name yet.
type packWriter struct {
	id      uint64
	path    string
	file    handle
	length  int64
	list    []byte
	torn    bool // a failed write may have left bytes past length
	durable bool // it is flushed to the disk before it gets its name
}

func newPackID() uint64 { return rand.Uint64() | 1 }

func (s Store) newPack(id uint64) (*packWriter, error) {
	path := s.packPath(id)
	file, err := create(path+partSuffix, os.O_EXCL)
	if err != nil {
		return nil, err
	}
	return &packWriter{id: id, path: path, file: file}, nil
}

func (p *packWriter) add(ref Ref, data []byte) (place, error) {
	at := place{p.id, uint32(p.length)}
	if _, err := p.file.WriteAt(data, p.length); err != nil {
		p.torn = true
		return at, err
	}
	p.length += ref.Size
	p.list = ref.Append(p.list)
	return at, nil
}

func (p *packWriter) commit() (err error) {
	if p.torn {
		err = p.file.Truncate(p.length)
	}
	tail := binary.BigEndian.AppendUint64(p.list, uint64(len(p.list)/RefSize))
	_, writeErr := p.file.WriteAt(binary.BigEndian.AppendUint64(tail, sumOf(p.list)[0]), p.length)
	if p.durable {
		err = errors.Join(err, p.file.Sync())
	}
	if err = errors.Join(err, writeErr, p.file.Close()); err == nil {
		err = rename(p.path+partSuffix, p.path)
	}
	if err != nil {
		_ = os.Remove(p.path + partSuffix)
	}
	return err
}

func (p *packWriter) abort() {
	_ = p.file.Close()
	_ = os.Remove(p.path + partSuffix) // or pruning does
}

// packedContent is one line of a pack's list.
type packedContent struct {
	ref Ref
	at  place
}

func (s Store) packIDs() ([]uint64, error) {
	names, err := s.names(packsFolder)
	var ids []uint64
	for _, name := range names {
		if id, err := strconv.ParseUint(name, 16, 64); err == nil && name == hexWord(id) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// listPack reads what a pack says that it holds.
func (s Store) listPack(id uint64) ([]packedContent, error) {
	file, err := openHandle(s.packPath(id), os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	if size < trailerSize {
		return nil, ErrDamaged
	}
	var trailer [trailerSize]byte
	if _, err := file.ReadAt(trailer[:], size-trailerSize); err != nil {
		return nil, err
	}
	count := binary.BigEndian.Uint64(trailer[:])
	if count > uint64(size-trailerSize)/RefSize {
		return nil, ErrDamaged
	}
	list := make([]byte, count*RefSize)
	if _, err := file.ReadAt(list, size-trailerSize-int64(len(list))); err != nil {
		return nil, err
	}
	if sumOf(list)[0] != binary.BigEndian.Uint64(trailer[8:]) {
		return nil, ErrDamaged
	}
	contents, at := make([]packedContent, count), place{pack: id}
	for i := range contents {
		contents[i] = packedContent{ParseRef(list[i*RefSize:]), at}
		at.offset += uint32(contents[i].ref.Size)
	}
	return contents, nil
}

// openPacks reads packs, and keeps the last few open: the files of one folder mostly lie in the same ones.
type openPacks struct {
	store Store
	files map[uint64]handle
}

// read fills data from a place, and reports whether it could.
func (o *openPacks) read(at place, data []byte) bool {
	const mostOpen = 16
	file, isOpen := o.files[at.pack]
	if !isOpen {
		var err error
		if file, err = openHandle(o.store.packPath(at.pack), os.O_RDONLY); err != nil {
			return false
		}
		if len(o.files)%mostOpen == 0 {
			o.close()
			o.files = map[uint64]handle{}
		}
		o.files[at.pack] = file
	}
	n, _ := file.ReadAt(data, int64(at.offset))
	return n == len(data)
}

func (o *openPacks) close() {
	for _, file := range o.files {
		_ = file.Close()
	}
	o.files = nil
}
