package agents

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/agents/settings"
)

func switchedOff(message, fix string) Finding {
	return Finding{ID: "switched-off", Severity: Problem, Message: message, Fix: fix}
}

func fileDropped(path, why string) Finding {
	return Finding{ID: "bad-settings", Severity: Problem, Message: "the agent cannot use " + path + ": " + why, Fix: "correct that file"}
}

// lastSetting returns a setting as JSON from the last of files that has it.
func lastSetting(files []string, key ...string) (value, path string) {
	for _, path := range slices.Backward(files) {
		file, _ := settings.Read(path)
		if value, _ := (settings.JSON{}).Value(file.Text, key...); value != "" {
			return value, path
		}
	}
	return "", ""
}

// decodeSetting leaves into as it is when the setting is missing or has another shape.
func decodeSetting[T any](path string, into *T, key ...string) {
	value, _ := lastSetting([]string{path}, key...)
	_ = json.Unmarshal([]byte(value), into)
}

// settingIs reports a setting that has the value off. Later files override earlier ones.
func settingIs(off string, files []string, key ...string) []Finding {
	value, path := lastSetting(files, key...)
	if value != off {
		return nil
	}
	return []Finding{switchedOff(path+" sets "+strings.Join(key, ".")+" to "+off, "remove that setting")}
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
}

func variablesSet(names ...string) (found []Finding) {
	for _, name := range names {
		if isOn(os.Getenv(name)) {
			found = append(found, switchedOff("the environment variable "+name+" turns hooks off", "unset it"))
		}
	}
	return found
}

// offFlagsInAliases finds a shell start-up file that launches the agent with its hooks off.
func (a *Agent) offFlagsInAliases(h Host) (found []Finding) {
	names := []string{".bashrc", ".bash_aliases", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".config/fish/config.fish"}
	if h.windows() {
		names = append(names, "Documents/PowerShell/Microsoft.PowerShell_profile.ps1", "Documents/WindowsPowerShell/Microsoft.PowerShell_profile.ps1")
	}
	for _, flag := range a.offFlags {
		launch := regexp.MustCompile(`(?m)^[^#\n]*\b` + a.programs[0] + `(\.exe)?( [^#\n;|&]*)? ` + regexp.QuoteMeta(flag) + `([^\w-]|$)`)
		for _, name := range names {
			if file, _ := settings.Read(filepath.Join(h.Home, name)); launch.MatchString(file.Text) {
				found = append(found, switchedOff(file.Path+" starts "+a.programs[0]+" with "+flag+", which turns hooks off", "remove that option"))
			}
		}
	}
	return found
}
