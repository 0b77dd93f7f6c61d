//go:build unix

package store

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

func ownerOf(info fs.FileInfo) owner {
	return owner{int(statOf(info).Uid), int(statOf(info).Gid), true}
}

func linksOf(info fs.FileInfo) int { return int(statOf(info).Nlink) }

func inodeOf(info fs.FileInfo) uint64 { return statOf(info).Ino }

func isJunction(fs.FileInfo) bool { return false }

func setOwner(path string, to owner) bool {
	return to.known && os.Lchown(path, to.user, to.group) == nil
}

func setLinkTime(path string, nanos int64) error {
	when := unix.NsecToTimespec(nanos)
	return unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{when, when}, unix.AT_SYMLINK_NOFOLLOW)
}

func createSpecial(path string, item Item) error {
	if item.Kind != Pipe {
		return errors.ErrUnsupported
	}
	return unix.Mkfifo(path, 0o600)
}

// keptModeBits are those that a restored file gets.
const keptModeBits = fs.ModePerm

func canRenameOver(_ Item, now fs.FileInfo) bool { return !now.IsDir() }

// moveIfFree renames a file to a name that is not taken.
func moveIfFree(from, to string) error {
	err := renameExclusive(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// The volume cannot do it in one step.
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

func mayWrite(path string) error { return unix.Access(path, unix.W_OK) }

func diskSpace(path string) (free, size int64, err error) {
	var volume unix.Statfs_t
	err = unix.Statfs(path, &volume)
	return int64(volume.Bavail * uint64(volume.Bsize)), int64(volume.Blocks * uint64(volume.Bsize)), err
}
