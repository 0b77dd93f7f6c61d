//go:build darwin

package resolve_darwin

import (
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"rmguard/shells/paths"
)

// Spelling takes the kernel's name for a file when that is the same path in another case or normal form, or when path
// goes by inode number. Any other answer, such as another name of a hard-linked file, is ignored.
func (m Machine) Spelling(path string) string {
	stored := fullPath(path)
	if paths.MacOS.Same(stored, path) ||
		strings.HasPrefix(path, "/.vol/") && paths.MacOS.IsAbs(stored) && m.Lstat(stored).ID == m.Lstat(path).ID {
		return stored
	}
	return path
}

// fullPath uses getattrlist, which needs no open file. F_GETPATH does, and opening Documents can bring up a privacy prompt.
func fullPath(path string) string {
	name, err := unix.BytePtrFromString(path)
	if err != nil {
		return ""
	}
	request := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_FULLPATH}
	var reply struct {
		size   uint32
		offset int32 // of the text, from this field
		length uint32
		text   [unix.PathMax]byte
	}
	//nolint:staticcheck // x/sys has no wrapper for this call
	_, _, errno := unix.Syscall6(unix.SYS_GETATTRLIST, uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(&request)),
		uintptr(unsafe.Pointer(&reply)), unsafe.Sizeof(reply), unix.FSOPT_NOFOLLOW, 0)
	if errno != 0 || reply.offset != 8 || reply.length > unix.PathMax {
		return ""
	}
	return unix.ByteSliceToString(reply.text[:reply.length])
}
