package disk

import "golang.org/x/sys/unix"

const forLookups = unix.O_RDONLY

// datesFolders is true of APFS, which keeps POSIX's promise about a folder's times. FAT and network volumes may not,
// and there every folder is listed every time.
func datesFolders(volume *unix.Statfs_t) bool {
	return unix.ByteSliceToString(volume.Fstypename[:]) == "apfs"
}

func isInCloud(raw *unix.Stat_t) bool { return raw.Flags&unix.SF_DATALESS != 0 }

// Clone makes a copy that shares its blocks with the original, as APFS can. It keeps the file's time.
func Clone(from, to string) error {
	if err := unix.Clonefile(from, to, unix.CLONE_NOFOLLOW); err != nil {
		return err
	}
	var raw unix.Stat_t
	if err := unix.Lstat(to, &raw); err != nil {
		return err
	}
	// The clone of a locked file is locked too, and could be neither renamed nor removed.
	return unix.Chflags(to, int(raw.Flags&^(unix.UF_IMMUTABLE|unix.UF_APPEND)))
}

// IdentityOf is zero where nothing is.
func IdentityOf(path string) Identity {
	var raw unix.Stat_t
	if unix.Lstat(path, &raw) != nil {
		return Identity{}
	}
	return Identity{raw.Ino, raw.Btim.Nano()}
}

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }
