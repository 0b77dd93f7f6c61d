//go:build unix

package disk

import (
	"io/fs"
	"os"
)

// shieldMode has no right to write. Its sticky bit tells it from a mode that a person has set.
const shieldMode = 0o500 | fs.ModeSticky

// IsShielded reports whether a folder has its shield up.
func IsShielded(folder string) bool {
	stat, _ := lstat(folder)
	return stat.Kind == Folder && stat.Mode&(fs.ModePerm|fs.ModeSticky) == shieldMode
}

func raiseShield(folder string) error { return os.Chmod(folder, shieldMode) }

func lowerShield(folder string) error { return os.Chmod(folder, 0o700) }
