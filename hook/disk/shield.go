package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A shielded folder lets no name in it come or go, so that a program which removes the whole home leaves its files.
// The files themselves can still be written. Nothing shields against root.

// NoShields names the file in rmguard's folder by which an uninstall keeps the shields down.
const NoShields = "uninstalled"

// Shield shields a folder, if it is there.
func Shield(folder string) error {
	if IsShielded(folder) {
		return nil
	}
	if err := raiseShield(folder); !IsAbsent(err) {
		return err
	}
	return nil
}

// InFolder runs something that adds, renames or removes names in a private folder, which it makes if need be. It lowers
// the folder's shield meanwhile. Another process may raise that at any moment, so change must bear being run again.
func InFolder(folder string, change func() error) (err error) {
	const tries = 20
	for try := range tries {
		wasShielded := IsShielded(folder)
		if wasShielded {
			if err := lowerShield(folder); err != nil {
				return err
			}
		}
		err = change()
		// The folder may have been missing even if it is there by now, made by another process.
		isMissing := errors.Is(err, fs.ErrNotExist) && (try == 0 || KindAt(folder) == Absent)
		wasRaised := errors.Is(err, fs.ErrPermission) && mayBeShielded(folder)
		if wasShielded {
			_ = raiseShield(folder) // or the next point does
		}
		if isMissing {
			if err := os.MkdirAll(folder, 0o700); err != nil {
				return err
			}
		} else if !wasRaised {
			break
		}
	}
	return err
}

// mayBeShielded also counts a folder that can be written by now, since a third process may have lowered its shield again.
func mayBeShielded(folder string) bool { return IsShielded(folder) || MayWrite(folder) == nil }

// Unshield lowers every shield at or below a folder for good, so that it can be removed.
func Unshield(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && IsShielded(path) {
			_ = lowerShield(path) // the removal that follows names what is left
		}
		return nil
	})
}
