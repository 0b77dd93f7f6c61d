package apply

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/timeline"
)

func setAttributes(file string, node *timeline.Node) error {
	mode := node.Mode
	if !hasOwner(file, node) {
		mode &^= fs.ModeSetuid
		if node.Kind != disk.Folder {
			mode &^= fs.ModeSetgid // they would lend another user's rights
		}
	}
	if node.Kind.IsLink() {
		return disk.SetLinkTime(file, node.Modified)
	}
	if node.Modified != 0 {
		if err := os.Chtimes(file, time.Time{}, time.Unix(0, node.Modified)); err != nil {
			return err
		}
	}
	// Volumes that have no modes, such as FAT, are let pass: the contents matter more.
	if err := os.Chmod(file, mode); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// hasOwner gives something its owner, and reports whether it has that one. Without one it gets its folder's, so that root
// leaves no files of its own in a user's tree.
func hasOwner(file string, node *timeline.Node) bool {
	if node.Owner != (disk.Owner{}) {
		return disk.SetOwner(file, node.Owner)
	}
	if os.Geteuid() == 0 {
		folder, _ := disk.Look(filepath.Dir(file))
		disk.SetOwner(file, folder.Owner)
	}
	return false
}
