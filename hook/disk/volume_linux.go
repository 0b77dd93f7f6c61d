package disk

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const zfsMagic = 0x2fc12fc1

// forLookups opens a folder at half the cost of reading it.
const forLookups = unix.O_PATH

// datesFolders names the file systems that keep POSIX's promise about a folder's times. FAT, FUSE and network
// volumes may not, and there every folder is listed every time.
func datesFolders(volume *unix.Statfs_t) bool {
	switch uint32(volume.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
		return true
	}
	return false
}

func isInCloud(*unix.Stat_t) bool { return false }

// Clone makes a copy that shares its blocks with the original, as Btrfs and XFS can. It keeps the file's time.
func Clone(from, to string) error {
	source, stat, err := Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(unix.IoctlFileClone(int(copied.Fd()), int(source.Fd())), copied.Close())
	if err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return os.Chtimes(to, time.Time{}, time.Unix(0, stat.Modified))
}

// IdentityOf is zero where nothing is.
func IdentityOf(path string) Identity {
	var raw unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_INO, &raw) != nil {
		stat, _ := lstat(path) // old kernels and some sandboxes have no statx
		return Identity{Inode: stat.Inode}
	}
	if raw.Mask&unix.STATX_BTIME == 0 {
		return Identity{Inode: raw.Ino}
	}
	return Identity{raw.Ino, time.Unix(raw.Btime.Sec, int64(raw.Btime.Nsec)).UnixNano()}
}

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}
