package store

import (
	"bytes"
	"errors"
)

// sparseFile writes a file from its start, and leaves a hole for each chunk of zeros. A disk image is mostly those.
type sparseFile struct {
	file       handle
	length     int64
	endsInHole bool
}

func (s *sparseFile) Write(chunk []byte) (n int, err error) {
	n = len(chunk)
	if s.endsInHole = n >= blockSize && chunk[0] == 0 && bytes.Equal(chunk[1:], chunk[:n-1]); !s.endsInHole {
		n, err = s.file.WriteAt(chunk, s.length)
	}
	s.length += int64(n)
	return n, err
}

func (s *sparseFile) Close() (err error) {
	if s.endsInHole {
		err = s.file.Truncate(s.length)
	}
	return errors.Join(err, s.file.Close())
}
