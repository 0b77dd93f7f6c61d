//go:build darwin || (linux && !amd64 && !arm64)

package unixdisk

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"rmguard/shells/paths"
)

func lstat(path string, stat *unix.Stat_t) error { return unix.Lstat(path, stat) }

// readEntries returns at most limit of them, and closes fd.
func readEntries(fd int, dir string, limit int) ([]paths.Entry, error) {
	file := os.NewFile(uintptr(fd), dir) // unlike os.Open, this does not start the poller
	defer file.Close()
	found, err := file.ReadDir(limit)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	entries := make([]paths.Entry, len(found))
	for i, entry := range found {
		entries[i] = paths.Entry{Name: entry.Name(), Kind: kindOf(entry.Type())}
	}
	return entries, err
}

func kindOf(mode fs.FileMode) paths.Kind {
	switch mode {
	case 0:
		return paths.File
	case fs.ModeDir:
		return paths.Dir
	case fs.ModeSymlink:
		return paths.Link
	case fs.ModeDevice:
		return paths.BlockDevice
	}
	return paths.Special
}
