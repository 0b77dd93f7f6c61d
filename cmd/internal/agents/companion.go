package agents

import (
	"path/filepath"
	"strings"

	"rmguard/cmd/internal/agents/settings"
)

// companion gives a second file that is rmguard's alone. Its text is "" where it is not needed.
type companion func(h Host, folder string) (path, text string)

func (i *Installer) addCompanion(a *Agent, folder string) error {
	if a.companion == nil || i.host.Project != "" {
		return nil
	}
	path, text := a.companion(i.host, folder)
	if text == "" {
		return nil
	}
	return i.edit(a, folder, path, func(string) (string, error) { return text, nil })
}

func (i *Installer) removeCompanion(a *Agent, folder string) error {
	if a.companion == nil || i.host.Project != "" {
		return nil
	}
	path, _ := a.companion(i.host, folder)
	return i.removeOwnFile(path, cliName)
}

// removeOwnFile leaves a file that lacks the mark. Without a manifest it cannot know whether install made the folder,
// and removes only an empty one that has our name.
func (i *Installer) removeOwnFile(path, mark string) error {
	if now, _ := settings.Read(path); strings.Contains(now.Text, mark) {
		gone := settings.File{Path: path}
		if err := put(gone); err != nil {
			return err
		}
		i.result.Changes = append(i.result.Changes, Change{now, gone})
	}
	if folder := filepath.Dir(path); filepath.Base(folder) == cliName {
		removeEmpty([]string{folder})
	}
	return i.forget(path)
}
