//go:build windows

package resolve_windows

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"rmguard/shells/paths"
)

const grammar = paths.Windows

// Machine is the computer that the program runs on.
type Machine struct{}

func (Machine) OS() paths.OS { return grammar }

func (Machine) Getenv(name string) (string, bool) { return os.LookupEnv(name) }

func (Machine) Home() string {
	home := os.Getenv("USERPROFILE")
	if !grammar.IsAbs(home) {
		home, _ = windows.GetCurrentProcessToken().GetUserProfileDirectory()
	}
	if !grammar.IsAbs(home) {
		return ""
	}
	return grammar.Clean(home)
}

// HomeOf looks beside the user's own profile, because looking an account up can contact a domain controller.
func (m Machine) HomeOf(user string) string {
	home := grammar.Join(grammar.Parent(m.Home()), user)
	if user == "" || strings.ContainsAny(user, `/\`) || grammar.Clean(home) != home || m.Lstat(home).Kind == paths.Absent {
		return ""
	}
	return home
}

// KnownFolders reads the registry key behind SHGetKnownFolderPath, which spares every judgement the loading of shell32.dll.
func (Machine) KnownFolders() []paths.Folder {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders`, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	var folders []paths.Folder
	add := func(role paths.Role, names ...string) {
		for _, name := range names {
			value, _, _ := key.GetStringValue(name)
			if path, _ := registry.ExpandString(value); grammar.IsAbs(path) {
				folders = append(folders, paths.Folder{Path: grammar.Clean(path), Role: role})
			}
		}
	}
	add(paths.Personal, "Personal", "Desktop", "My Pictures", "My Music", "My Video")
	add(paths.Downloads, "{374DE290-123F-4565-9164-39C4925E467B}")
	add(paths.Settings, "AppData", "Local AppData")
	return folders
}
