package release

import (
	"os"
	"path/filepath"
	"strings"
)

// Manager is a package manager that keeps a copy of the programs up to date.
type Manager struct {
	Name string
	// Upgrade tells the user how to get a newer release from it.
	Upgrade string
	// Folder holds its programs, whatever their version.
	Folder string
}

// ManagerOf tells who keeps the programs in a folder. npx's cache and a project's node_modules have no manager: the one
// is thrown away, and an agent writes in the other.
func ManagerOf(folder string) (Manager, bool) {
	real, err := filepath.EvalSymlinks(folder)
	if err != nil || !exists(real, Program("rmguard")) {
		return Manager{}, false
	}
	path := filepath.ToSlash(real)
	if prefix, _, found := strings.Cut(path, "/Cellar/rmguard/"); found {
		return Manager{"Homebrew", "run: brew upgrade rmguard", filepath.Join(prefix, "opt", "rmguard", "bin")}, true
	}
	if prefix, _, found := strings.Cut(path, "/apps/rmguard/"); found && exists(prefix, "shims") {
		return Manager{"Scoop", "run: scoop update rmguard", filepath.Join(prefix, "apps", "rmguard", "current")}, true
	}
	// The plugin's folder changes with its version, so it has none to follow.
	if exists(real, "..", ".claude-plugin") || exists(real, "..", "..", ".claude-plugin") {
		return Manager{Name: "Claude Code's plugin", Upgrade: "run: claude plugin update rmguard"}, true
	}
	if prefix, _, found := strings.Cut(path, "/node_modules/"); found {
		if !strings.Contains(path, "/node_modules/@rmguard/") || !isGlobal(prefix) {
			return Manager{}, false
		}
		return Manager{"npm", "run: npm install --global rmguard@latest", real}, true
	}
	for _, format := range []string{"deb", "rpm"} {
		if filepath.Base(real) == "bin" && exists(real, "..", "share", "rmguard", format) {
			return Manager{"the " + format + " package", "install the newer ." + format + " file", real}, true
		}
	}
	return Manager{}, false
}

// isGlobal looks for the command that npm makes for a global package, on Unix and on Windows.
func isGlobal(prefix string) bool {
	return filepath.Base(prefix) == "lib" && exists(prefix, "..", "bin", "rmguard") || exists(prefix, "rmguard.cmd")
}

func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return err == nil
}
