//go:build unix

package shim

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func statOf(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

func sameVolume(a, b fs.FileInfo) bool { return statOf(a).Dev == statOf(b).Dev }

func writeProtected(path string) bool { return errors.Is(unix.Access(path, unix.W_OK), unix.EACCES) }

// obstacleIn returns a test for why the system would not remove a name from a folder. Moving a tree needs no rights
// inside it, so without this the shim would remove what rm cannot.
func obstacleIn(dir string, info fs.FileInfo) func(child fs.FileInfo) error {
	denied := unix.Access(dir, unix.W_OK|unix.X_OK)
	user := uint32(os.Geteuid())
	ownersOnly := info.Mode()&fs.ModeSticky != 0 && user != 0 && statOf(info).Uid != user
	return func(child fs.FileInfo) error {
		switch {
		case denied != nil:
			return denied
		case ownersOnly && statOf(child).Uid != user:
			return unix.EPERM
		case child.IsDir() && !sameVolume(info, child):
			return unix.EBUSY
		}
		return nil
	}
}
