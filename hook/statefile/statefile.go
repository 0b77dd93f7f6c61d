// Package statefile reads and writes the small private files in rmguard's folder.
//
// What the hook calls uses package syscall directly: os.OpenFile sets up the network poller, which costs more system
// calls than the work itself. Everything is opened non-blocking, so a FIFO in a file's place cannot hang the hook.
package statefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// Read returns a file's content, or its first limit bytes.
func Read(path string, limit int) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	var data []byte
	for len(data) < limit {
		data = slices.Grow(data, 512)
		n, err := syscall.Read(fd, data[len(data):min(cap(data), limit)])
		if n <= 0 {
			return data, err
		}
		data = data[:len(data)+n]
	}
	return data, nil
}

// Append adds a record to an existing file in one write, so that it stays whole among those of other processes. It
// returns the offset at which the record ends.
func Append(path string, record []byte) (end int64, err error) {
	return appendWith(path, 0, record)
}

func appendWith(path string, flags int, record []byte) (end int64, err error) {
	// Opened for reading too, a FIFO cannot raise SIGPIPE.
	fd, err := syscall.Open(path, flags|syscall.O_RDWR|syscall.O_APPEND|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return 0, err
	}
	defer syscall.Close(fd)
	defer takeTurn(fd)()
	if n, err := syscall.Write(fd, record); err != nil {
		return 0, err
	} else if n < len(record) {
		return 0, io.ErrShortWrite
	}
	return syscall.Seek(fd, 0, io.SeekCurrent)
}

// Ring is an append-only file that replaces its predecessor when it is full, so the two hold about twice Size at most.
type Ring struct {
	Current, Previous string
	Size              int64
}

// Append adds a record, making the file and its folder if need be.
func (r Ring) Append(record []byte) error {
	end, err := appendWith(r.Current, syscall.O_CREAT, record)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(r.Current), 0o700) == nil {
		end, err = appendWith(r.Current, syscall.O_CREAT, record)
	}
	if err != nil {
		return err
	}
	// Only the writer whose record crosses a mark rotates, which needs no lock. The marks past Size are further tries:
	// Windows will not rename a file that another process has open.
	mark := r.Size / 4
	if end >= r.Size && end/mark != (end-int64(len(record)))/mark {
		if info, err := os.Stat(r.Current); err == nil && info.Size() >= r.Size {
			_ = os.Rename(r.Current, r.Previous)
		}
	}
	return nil
}
