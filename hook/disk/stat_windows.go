package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

func lstat(path string) (Stat, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stat{}, err
	}
	return statFrom(info), nil
}

// StatOf looks at an open file.
func StatOf(file *os.File) (Stat, error) {
	info, err := file.Stat()
	if err != nil {
		return Stat{}, err
	}
	return statFrom(info), nil
}

func statFrom(info fs.FileInfo) Stat {
	const placeholder = windows.FILE_ATTRIBUTE_OFFLINE | windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS
	raw := info.Sys().(*syscall.Win32FileAttributeData)
	s := Stat{Kind: File, Mode: info.Mode().Perm(), Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Changed = max(s.Modified, raw.CreationTime.Nanoseconds()) // a copy is made later than it was written
	switch {
	case raw.FileAttributes&placeholder != 0:
		s.Kind = InCloud
	case info.IsDir():
		s.Kind, s.Size = Folder, 0
	case info.Mode()&fs.ModeSymlink != 0:
		s.Kind = Link
	case raw.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		s.Kind = Junction
	}
	return s
}

// openHandle lets others go on writing, renaming and deleting what it opens, which os.Open does not.
func openHandle(path string, access uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(unlimited(path))
	if err != nil {
		return 0, err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	return windows.CreateFile(name, access, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
}

// unlimited lifts the limit of 260 characters from an absolute path on a drive.
func unlimited(path string) string {
	path = filepath.FromSlash(path)
	if len(path) > 2 && path[1] == ':' {
		return `\\?\` + path
	}
	return path
}

func openToRead(path string) (*os.File, error) {
	handle, err := openHandle(path, windows.GENERIC_READ)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// IdentityOf is zero where nothing is. NTFS counts the uses of a file's number in the number itself. It has no Born,
// since a file that takes a just-deleted name is given the old one's creation time.
func IdentityOf(path string) Identity {
	info := informationOn(path)
	return Identity{Inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
}

// HasOtherNames reports whether a file can still be written to once this name has gone.
func HasOtherNames(path string) bool { return informationOn(path).NumberOfLinks > 1 }

func informationOn(path string) (info windows.ByHandleFileInformation) {
	if handle, err := openHandle(path, 0); err == nil {
		_ = windows.GetFileInformationByHandle(handle, &info) // which leaves it zero if it fails
		_ = windows.CloseHandle(handle)
	}
	return info
}

// IsOwn is false, since no owner is known here.
func (s *Stat) IsOwn() bool { return false }

// Clone is not known to NTFS.
func Clone(_, _ string) error { return errors.ErrUnsupported }

// MayWrite opens a file or folder with the right to add to it, which is how Windows is asked.
func MayWrite(path string) error {
	handle, err := openHandle(path, windows.FILE_WRITE_DATA)
	if err != nil {
		return err
	}
	return windows.CloseHandle(handle)
}

// Space returns the free bytes of a path's volume, and its size.
func Space(path string) (free, size int64, err error) {
	name, err := windows.UTF16PtrFromString(path + `\`)
	if err != nil {
		return 0, 0, err
	}
	var available, total uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &total, nil)
	return int64(available), int64(total), err
}

// ShareRange takes a reader's lock on some bytes of a file, or fails at once.
func ShareRange(file *os.File, start, length int64) (release func(), err error) {
	handle, place := windows.Handle(file.Fd()), &windows.Overlapped{Offset: uint32(start)}
	if err := windows.LockFileEx(handle, windows.LOCKFILE_FAIL_IMMEDIATELY, 0, uint32(length), 0, place); err != nil {
		return nil, err
	}
	return func() { _ = windows.UnlockFileEx(handle, 0, uint32(length), 0, place) }, nil
}
