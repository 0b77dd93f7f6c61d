//go:build linux && (amd64 || arm64)

package disk

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// lookUp is unix.Fstatat without its allocation and its word to the scheduler, which a walk would pay for every file.
func lookUp(folder int, prefix, name string, stat *unix.Stat_t) error {
	var terminated [256]byte
	if len(prefix)+len(name) >= len(terminated) {
		return statAt(folder, prefix+name, stat)
	}
	copy(terminated[copy(terminated[:], prefix):], name)
	_, _, errno := syscall.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(folder),
		uintptr(unsafe.Pointer(&terminated)), uintptr(unsafe.Pointer(stat)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	switch errno {
	case 0:
		return nil
	case unix.EINTR:
		return statAt(folder, prefix+name, stat)
	}
	return errno
}
