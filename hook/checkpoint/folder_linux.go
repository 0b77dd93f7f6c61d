package checkpoint

import "golang.org/x/sys/unix"

const zfsMagic = 0x2fc12fc1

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
