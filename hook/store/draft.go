package store

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// moveIntoPlace renames a draft over what is there now, which is nil if nothing was.
func moveIntoPlace(draft string, item Item, now fs.FileInfo) error {
	if now == nil {
		return moveIfFree(draft, item.Path)
	}
	if !canRenameOver(item, now) {
		if err := os.Remove(item.Path); err != nil {
			return err
		}
	}
	return rename(draft, item.Path)
}

func (w *writer) draft(item Item, draft string) (err error) {
	switch item.Kind {
	case File:
		return w.draftFile(item, draft)
	case Symlink:
		err = os.Symlink(item.Target, draft)
	default:
		err = createSpecial(draft, item)
	}
	if err != nil {
		return err
	}
	return setAttributes(draft, item)
}

func (w *writer) draftFile(item Item, draft string) error {
	contents, err := w.OpenItem(item)
	if errors.Is(err, fs.ErrPermission) && item.Ref.form == shared {
		return os.Link(w.fileOf(item), draft) // it was linked because it could not be read
	}
	if err != nil {
		return err
	}
	defer contents.Close()
	opened, err := openHandle(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	file := &sparseFile{file: opened}
	_, err = io.Copy(io.MultiWriter(file, w), contents)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return setAttributes(draft, item)
}

func setAttributes(path string, item Item) error {
	mode := item.Mode
	if !setOwner(path, ownerFor(path, item)) || !item.owner.known {
		mode &^= fs.ModeSetuid
		if item.Kind != Folder {
			mode &^= fs.ModeSetgid // they would lend another user's rights
		}
	}
	if item.isLink() {
		return setLinkTime(path, item.Modified)
	}
	if err := os.Chtimes(path, time.Time{}, time.Unix(0, item.Modified)); err != nil {
		return err
	}
	return setMode(path, mode)
}

// ownerFor gives an item without an owner that of its folder, so that root leaves no files of its own in a user's tree.
func ownerFor(path string, item Item) owner {
	if item.owner.known || os.Geteuid() != 0 {
		return item.owner
	}
	if folder, err := os.Lstat(filepath.Dir(path)); err == nil {
		return ownerOf(folder)
	}
	return owner{}
}

// setMode lets pass the volumes that have no modes, such as FAT: the contents matter more.
func setMode(path string, mode fs.FileMode) error {
	if err := os.Chmod(path, mode); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
