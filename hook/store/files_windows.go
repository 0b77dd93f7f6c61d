package store

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"syscall"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

const readFlags = os.O_RDONLY

func attributesOf(info fs.FileInfo) *syscall.Win32FileAttributeData {
	return info.Sys().(*syscall.Win32FileAttributeData)
}

func ownerOf(fs.FileInfo) owner { return owner{} }

func inodeOf(fs.FileInfo) uint64 { return 0 }

func linksOf(fs.FileInfo) int { return 1 }

func setOwner(string, owner) bool { return true }

func setLinkTime(string, int64) error { return nil }

func clone(_, _ string) error { return errors.ErrUnsupported }

// BirthTime is not known: a file that takes a just-deleted name is given the old one's creation time.
func BirthTime(string, fs.FileInfo) int64 { return 0 }

// isInCloud reports whether reading a file would wait for a download.
func isInCloud(info fs.FileInfo) bool {
	const placeholder = windows.FILE_ATTRIBUTE_OFFLINE | windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS
	return !info.IsDir() && attributesOf(info).FileAttributes&placeholder != 0
}

// isJunction relies on Go calling a folder that stands for another one irregular, and not a folder.
func isJunction(info fs.FileInfo) bool {
	return info.Mode().Type() == fs.ModeIrregular && attributesOf(info).FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0
}

// keptModeBits stand for the read-only attribute.
const keptModeBits = 0o200

// canRenameOver is false for what is read-only, and for folders and the links that count as folders.
func canRenameOver(item Item, now fs.FileInfo) bool {
	return item.Kind == File && isFile(now) && now.Mode()&keptModeBits != 0
}

// mayWrite opens a file or folder with the right to add to it, which is how Windows is asked.
func mayWrite(path string) error {
	name, err := windows.UTF16PtrFromString(unlimited(path))
	if err != nil {
		return err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	opened, err := windows.CreateFile(name, windows.FILE_WRITE_DATA, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return err
	}
	return windows.CloseHandle(opened)
}

func diskSpace(path string) (free, size int64, err error) {
	name, err := windows.UTF16PtrFromString(path + `\`)
	if err != nil {
		return 0, 0, err
	}
	var available, total uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &total, nil)
	return int64(available), int64(total), err
}

func moveIfFree(from, to string) error {
	oldName, oldErr := windows.UTF16PtrFromString(unlimited(from))
	newName, newErr := windows.UTF16PtrFromString(unlimited(to))
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	return windows.MoveFile(oldName, newName)
}

// unlimited lifts the limit of 260 characters from an absolute path on a drive.
func unlimited(path string) string {
	if len(path) > 2 && path[1] == ':' {
		return `\\?\` + path
	}
	return path
}

// createSpecial makes a junction, which unlike a symbolic link needs no privilege.
func createSpecial(path string, item Item) error {
	name, err := windows.UTF16PtrFromString(unlimited(path))
	if err != nil || item.Kind != Junction {
		return errors.ErrUnsupported
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_OPEN_REPARSE_POINT|windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err == nil {
		data := mountPoint(item.Target)
		var returned uint32
		err = windows.DeviceIoControl(handle, windows.FSCTL_SET_REPARSE_POINT, &data[0], uint32(len(data)), nil, 0, &returned, nil)
		_ = windows.CloseHandle(handle)
	}
	if err != nil {
		_ = os.Remove(path) // an empty folder must not pass for the junction
	}
	return err
}

// mountPoint lays out a REPARSE_DATA_BUFFER: the tag, six lengths and offsets, then the target's two names.
func mountPoint(target string) []byte {
	substitute, shown := utf16.Encode([]rune(`\??\`+target+"\x00")), utf16.Encode([]rune(target+"\x00"))
	first, second := uint16(2*len(substitute)), uint16(2*len(shown))
	data := binary.LittleEndian.AppendUint32(nil, windows.IO_REPARSE_TAG_MOUNT_POINT)
	for _, words := range [][]uint16{{8 + first + second, 0, 0, first - 2, first, second - 2}, substitute, shown} {
		for _, word := range words {
			data = binary.LittleEndian.AppendUint16(data, word)
		}
	}
	return data
}
