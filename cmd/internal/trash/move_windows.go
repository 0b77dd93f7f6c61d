package trash

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"rmguard/shells/paths"
)

// Move puts path, which is absolute and has no link before its last name, in its drive's Recycle Bin. It returns the
// trash that it used, in words that follow "moved to".
//
// The shell's own calls delete outright whatever the bin will not take. So this does what they do when they recycle:
// it writes a record named $I..., and renames the item to the matching $R... name.
func Move(_ paths.Machine, path string) (string, error) {
	bin, err := binOf(path)
	if err != nil {
		return "", err
	}
	record, err := binRecord(path)
	if err != nil {
		return "", err
	}
	for {
		name := randomName() + filepath.Ext(path)
		recordPath, place := filepath.Join(bin, "$I"+name), filepath.Join(bin, "$R"+name)
		if _, err := os.Lstat(place); err == nil {
			continue
		}
		if err := writeNew(recordPath, record); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", fmt.Errorf("the Recycle Bin cannot be written: %w", err)
		}
		if err := os.Rename(path, place); err != nil {
			_ = os.Remove(recordPath)
			return "", errors.Unwrap(err)
		}
		return "the Recycle Bin", nil
	}
}

// binRecord is version 2 of the record: the size, the time and the path to restore to.
func binRecord(path string) ([]byte, error) {
	name, err := windows.UTF16FromString(path)
	if err != nil {
		return nil, err
	}
	header := struct {
		Version, Size int64
		Deleted       windows.Filetime
		NameLength    uint32
	}{2, treeSize(path), windows.NsecToFiletime(time.Now().UnixNano()), uint32(len(name))}
	record, err := binary.Append(nil, binary.LittleEndian, header)
	if err != nil {
		return nil, err
	}
	return binary.Append(record, binary.LittleEndian, name)
}

// treeSize is only shown to the user, so what cannot be read counts for nothing.
func treeSize(root string) (size int64) {
	_ = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}

// binOf returns the user's folder in the Recycle Bin of the volume that holds path.
func binOf(path string) (string, error) {
	parent, err := windows.UTF16PtrFromString(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	root := make([]uint16, windows.MAX_LONG_PATH)
	if err := windows.GetVolumePathName(parent, &root[0], uint32(len(root))); err != nil {
		return "", err
	}
	var features uint32
	if err := windows.GetVolumeInformation(&root[0], nil, 0, nil, nil, &features, nil, 0); err != nil {
		return "", err
	}
	top := windows.UTF16ToString(root)
	if windows.GetDriveType(&root[0]) != windows.DRIVE_FIXED || features&windows.FILE_PERSISTENT_ACLS == 0 {
		return "", fmt.Errorf("%s has no Recycle Bin that rmguard can use: it is a network, removable or FAT drive", top)
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "", err
	}
	sid := user.User.Sid.String()
	bin := filepath.Join(top, "$Recycle.Bin", sid)
	if _, err := os.Stat(bin); err == nil {
		return bin, nil
	}
	if err := makeBin(bin, sid); err != nil {
		return "", fmt.Errorf("the Recycle Bin of %s cannot be made: %w", top, err)
	}
	return bin, nil
}

// makeBin sets up a bin on a drive where the user has never recycled: hidden, private, and marked as a bin for Explorer.
func makeBin(bin, sid string) error {
	if err := os.MkdirAll(filepath.Dir(bin), 0o777); err != nil {
		return err
	}
	private, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;BA)(A;OICI;FA;;;SY)(A;OICI;FA;;;" + sid + ")")
	if err != nil {
		return err
	}
	security := windows.SecurityAttributes{SecurityDescriptor: private}
	security.Length = uint32(unsafe.Sizeof(security))
	if err := windows.CreateDirectory(windows.StringToUTF16Ptr(bin), &security); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	marker := filepath.Join(bin, "desktop.ini")
	err = writeNew(marker, []byte("[.ShellClassInfo]\r\nCLSID={645FF040-5081-101B-9F08-00AA002F954E}\r\n"))
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	for _, path := range []string{marker, bin, filepath.Dir(bin)} {
		_ = windows.SetFileAttributes(windows.StringToUTF16Ptr(path), windows.FILE_ATTRIBUTE_HIDDEN|windows.FILE_ATTRIBUTE_SYSTEM)
	}
	return nil
}
