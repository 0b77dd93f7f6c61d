package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rmguard/hook/disk"
)

// CheckPurge refuses a folder that may hold more than rmguard's files, as one that RMGUARD_HOME names can.
func (h Host) CheckPurge() error {
	if _, err := os.Stat(h.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	folder := resolved(h.Dir)
	m, _ := readManifest(h.Dir)
	named := strings.Trim(filepath.Base(folder), ".") == cliName && (len(m.Binaries) > 0 || filepath.Base(folder) == usualFolder)
	// A home, or its Documents, may have been empty at the first install.
	below, _ := filepath.Rel(folder, resolved(h.Home))
	personal := filepath.IsLocal(below) || filepath.Dir(folder) == resolved(h.Home) && !strings.HasPrefix(filepath.Base(folder), ".")
	if (m.OwnsFolder || named) && !personal && !isFolder(filepath.Join(folder, ".git")) {
		return nil
	}
	return fmt.Errorf("%s may hold files that are not rmguard's; run uninstall without --purge, then delete the folder yourself", folder)
}

// Unshield lets the person delete rmguard's folder, until the next install.
func (h Host) Unshield() {
	if disk.KindAt(filepath.Join(h.Dir, "bin")) == disk.Folder {
		_ = os.WriteFile(filepath.Join(h.Dir, disk.NoShields), nil, 0o600) // or a running session raises them again
	}
	disk.Unshield(resolved(h.Dir))
}

// Purge removes a folder that has passed CheckPurge, and a link that leads to it.
func (h Host) Purge() error {
	disk.Unshield(resolved(h.Dir))
	if self, _ := os.Executable(); h.windows() && strings.EqualFold(resolved(self), resolved(h.installed(cliName))) {
		// Windows lets a running program be moved but not deleted.
		_ = os.MkdirAll(os.TempDir(), 0o700) // which a wipe of the home takes too
		_ = os.Rename(self, filepath.Join(os.TempDir(), fmt.Sprintf("rmguard-uninstalled-%d.tmp", os.Getpid())))
	}
	if err := cmp.Or(removeTree(resolved(h.Dir)), removeTree(h.Dir)); err != nil {
		return fmt.Errorf("%s could not be removed whole; delete what is left: %w", h.Dir, err)
	}
	return nil
}

// removeTree follows no link. Unlike os.RemoveAll it gets through read-only folders, and works under wine.
func removeTree(path string) (first error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && info.IsDir() {
		_ = os.Chmod(path, 0o700)
		children, _ := os.ReadDir(path)
		for _, child := range children {
			first = cmp.Or(first, removeTree(filepath.Join(path, child.Name())))
		}
	}
	return cmp.Or(first, os.Remove(path))
}
