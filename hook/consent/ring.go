package consent

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"rmguard/hook/statefile"
)

func ring(dir, name string, size int64) statefile.Ring {
	return statefile.Ring{Current: filepath.Join(dir, name), Previous: filepath.Join(dir, name+".1"), Size: size}
}

// readRing returns the whole records, oldest first. Its error is errNewer if it passed over one of a newer format.
func readRing(files statefile.Ring, fields int) (records []record, problem error) {
	for _, path := range [...]string{files.Previous, files.Current} {
		data, err := statefile.Read(path, maxFileBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		for _, line := range lines(data) {
			if r, err := decode(line, fields); err == nil {
				records = append(records, r)
			} else if errors.Is(err, errNewer) {
				problem = err
			}
		}
	}
	return records, problem
}

// recentBytes is how far back the hook looks in a ring, which keeps a refusal as quick with a full one.
const recentBytes = 48 << 10

// recentWith returns the latest records that hold a field, in no set order.
func recentWith(files statefile.Ring, field string, fields int) (records []record) {
	quoted, room := strconv.Quote(field), int64(recentBytes)
	for _, path := range [...]string{files.Current, files.Previous} {
		if room == 0 {
			break
		}
		data := readEnd(path, room)
		room -= int64(len(data))
		for line := range strings.Lines(string(data)) {
			if !strings.Contains(line, quoted) {
				continue
			}
			if r, err := decode(strings.TrimRight(line, "\r\n"), fields); err == nil {
				records = append(records, r)
			}
		}
	}
	return records
}

// readEnd returns a file's last bytes, or nothing. It uses package syscall for the reasons that statefile gives.
func readEnd(path string, limit int64) []byte {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	size, err := syscall.Seek(fd, 0, io.SeekEnd)
	if err != nil || size <= 0 {
		return nil
	}
	data := make([]byte, min(size, limit))
	if _, err := syscall.Seek(fd, size-int64(len(data)), io.SeekStart); err != nil {
		return nil
	}
	n, _ := syscall.Read(fd, data)
	return data[:max(n, 0)]
}
