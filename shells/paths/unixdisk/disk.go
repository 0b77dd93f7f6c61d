//go:build linux || darwin

package unixdisk

import (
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
	switch err := retry(func() error { return lstat(path, &stat) }); {
	case isAbsent(err):
		return paths.Info{}
	case err != nil:
		return paths.Info{Kind: paths.Hidden}
	}
	id := paths.ID{Volume: uint64(stat.Dev), Index: stat.Ino}                       //nolint:unconvert // Dev's type differs by system
	return paths.Info{Kind: kindOfMode(uint32(stat.Mode)), ID: id, Size: stat.Size} //nolint:unconvert // and so does Mode's
}

func kindOfMode(mode uint32) paths.Kind {
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		return paths.File
	case unix.S_IFDIR:
		return paths.Dir
	case unix.S_IFLNK:
		return paths.Link
	case unix.S_IFBLK:
		return paths.BlockDevice
	}
	return paths.Special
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
	entries, err := readEntries(fd, dir, max(limit, limit+1))
	if len(entries) > limit {
		return entries[:limit], paths.ErrTooLarge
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
		if err := call(); errno(err) != unix.EINTR {
			return err
		}
	}
}

// isAbsent reports whether err proves that nothing is there. EINVAL is a name with a NUL, or one that the disk forbids.
func isAbsent(err error) bool {
	number := errno(err)
	return number == unix.ENOENT || number == unix.ENOTDIR || number == unix.ELOOP || number == unix.EINVAL
}

// errno stands in for errors.Is, whose first call costs the hook three page faults.
func errno(err error) unix.Errno {
	number, _ := err.(unix.Errno) //nolint:errorlint // a system call's own error
	return number
}

func pathError(operation, path string, err error) error {
	if isAbsent(err) {
		err = unix.ENOENT
	}
	return &fs.PathError{Op: operation, Path: path, Err: err}
}
