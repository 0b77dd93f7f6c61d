package disk

import (
	"encoding/binary"
	"errors"
	"os"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

// SetOwner has nothing to do: a new file inherits its folder's rights.
func SetOwner(string, Owner) bool { return true }

// SetLinkTime leaves a link with the time at which it was made.
func SetLinkTime(string, int64) error { return nil }

// CanRenameOver is false for what is read-only, and for folders and the links that count as folders.
func CanRenameOver(next, there *Stat) bool {
	return next.Kind == File && there.Kind == File && there.Mode&0o200 != 0
}

// MoveIfFree renames a file to a name that is not taken.
func MoveIfFree(from, to string) error {
	oldName, oldErr := windows.UTF16PtrFromString(unlimited(from))
	newName, newErr := windows.UTF16PtrFromString(unlimited(to))
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	return windows.MoveFile(oldName, newName)
}

// SyncFolder has nothing to do, since NTFS logs a rename.
func SyncFolder(string) error { return nil }

// MakeSpecial makes a junction, which unlike a symbolic link needs no privilege.
func MakeSpecial(path string, like *Stat) error {
	name, err := windows.UTF16PtrFromString(unlimited(path))
	if err != nil || like.Kind != Junction {
		return errors.ErrUnsupported
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_OPEN_REPARSE_POINT|windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err == nil {
		data := mountPoint(like.Target)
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
