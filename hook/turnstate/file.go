package turnstate

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/robustio"
	"github.com/twmb/murmur3"

	"rmguard/hook/statefile"
)

const (
	// A file starts with its content's checksum and length.
	prefixSize = 16
	// pageSize is as much as one write puts in a file whole, wherever its process is killed.
	pageSize = 4096
)

var errDamaged = errors.New("the file is damaged")

// WriteFile replaces a private file, so that a kill leaves the old content or the new. A prompt waits for it, so it
// does not wait for the disk, and it writes a small file in place: a rename over a file makes ext4 start writing.
func WriteFile(path string, data []byte) error {
	framed := binary.LittleEndian.AppendUint64(make([]byte, 0, prefixSize+len(data)), murmur3.Sum64(data))
	framed = append(binary.LittleEndian.AppendUint64(framed, uint64(len(data))), data...)
	if len(framed) <= pageSize {
		return overwrite(path, framed)
	}
	draft := path + ".new-" + strconv.Itoa(os.Getpid())
	err := overwrite(draft, framed)
	if err == nil {
		err = robustio.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

func overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(data, 0); err == nil {
		err = file.Truncate(int64(len(data)))
	}
	return errors.Join(err, file.Close())
}

// ReadFile returns what WriteFile wrote. A read that meets a write fails, as one of a damaged file does.
func ReadFile(path string) ([]byte, error) {
	framed, err := statefile.Read(path, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	if len(framed) < prefixSize {
		return nil, errDamaged
	}
	sum, size, data := binary.LittleEndian.Uint64(framed), binary.LittleEndian.Uint64(framed[8:]), framed[prefixSize:]
	if size > uint64(len(data)) || murmur3.Sum64(data[:size]) != sum {
		return nil, errDamaged
	}
	return data[:size], nil
}
