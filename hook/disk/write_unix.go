//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// SetOwner reports whether a file now has the owner.
func SetOwner(path string, to Owner) bool {
	return to != Owner{} && os.Lchown(path, int(to.User-1), int(to.Group-1)) == nil
}

// SetLinkTime sets the time of a link itself.
func SetLinkTime(path string, nanos int64) error {
	when := unix.NsecToTimespec(nanos)
	return unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{when, when}, unix.AT_SYMLINK_NOFOLLOW)
}

// MakeSpecial makes a named pipe.
func MakeSpecial(path string, like *Stat) error {
	if like.Kind != Pipe {
		return errors.ErrUnsupported
	}
	return unix.Mkfifo(path, 0o600)
}

// CanRenameOver reports whether one step can put a new thing in the place of what is there.
func CanRenameOver(_, there *Stat) bool { return there.Kind != Folder }

// MoveIfFree renames a file to a name that is not taken.
func MoveIfFree(from, to string) error {
	err := renameExclusive(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// The volume cannot do it in one step.
	if KindAt(to) != Absent {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// SyncFolder makes the renames in a folder outlast a power cut.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
