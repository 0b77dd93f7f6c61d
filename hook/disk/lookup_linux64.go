//go:build linux && (amd64 || arm64)

package disk

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// lookUp is unix.Fstatat without its allocation, which a walk would pay for every file.
func lookUp(folder int, name string, stat *unix.Stat_t) error {
	var terminated [unix.NAME_MAX + 1]byte
	if copy(terminated[:unix.NAME_MAX], name) < len(name) {
		return unix.Fstatat(folder, name, stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	_, _, errno := unix.Syscall6(unix.SYS_NEWFSTATAT, uintptr(folder),
		uintptr(unsafe.Pointer(&terminated)), uintptr(unsafe.Pointer(stat)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
