//go:build unix

package checkpoint

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// tree is the open workspace. Folders are opened from it, and names are looked up in their folder, so that the kernel
// never walks a whole path for a file.
type tree struct {
	fd     int
	device uint64
	// datesFolders says that the volume changes a folder's times whenever a name in it comes or goes.
	datesFolders bool
}

const folderFlags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC

func openTree(root string) (*tree, sighting, error) {
	fd, err := retry(func() (int, error) { return unix.Open(root, folderFlags, 0) })
	if err != nil {
		return nil, sighting{}, err
	}
	var stat unix.Stat_t
	var volume unix.Statfs_t
	if err := errors.Join(unix.Fstat(fd, &stat), unix.Fstatfs(fd, &volume)); err != nil {
		return nil, sighting{}, errors.Join(err, unix.Close(fd))
	}
	t := &tree{fd, uint64(stat.Dev), datesFolders(&volume)} //nolint:unconvert // narrower on macOS
	return t, t.sight(&stat), nil
}

func (t *tree) close() { _ = unix.Close(t.fd) }

// retry repeats a call that a signal broke off, as happens on network and FUSE volumes.
func retry(call func() (int, error)) (int, error) {
	for {
		if result, err := call(); !errors.Is(err, unix.EINTR) {
			return result, err
		}
	}
}

func (t *tree) sight(stat *unix.Stat_t) sighting {
	s := sighting{State: State{
		Kind: Skipped, Mode: fs.FileMode(stat.Mode) & fs.ModePerm,
		Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: stat.Ino,
	}}
	switch kind := stat.Mode & unix.S_IFMT; {
	case isInCloud(stat):
	case kind == unix.S_IFREG:
		s.Kind = File
	case kind == unix.S_IFLNK:
		s.Kind = Link
	case kind == unix.S_IFDIR:
		s.Kind, s.dated = Folder, t.datesFolders && uint64(stat.Dev) == t.device //nolint:unconvert // narrower on macOS
	}
	if stat.Mode&unix.S_ISUID != 0 {
		s.Mode |= fs.ModeSetuid
	}
	if stat.Mode&unix.S_ISGID != 0 {
		s.Mode |= fs.ModeSetgid
	}
	if stat.Mode&unix.S_ISVTX != 0 {
		s.Mode |= fs.ModeSticky
	}
	return s
}

// openFolder is a folder whose names are being looked at.
type openFolder struct {
	tree *tree
	fd   int
}

func (t *tree) open(relative string) (openFolder, error) {
	fd, err := retry(func() (int, error) { return unix.Openat(t.fd, relative, folderFlags, 0) })
	return openFolder{t, fd}, err
}

func (f openFolder) close() { _ = unix.Close(f.fd) }

// names lists the folder, and stops once it has more than most.
func (f openFolder) names(most int) (names []string, err error) {
	fd, err := unix.FcntlInt(uintptr(f.fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	listing := os.NewFile(uintptr(fd), "")
	defer listing.Close()
	if names, err = listing.Readdirnames(most + 1); errors.Is(err, io.EOF) {
		return nil, nil
	}
	return names, err
}

func (f openFolder) look(name string) (sighting, error) {
	var stat unix.Stat_t
	_, err := retry(func() (int, error) { return 0, unix.Fstatat(f.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	if err != nil {
		return sighting{}, err
	}
	return f.tree.sight(&stat), nil
}

// isGone reports whether opening a folder failed because no folder has that path any more.
func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)
}
