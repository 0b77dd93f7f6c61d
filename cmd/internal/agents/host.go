package agents

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"rmguard/hook/agent"
	"rmguard/shells"
)

// Host is the user's machine. Paths are native and absolute.
type Host struct {
	OS   string // a GOOS value
	Home string
	Dir  string // rmguard's folder
	Work string // the folder whose project settings count

	// Project, if set, is the top of the project whose shared settings get the entries, in place of the user's.
	Project string

	root     string // stands before system-wide paths; empty outside tests
	absolute bool   // entries name rmguard by its full path, even where ~ would do
	// noFailureEvent says that the agent here is too old to know its event after a failed call.
	noFailureEvent bool
	writtenBy      release // entries are worded as by that release
}

// The programs, without the ending that they have on Windows.
const (
	hookName = "rmguard-hook"
	cliName  = "rmguard"
)

const usualFolder = ".rmguard"

func (h Host) windows() bool { return h.OS == "windows" }

// ForProject turns to the shared settings of the project that the working folder is in.
func (h Host) ForProject() Host {
	h.Project = h.projectFolders()[0]
	return h
}

// ProjectIsHome reports whether the project's settings would be the user's own.
func (h Host) ProjectIsHome() bool { return resolved(h.Project) == resolved(h.Home) }

// installed is the native path of one of our programs.
func (h Host) installed(program string) string {
	if h.windows() {
		program += ".exe"
	}
	return filepath.Join(h.Dir, "bin", program)
}

func (h Host) installedHook() string { return h.installed(hookName) }

// programPath has forward slashes, which every shell on Windows takes and none reads as an escape.
func (h Host) programPath(program string) string { return filepath.ToSlash(h.installed(program)) }

// plainPath is a native path of the program that needs no quotes in any shell, if there is one. On Windows a folder's
// short name may give it.
func (h Host) plainPath(program string) (path string, exists bool) {
	needsQuotes := func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune("/:._-~", char)
	}
	long := h.installed(program)
	for _, path := range []string{long, filepath.Join(shortName(filepath.Dir(h.Dir)), filepath.Base(h.Dir), "bin", filepath.Base(long))} {
		if !strings.ContainsFunc(filepath.ToSlash(path), needsQuotes) {
			return path, true
		}
	}
	return long, false
}

func (h Host) hookPath() string { return h.programPath(hookName) }

// portable reports whether entries can start from ~, and so hold on another machine that the settings are synced to.
// On Windows they cannot: no shell, or one whose ~ may be a network drive, launches them there.
func (h Host) portable() bool {
	return !h.absolute && !h.windows() && h.usualPlace()
}

func (h Host) usualPlace() bool { return h.Dir == filepath.Join(h.Home, usualFolder) }

// TypedProgram is the installed rmguard as the user's shell takes it.
func (h Host) TypedProgram() string {
	if h.windows() {
		return "& " + shells.PowerShell.Quote(h.installed(cliName))
	}
	return shells.Bash.Word(h.installed(cliName))
}

// settingsFolder is the first of the folders that applies here.
func (h Host) settingsFolder(folders []agent.Folder) string {
	for _, folder := range folders {
		if (h.windows() || !folder.WindowsOnly) && (folder.Variable == "" || os.Getenv(folder.Variable) != "") {
			return filepath.Join(h.pathFrom(folder.Variable), folder.Below)
		}
	}
	return h.Home
}

// expandHome replaces a leading ~, as a shell does.
func (h Host) expandHome(path string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(h.Home, path[1:])
	}
	return path
}

// pathFrom is the path in an environment variable, or else a path under the home folder.
func (h Host) pathFrom(variable string, underHome ...string) string {
	path := h.expandHome(os.Getenv(variable))
	switch {
	case path == "":
		return filepath.Join(append([]string{h.Home}, underHome...)...)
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
