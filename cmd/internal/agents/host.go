package agents

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Host is the user's machine. Paths are native and absolute.
type Host struct {
	OS   string // a GOOS value
	Home string
	Dir  string // rmguard's folder
	Work string // the folder whose project settings count

	root string // stands before system-wide paths; empty outside tests
}

const hookName = "rmguard-hook"

func (h Host) windows() bool { return h.OS == "windows" }

// installedHook is the native path that the agents run.
func (h Host) installedHook() string {
	if h.windows() {
		return filepath.Join(h.Dir, "bin", hookName+".exe")
	}
	return filepath.Join(h.Dir, "bin", hookName)
}

// hookPath has forward slashes, which every shell on Windows takes and none reads as an escape.
func (h Host) hookPath() string { return filepath.ToSlash(h.installedHook()) }

// pathFrom is the path in an environment variable, or else a path under the home folder.
func (h Host) pathFrom(variable string, underHome ...string) string {
	path := os.Getenv(variable)
	switch {
	case path == "":
		return filepath.Join(append([]string{h.Home}, underHome...)...)
	case path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/"):
		return filepath.Join(h.Home, path[1:])
	case !filepath.IsAbs(path):
		return filepath.Join(h.Work, path)
	}
	return filepath.Clean(path)
}

// systemFile is an administrator's settings file: the one that variable names, or this system's usual one.
func (h Host) systemFile(variable, linux, darwin, windows string) string {
	switch {
	case os.Getenv(variable) != "":
		return h.pathFrom(variable)
	case h.windows():
		return filepath.Join(h.root, windows)
	case h.OS == "darwin":
		return filepath.Join(h.root, darwin)
	}
	return filepath.Join(h.root, linux)
}

// projectFolders leads from the top of the repository down to the working folder.
func (h Host) projectFolders() []string {
	var folders []string
	for dir := h.Work; ; dir = filepath.Dir(dir) {
		folders = append([]string{dir}, folders...)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return folders
		}
		if dir == filepath.Dir(dir) {
			return []string{h.Work}
		}
	}
}

// projectFiles lists those names in each project folder, the nearest last.
func (h Host) projectFiles(names ...string) (files []string) {
	for _, dir := range h.projectFolders() {
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// loginShell is the account's shell. macOS keeps it outside /etc/passwd, and SHELL stands in there.
func (h Host) loginShell() string {
	accounts, _ := os.ReadFile(filepath.Join(h.root, "/etc/passwd"))
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(strings.TrimSpace(line), ":"); len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) {
			return fields[6]
		}
	}
	return os.Getenv("SHELL")
}

func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}
