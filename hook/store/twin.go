package store

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// cheapComparing bounds what one save reads to find large files that the store already has.
const cheapComparing = 256 * mebibyte

// twins are the store's large copies. A checkpoint mostly has the very file that a call is about to delete, and a link
// to it would be a second copy once the file has gone.
type twins struct {
	bySize   map[int64][]Ref // nil until a large file is saved
	compared int64
}

var errNoTwin = errors.New("not known to be the same")

// findTwin returns a large content with the same bytes as a file.
func (s *Stage) findTwin(file source) (Ref, bool) {
	for _, ref := range s.candidates(file.size) {
		if s.isTwin(ref, file.path) {
			return ref, true
		}
	}
	return Ref{}, false
}

func (s *Stage) candidates(size int64) []Ref {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.twins.bySize == nil {
		s.twins.bySize = map[int64][]Ref{}
		names, _ := s.store.names(largeFolder) // then the file is saved anew
		for _, name := range names {
			if ref, ok := parseRefName(name); ok && ref.form == copied {
				s.twins.bySize[ref.Size] = append(s.twins.bySize[ref.Size], ref)
			}
		}
	}
	if s.twins.compared+size > cheapComparing {
		return nil
	}
	return s.twins.bySize[size]
}

func (s *Stage) mayCompare(size int) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.twins.compared += int64(size)
	return s.twins.compared <= cheapComparing
}

// isTwin compares the bytes, so that it can stop at the first difference, and then the checksum, which names them.
func (s *Stage) isTwin(ref Ref, path string) bool {
	kept, err := os.Open(s.store.largePath(ref))
	if err != nil {
		return false
	}
	defer kept.Close()
	file, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	theirs := make([]byte, chunkSize)
	found, err := s.readLarge(file, func(chunk []byte, _ int64) error {
		n, _ := io.ReadFull(kept, theirs)
		if !bytes.Equal(chunk, theirs[:n]) || !s.mayCompare(n) {
			return errNoTwin
		}
		return nil
	})
	return err == nil && found == ref
}
