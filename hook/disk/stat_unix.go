//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// retry repeats a call that a signal broke off, as happens on network and FUSE volumes.
func retry(call func() error) error {
	for {
		if err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func statAt(folder int, path string, stat *unix.Stat_t) error {
	return retry(func() error { return unix.Fstatat(folder, path, stat, unix.AT_SYMLINK_NOFOLLOW) })
}

func lstat(path string) (Stat, error) {
	var raw unix.Stat_t
	if err := retry(func() error { return unix.Lstat(path, &raw) }); err != nil {
		return Stat{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	return statFrom(&raw), nil
}

// StatOf looks at an open file.
func StatOf(file *os.File) (Stat, error) {
	var raw unix.Stat_t
	err := retry(func() error { return unix.Fstat(int(file.Fd()), &raw) })
	return statFrom(&raw), err
}

func statFrom(raw *unix.Stat_t) Stat {
	s := Stat{
		Kind: Special, Mode: fs.FileMode(raw.Mode) & fs.ModePerm, Owner: OwnerOf(raw.Uid, raw.Gid),
		Size: raw.Size, Modified: raw.Mtim.Nano(), Changed: raw.Ctim.Nano(), Inode: raw.Ino,
	}
	switch kind := raw.Mode & unix.S_IFMT; {
	case isInCloud(raw):
		s.Kind = InCloud
	case kind == unix.S_IFREG:
		s.Kind = File
	case kind == unix.S_IFDIR:
		s.Kind, s.Size = Folder, 0
	case kind == unix.S_IFLNK:
		s.Kind = Link
	case kind == unix.S_IFIFO:
		s.Kind = Pipe
	}
	if raw.Mode&unix.S_ISUID != 0 {
		s.Mode |= fs.ModeSetuid
	}
	if raw.Mode&unix.S_ISGID != 0 {
		s.Mode |= fs.ModeSetgid
	}
	if raw.Mode&unix.S_ISVTX != 0 {
		s.Mode |= fs.ModeSticky
	}
	return s
}

// openToRead keeps a file that has just become a link or a pipe from being followed or waited for.
func openToRead(path string) (*os.File, error) {
	var fd int
	err := retry(func() (err error) {
		fd, err = unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}

// HasOtherNames reports whether a file can still be written to once this name has gone.
func HasOtherNames(path string) bool {
	var raw unix.Stat_t
	return unix.Lstat(path, &raw) == nil && raw.Nlink > 1
}

// IsOwn reports whether something belongs to this process's user, who may link it without being able to read it.
func (s *Stat) IsOwn() bool { return s.Owner.User == uint32(os.Getuid())+1 }

// MayWrite asks whether a file or folder can be written, and writes nothing.
func MayWrite(path string) error { return unix.Access(path, unix.W_OK) }

// Space returns the free bytes of a path's volume, and its size.
func Space(path string) (free, size int64, err error) {
	var volume unix.Statfs_t
	err = unix.Statfs(path, &volume)
	return int64(volume.Bavail * uint64(volume.Bsize)), int64(volume.Blocks * uint64(volume.Bsize)), err
}

// ShareRange takes a reader's lock on some bytes of a file, or fails at once.
func ShareRange(file *os.File, start, length int64) (release func(), err error) {
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: start, Len: length}
	if err := unix.FcntlFlock(file.Fd(), unix.F_SETLK, &lock); err != nil {
		return nil, err
	}
	return func() {
		lock.Type = unix.F_UNLCK
		_ = unix.FcntlFlock(file.Fd(), unix.F_SETLK, &lock) // or closing the file does
	}, nil
}
