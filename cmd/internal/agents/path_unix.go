//go:build unix

package agents

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/shells"
)

// pathOwner stands in the manifest where an agent's name would.
const pathOwner = "path"

// startUpFile is the file that the user's shell reads in a new terminal.
func (h Host) startUpFile(shell string) string {
	switch {
	case shell == "zsh":
		return filepath.Join(h.pathFrom("ZDOTDIR"), ".zshrc")
	case shell == "fish":
		return filepath.Join(h.pathFrom("XDG_CONFIG_HOME", ".config"), "fish", "config.fish")
	case shell == "bash" && h.OS != "darwin":
		return filepath.Join(h.Home, ".bashrc")
	case shell == "bash":
		// A terminal on macOS starts a login shell, for which a new .bash_profile would hide .profile.
		if _, err := os.Stat(filepath.Join(h.Home, ".bash_profile")); err == nil {
			return filepath.Join(h.Home, ".bash_profile")
		}
	case !slices.Contains([]string{"sh", "dash", "ksh", "ash"}, shell):
		return ""
	}
	return filepath.Join(h.Home, ".profile")
}

func (i *Installer) addToPath(bin string) error {
	shell := filepath.Base(cmp.Or(os.Getenv("SHELL"), i.host.loginShell(), "sh"))
	file := i.host.startUpFile(shell)
	if file == "" {
		return fmt.Errorf("rmguard does not know the start-up file of %s; add %s to the PATH there", shell, bin)
	}
	word := shells.Bash.Word(bin)
	if i.host.portable() {
		word = `"$HOME/` + usualFolder + `/bin"`
	}
	line := `export PATH="$PATH":` + word + pathMark
	if shell == "fish" {
		line = "set -gx PATH $PATH " + word + pathMark
	}
	return i.edit(&Agent{Name: pathOwner}, filepath.Dir(file), file, func(text string) (string, error) {
		if strings.Contains(text, line) {
			return text, nil
		}
		if text = withoutPathLine(text); text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text + line + "\n", nil
	})
}

func (i *Installer) removeFromPath(string) error {
	var errs []error
	for path, tracked := range i.manifest.Files {
		if tracked.Agent == pathOwner {
			errs = append(errs, i.restore(path, false, func(text string) (string, error) { return withoutPathLine(text), nil }))
		}
	}
	return errors.Join(errs...)
}

func withoutPathLine(text string) string {
	lines := slices.Collect(strings.Lines(text))
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, pathMark) }), "")
}

// shortName is the path itself, since only Windows has such names.
func shortName(path string) string { return path }
