package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
)

// A hard link costs nothing, but it has no checksum and follows later writes. So a save copies while that is cheap.
const (
	cheapCopying = 32 * mebibyte
	alwaysCopied = 64 << 10 // up to here a copy is no slower than a link
)

// source is a file to keep.
type source struct {
	path      string
	size      int64
	unlinked  bool // it is about to lose its name
	immutable bool // nothing ever writes to it
}

// Put keeps a file's content. Only an immutable file, such as a pack of git's, may be hard-linked.
func (s *Stage) Put(path string, size int64, immutable bool) (Ref, error) {
	if hasPassed(s.deadline) {
		return Ref{}, ErrTooSlow
	}
	return s.put(source{path: path, size: size, immutable: immutable})
}

func (s *Stage) put(file source) (Ref, error) {
	if file.size == 0 {
		return Ref{}, nil
	}
	if err := s.begin(); err != nil {
		return Ref{}, err
	}
	cheap := s.isCheap(file.size)
	if file.size > largestPacked && !file.immutable {
		if ref, ok := s.findTwin(file); ok {
			return ref, nil
		}
	}
	if file.immutable && file.size > largestPacked || file.unlinked && !cheap {
		if ref, ok := s.link(file, false); ok {
			return ref, nil
		}
	}
	var ref Ref
	var err error
	if file.size <= largestPacked {
		ref, err = s.putSmall(file)
	} else {
		ref, err = s.putLarge(file, cheap)
	}
	if err != nil && (file.unlinked || file.immutable) && !errors.Is(err, ErrTooSlow) {
		// A link needs no room, and no right to read.
		if ref, ok := s.link(file, true); ok {
			return ref, nil
		}
	}
	return ref, err
}

// isCheap reports whether the save can still afford to read a file, and counts the file in if so.
func (s *Stage) isCheap(size int64) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if size > alwaysCopied && s.copied+size > cheapCopying {
		return false
	}
	s.copied += size
	return true
}

var readBuffers sync.Pool

func (s *Stage) putSmall(file source) (Ref, error) {
	from, err := openHandle(file.path, readFlags)
	if err != nil {
		return Ref{}, err
	}
	defer from.Close()
	buffer, reused := readBuffers.Get().(*[]byte)
	if !reused {
		buffer = new([]byte)
	}
	defer readBuffers.Put(buffer)
	if int64(cap(*buffer)) < file.size {
		*buffer = make([]byte, file.size)
	}
	n, err := from.ReadAt((*buffer)[:file.size], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return Ref{}, &os.PathError{Op: "read", Path: file.path, Err: err}
	}
	return s.PutBytes((*buffer)[:n])
}

// PutBytes keeps a content that is in memory.
func (s *Stage) PutBytes(data []byte) (Ref, error) {
	if len(data) == 0 {
		return Ref{}, nil
	}
	if err := s.begin(); err != nil {
		return Ref{}, err
	}
	if len(data) > largestPacked {
		return s.copyLarge(bytes.NewReader(data), int64(len(data)))
	}
	ref := Ref{Size: int64(len(data)), sum: sumOf(data), form: packed}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found, slot := probe(s.index, ref, func(at place) bool { return s.holds(at, data) })
	if found {
		return ref, nil
	}
	at, err := s.appendToPack(ref, data)
	if err != nil {
		return Ref{}, unwritable(err)
	}
	fillSlot(s.index, slot, ref, at)
	return ref, nil
}

// holds compares the bytes at a place with data, so that a damaged copy is never taken for a save. Another stage's
// pack has no name yet and cannot be opened, which is as it should be: that stage may abort.
func (s *Stage) holds(at place, data []byte) bool {
	s.scratch = slices.Grow(s.scratch[:0], len(data))[:len(data)]
	for _, own := range s.packs {
		if own.id == at.pack {
			_, err := own.file.ReadAt(s.scratch, int64(at.offset))
			return err == nil && bytes.Equal(s.scratch, data)
		}
	}
	return s.earlier.read(at, s.scratch) && bytes.Equal(s.scratch, data)
}

func (s *Stage) appendToPack(ref Ref, data []byte) (place, error) {
	if ref.Size > s.room {
		return place{}, s.store.noRoom()
	}
	if len(s.packs) == 0 || s.packs[len(s.packs)-1].length >= fullPack {
		pack, err := s.store.newPack(newPackID())
		if err != nil {
			return place{}, err
		}
		s.packs = append(s.packs, pack)
	}
	at, err := s.packs[len(s.packs)-1].add(ref, data)
	if err == nil {
		s.room -= ref.Size + RefSize
		s.written += ref.Size + RefSize
	}
	return at, err
}

// Has reports whether a content of a pin that Pinned has found is still there. Only large ones go ahead of their pin.
func (s *Stage) Has(ref Ref) bool {
	if !ref.HasOwnFile() {
		return true
	}
	info, err := os.Lstat(s.store.largePath(ref))
	return err == nil && info.Size() == ref.Size
}
