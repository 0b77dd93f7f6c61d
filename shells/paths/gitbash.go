package paths

import (
	"path"
	"strconv"
	"strings"
)

// FromGitBash turns a path as Git Bash, Cygwin or WSL write it into a typed Windows path. Other paths, and every path
// on another system, come back unchanged.
func FromGitBash(m Machine, typed string) string {
	switch {
	case m.OS() != Windows:
		return typed
	case len(typed) == 2 && hasDrive(typed):
		return driveRoot(typed[0])
	case !strings.HasPrefix(typed, "/") || Windows.IsAbs(typed):
		return typed
	}
	// ".." can climb from one drive to "/" and into another, so it goes first.
	slashed := strings.ReplaceAll(typed, `\`, "/")
	mapped := mountedAt(m, path.Clean(slashed))
	if strings.HasSuffix(slashed, "/") && !strings.HasSuffix(mapped, "/") {
		return mapped + "/"
	}
	return mapped
}

func mountedAt(m Machine, p string) string {
	for _, prefix := range [...]string{"/", "/mnt/", "/cygdrive/", "/proc/cygdrive/"} {
		if inside, ok := strings.CutPrefix(p, prefix); ok {
			if drive, rest, _ := strings.Cut(inside, "/"); len(drive) == 1 && isLetter(drive[0]) || len(drive) == 2 && hasDrive(drive) {
				return driveRoot(drive[0]) + rest
			}
		}
	}
	switch top, rest, _ := strings.Cut(p[1:], "/"); {
	case top == "tmp":
		return Windows.Join(envPath(m, "TEMP", envPath(m, "TMP", m.Home()+"/AppData/Local/Temp")), rest)
	case top == "bin":
		return Windows.Join(gitBashRoot(m)+"/usr/bin", rest)
	case top == "dev" && len(rest) > 2 && rest[:2] == "sd" && isLetter(rest[2]):
		return devicePrefix + "PhysicalDrive" + strconv.Itoa(int(rest[2]|0x20-'a'))
	case top == "dev" && (rest == "null" || rest == "tty" || strings.HasPrefix(rest, "std")):
		return devicePrefix + "NUL"
	}
	return Windows.Join(gitBashRoot(m), p[1:])
}

// gitBashRoot is the folder that Git Bash calls "/".
func gitBashRoot(m Machine) string {
	root := envPath(m, "EXEPATH", "")
	if root == "" {
		return envPath(m, "ProgramFiles", systemDrive(m)+"Program Files") + "/Git"
	}
	if Windows.Same(Windows.Base(root), "bin") {
		return Windows.Parent(root)
	}
	return root
}

func systemDrive(m Machine) string {
	if drive, _ := m.Getenv("SystemDrive"); hasDrive(drive) {
		return driveRoot(drive[0])
	}
	return "C:/"
}

// envPath returns the canonical form of a variable that holds an absolute path, or else fallback.
func envPath(m Machine, name, fallback string) string {
	if value, _ := m.Getenv(name); m.OS().IsAbs(value) {
		return m.OS().Clean(value)
	}
	return fallback
}
