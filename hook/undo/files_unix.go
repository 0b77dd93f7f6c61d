//go:build unix

package undo

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// readFlags keep a file that has just become a link or a pipe from being followed or waited for.
const readFlags = os.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

func statOf(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

func ownerOf(info fs.FileInfo) owner { return owner{int(statOf(info).Uid), int(statOf(info).Gid)} }

func inodeOf(info fs.FileInfo) uint64 { return statOf(info).Ino }

func isJunction(fs.FileInfo) bool { return false }

func setOwner(path string, to owner) bool { return os.Lchown(path, to.user, to.group) == nil }

func setLinkTime(path string, nanos int64) error {
	when := unix.NsecToTimespec(nanos)
	return unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{when, when}, unix.AT_SYMLINK_NOFOLLOW)
}

func createSpecial(saved item) error {
	if saved.kind != pipe {
		return errors.ErrUnsupported
	}
	return unix.Mkfifo(saved.path, 0o600)
}

// moveIfFree gives a file a name that is not taken. The caller removes the old name.
func moveIfFree(from, to string) error {
	err := os.Link(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// The volume has no hard links.
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}
