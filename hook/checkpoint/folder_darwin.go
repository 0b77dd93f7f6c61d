package checkpoint

import "golang.org/x/sys/unix"

// datesFolders is true of APFS, which keeps POSIX's promise about a folder's times. FAT and network volumes may not,
// and there every folder is listed every time.
func datesFolders(volume *unix.Statfs_t) bool {
	return unix.ByteSliceToString(volume.Fstypename[:]) == "apfs"
}

// isInCloud reports whether reading something would wait for a download.
func isInCloud(stat *unix.Stat_t) bool { return stat.Flags&unix.SF_DATALESS != 0 }
