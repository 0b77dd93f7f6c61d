package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// spareFolder, in the home folder, holds the programs once more, so that one command can mend the loss of rmguard's
// own folder. They are hard links, which take no space.
const spareFolder = ".local/state/rmguard"

// keepsSpare is false on Windows, which could not remove a link to the program that is uninstalling.
func (h Host) keepsSpare() bool { return h.usualPlace() && !h.windows() }

func (h Host) spare(program string) string { return filepath.Join(h.Home, spareFolder, program) }

// addSpare only notes a failure, since the guard works without it.
func (i *Installer) addSpare() {
	h := i.host
	if _, err := os.Stat(h.installed(cliName)); err != nil || !h.keepsSpare() || h.Project != "" || i.DryRun {
		return
	}
	var err error
	if _, tracked := i.manifest.Files[h.spare(cliName)]; !tracked {
		i.manifest.Files[h.spare(cliName)] = trackedFile{MadeFolders: missingFolders(h.spare(cliName))}
		err = i.manifest.write(h.Dir)
	}
	if err = cmp.Or(err, h.linkSpare()); err != nil {
		i.note("no spare copy of rmguard was made: %v", err)
	}
}

func (h Host) linkSpare() (err error) {
	for _, program := range []string{hookName, cliName} {
		err = cmp.Or(err, linkOrCopy(h.installed(program), h.spare(program)))
	}
	return err
}

func linkOrCopy(program, spare string) error {
	installed, err := os.Stat(program)
	if err != nil {
		return err
	}
	if old, err := os.Stat(spare); err == nil && os.SameFile(installed, old) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(spare), 0o700); err != nil {
		return err
	}
	_ = os.Remove(spare)
	if os.Link(program, spare) == nil {
		return nil
	}
	content, err := os.ReadFile(program) // from another volume
	if err != nil {
		return err
	}
	return replaceProgram(spare, string(content))
}

// removeSpare waits for the last agent.
func (i *Installer) removeSpare() error {
	h := i.host
	if !h.keepsSpare() || h.Project != "" || slices.ContainsFunc(All(), func(a *Agent) bool { return a.isRegistered(h) }) {
		return nil
	}
	_ = os.Remove(h.spare(hookName))
	_ = os.Remove(h.spare(cliName))
	removeEmpty([]string{filepath.Dir(h.spare(cliName))})
	return i.forget(h.spare(cliName))
}
