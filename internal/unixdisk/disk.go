//go:build linux || darwin

package unixdisk

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"rmguard/shells/paths"
)

// Disk is embedded in each system's machine.
type Disk struct{}

func (Disk) Getenv(name string) (string, bool) { return os.LookupEnv(name) }

func (Disk) KnownFolders() []paths.Folder { return nil }

func (Disk) Lstat(path string) paths.Info {
	var stat unix.Stat_t
	switch err := retry(func() error { return unix.Lstat(path, &stat) }); {
	case isAbsent(err):
		return paths.Info{}
	case err != nil:
		return paths.Info{Kind: paths.Hidden}
	}
	id := paths.ID{Volume: uint64(stat.Dev), Index: stat.Ino} //nolint:unconvert // Dev's type differs by system
	info := paths.Info{Kind: paths.Special, ID: id, Size: stat.Size}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Kind = paths.File
	case unix.S_IFDIR:
		info.Kind = paths.Dir
	case unix.S_IFLNK:
		info.Kind = paths.Link
	case unix.S_IFBLK:
		info.Kind = paths.BlockDevice
	}
	return info
}

func (Disk) Readlink(path string) (string, bool) {
	target, err := os.Readlink(path)
	return target, err == nil
}

func (Disk) List(dir string, limit int) ([]paths.Entry, error) {
	fd, err := open(dir, unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), dir) // unlike os.Open, this does not start the poller
	defer file.Close()
	found, err := file.ReadDir(max(limit, limit+1))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if len(found) > limit {
		found, err = found[:limit], paths.ErrTooLarge
	}
	entries := make([]paths.Entry, len(found))
	for i, entry := range found {
		entries[i] = paths.Entry{Name: entry.Name(), Kind: kindOf(entry.Type())}
	}
	return entries, err
}

func (Disk) ReadFile(path string, limit int64) ([]byte, error) {
	// Opening a FIFO or a device has effects of its own, so look first.
	var stat unix.Stat_t
	switch err := retry(func() error { return unix.Stat(path, &stat) }); {
	case err != nil:
		return nil, pathError("stat", path, err)
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		return nil, paths.ErrNotRegular
	case stat.Size > limit:
		return nil, paths.ErrTooLarge
	}
	fd, err := open(path, unix.O_NONBLOCK)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	text := make([]byte, stat.Size)
	for filled := 0; filled < len(text); {
		var n int
		if err := retry(func() (err error) { n, err = unix.Read(fd, text[filled:]); return err }); err != nil {
			return nil, pathError("read", path, err)
		}
		if n == 0 {
			return text[:filled], nil
		}
		filled += n
	}
	return text, nil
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

func open(path string, flags int) (fd int, err error) {
	err = retry(func() error { fd, err = unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|flags, 0); return err })
	if err != nil {
		return -1, pathError("open", path, err)
	}
	return fd, nil
}

// retry repeats a call that a signal cut short, as Go's own signals do on FUSE and network disks.
func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// isAbsent reports whether err proves that nothing is there. EINVAL is a name with a NUL, or one that the disk forbids.
func isAbsent(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) || errors.Is(err, unix.EINVAL)
}

func pathError(operation, path string, err error) error {
	if isAbsent(err) {
		err = unix.ENOENT
	}
	return &fs.PathError{Op: operation, Path: path, Err: err}
}
