package store

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/twmb/murmur3"
)

const chunkSize = 256 << 10

func (s Store) largePath(ref Ref) string { return s.path(largeFolder, ref.name()) }

// largePart is a content with a file of its own, which does not have its name yet.
type largePart struct {
	path string
	ref  Ref
}

// commit replaces an earlier copy of the same content, which may have been damaged since.
func (p largePart) commit(s Store) error {
	err := rename(p.path, s.largePath(p.ref))
	if err != nil {
		// Windows will not replace a copy that is being read.
		if info, statErr := os.Lstat(s.largePath(p.ref)); statErr == nil && info.Size() == p.ref.Size {
			return nil
		}
	}
	return err
}

func (s *Stage) newLargePart() string {
	return s.store.path(largeFolder, hexWord(rand.Uint64())+partSuffix)
}

func (s *Stage) staged(path string, ref Ref) Ref {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.large = append(s.large, largePart{path, ref})
	return ref
}

// charge counts a large content before it is written, so that what a killed hook leaves behind makes pruning due.
func (s *Stage) charge(size int64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.index.charge(size)
}

// link keeps a file by a hard link, which fails across volumes. A file with other names can still be written to once
// this one has gone, so it is linked only as a last resort, or where a copy would take too long.
func (s *Stage) link(file source, lastResort bool) (Ref, bool) {
	const slowToCopy = 256 * mebibyte
	info, err := os.Lstat(file.path)
	if err != nil || !isFile(info) {
		return Ref{}, false
	}
	identity := sumOf(strconv.AppendUint([]byte(file.path+"\x00"), inodeOf(info), 10))[0]
	ref := Ref{Size: info.Size(), form: shared, sum: [2]uint64{uint64(info.ModTime().UnixNano()), identity}}
	if file.immutable {
		ref.sum[0] = 0 // git touches its packs
	}
	if kept, err := os.Lstat(s.store.largePath(ref)); err == nil && os.SameFile(kept, info) {
		return ref, true
	}
	if linksOf(info) > 1 && !file.immutable && !lastResort && ref.Size < slowToCopy {
		return Ref{}, false
	}
	part := s.newLargePart()
	if inFolder(part, func() error { return os.Link(file.path, part) }) != nil {
		return Ref{}, false
	}
	s.charge(ref.Size)
	return s.staged(part, ref), true
}

func (s *Stage) putLarge(file source, cheap bool) (Ref, error) {
	if ref, ok := s.clone(file, cheap); ok {
		return ref, nil
	}
	from, err := openHandle(file.path, readFlags)
	if err != nil {
		return Ref{}, err
	}
	defer from.Close()
	return s.copyLarge(io.NewSectionReader(from, 0, file.size), file.size)
}

// clone keeps a file by sharing its blocks, where the volume can. The clone is read for a checksum while that is cheap.
func (s *Stage) clone(file source, cheap bool) (Ref, bool) {
	part := s.newLargePart()
	if inFolder(part, func() error { return clone(file.path, part) }) != nil {
		return Ref{}, false
	}
	info, err := os.Lstat(part)
	var ref Ref
	if err == nil {
		ref, err = s.cloneRef(part, info, cheap)
	}
	if err != nil {
		_ = os.Remove(part)
		return Ref{}, false
	}
	s.charge(ref.Size)
	return s.staged(part, ref), true
}

func (s *Stage) cloneRef(part string, info fs.FileInfo, cheap bool) (Ref, error) {
	if !cheap {
		return Ref{Size: info.Size(), form: shared, sum: [2]uint64{uint64(info.ModTime().UnixNano()), rand.Uint64()}}, nil
	}
	from, err := os.Open(part)
	if err != nil {
		return Ref{}, err
	}
	defer from.Close()
	return s.readLarge(from, func([]byte, int64) error { return nil })
}

func (s *Stage) copyLarge(from io.Reader, size int64) (Ref, error) {
	if !s.claimRoom(size) {
		return Ref{}, s.store.noRoom()
	}
	s.charge(size)
	part := s.newLargePart()
	to, err := create(part, os.O_EXCL)
	if err != nil {
		return Ref{}, unwritable(err)
	}
	kept := sparseFile{file: to}
	ref, err := s.readLarge(from, func(chunk []byte, offset int64) error {
		// Others may be filling the disk too.
		if offset%(16*mebibyte) == 0 && s.store.room() < size-offset {
			return s.store.noRoom()
		}
		_, err := kept.Write(chunk)
		return unwritable(err)
	})
	if err = cmp.Or(err, unwritable(kept.Close())); err != nil {
		_ = os.Remove(part)
		s.charge(-size)
		s.claimRoom(-size)
		return Ref{}, err
	}
	return s.staged(part, ref), nil
}

func (s *Stage) claimRoom(size int64) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if size > s.room {
		return false
	}
	s.room -= size
	return true
}

// readLarge hands a content to keep in chunks, and returns its Ref.
func (s *Stage) readLarge(from io.Reader, keep func(chunk []byte, offset int64) error) (Ref, error) {
	hash, buffer, size := murmur3.New128(), make([]byte, chunkSize), int64(0)
	for !hasPassed(s.deadline) {
		n, err := io.ReadFull(from, buffer)
		if errors.Is(err, io.EOF) {
			return Ref{Size: size, sum: sumSoFar(hash), form: copied}, nil
		}
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return Ref{}, err
		}
		if err := keep(buffer[:n], size); err != nil {
			return Ref{}, err
		}
		_, _ = hash.Write(buffer[:n])
		size += int64(n)
	}
	return Ref{}, ErrTooSlow
}
