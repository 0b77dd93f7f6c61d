//go:build amd64 || arm64

package unixdisk

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"rmguard/shells/paths"
)

// These do what unix.Lstat and os.File.ReadDir do, with their buffers on the stack. The prefilter's pass may not
// allocate, and each new page of heap is a measurable part of a verdict's time.

func lstat(path string, stat *unix.Stat_t) error {
	var name [512]byte
	if len(path) >= len(name) || strings.IndexByte(path, 0) >= 0 {
		return unix.Lstat(path, stat)
	}
	copy(name[:], path)
	cwd := unix.AT_FDCWD
	_, _, number := unix.Syscall6(unix.SYS_NEWFSTATAT, uintptr(cwd), uintptr(unsafe.Pointer(&name)), uintptr(unsafe.Pointer(stat)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	if number != 0 {
		return number
	}
	return nil
}

// readEntries stops once it has limit of them, and closes fd.
func readEntries(fd int, dir string, limit int) (entries []paths.Entry, err error) {
	defer unix.Close(fd)
	const lengthAt, typeAt, nameAt = unsafe.Offsetof(unix.Dirent{}.Reclen), unsafe.Offsetof(unix.Dirent{}.Type), unsafe.Offsetof(unix.Dirent{}.Name)
	var buffer [4096]byte
	for len(entries) < limit {
		var n int
		if err := retry(func() (err error) { n, err = unix.Getdents(fd, buffer[:]); return err }); err != nil {
			return entries, pathError("list", dir, err)
		} else if n == 0 {
			break
		}
		for record := buffer[:n]; len(record) > 0; record = record[binary.NativeEndian.Uint16(record[lengthAt:]):] {
			if name := record[nameAt:][:bytes.IndexByte(record[nameAt:], 0)]; string(name) != "." && string(name) != ".." {
				entries = append(entries, entryOf(dir, string(name), record[typeAt]))
			}
		}
	}
	return entries, nil
}

func entryOf(dir, name string, direntType byte) paths.Entry {
	if direntType == unix.DT_UNKNOWN { // not every filesystem tells
		return paths.Entry{Name: name, Kind: Disk{}.Lstat(dir + "/" + name).Kind}
	}
	return paths.Entry{Name: name, Kind: kindOfMode(uint32(direntType) << 12)}
}
