package agents

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	releases "rmguard/cmd/internal/release"
)

// Agents run copies of a package's programs, and never links to them, so that removing the package blocks nothing.
// This file keeps those copies up to date.

// packagePatience is how long a package's programs have to show that they run.
const packagePatience = 10 * time.Second

// packageAt returns the lasting folder of the package whose programs are in a folder, and a text that changes when they
// do. Both are "" if no manager keeps them.
func packageAt(folder string) (lasting, stamp string) {
	manager, managed := releases.ManagerOf(folder)
	if !managed {
		return "", ""
	}
	// Every release gives its files the same date, so the folder's own counts too.
	stamp = resolved(folder)
	for _, name := range append(binaryNames(), ".") {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil {
			stamp += fmt.Sprintf(" %d:%d", info.Size(), info.ModTime().UnixNano())
		}
	}
	return manager.Folder, stamp
}

// Manager returns the package manager that the installed programs came from, while it still has them. With nothing
// installed, it returns that of the running program.
func Manager(rmguardDir string) (releases.Manager, bool) {
	m, _ := readManifest(rmguardDir)
	if len(m.Binaries) == 0 {
		self, _ := os.Executable()
		return releases.ManagerOf(filepath.Dir(resolved(self)))
	}
	if m.Package == "" {
		return releases.Manager{}, false
	}
	return releases.ManagerOf(m.Package)
}

// changedPackage returns the version of a package that is there, and may differ from what was copied. Otherwise it returns "".
func (m manifest) changedPackage() (version string, err error) {
	if m.Package == "" {
		return "", nil
	}
	if _, stamp := packageAt(m.Package); stamp == "" || stamp == m.PackageStamp {
		return "", nil
	}
	deadline, cancel := context.WithTimeout(context.Background(), packagePatience)
	defer cancel()
	// The manager may be half way through. A hook that does not run would block every agent.
	hook := exec.CommandContext(deadline, filepath.Join(m.Package, binaryNames()[0]))
	hook.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"true"}}`)
	if err = hook.Run(); err == nil {
		version, err = releases.VersionIn(deadline, m.Package)
	}
	if err != nil {
		return "", fmt.Errorf("the programs in %s do not run: %w", m.Package, err)
	}
	return version, nil
}

// TakeUpgrade copies the programs again if their package has changed. It never goes back to an older release, which may
// not read what a newer one has stored.
func TakeUpgrade(rmguardDir string) error {
	m, _ := readManifest(rmguardDir)
	offered, err := m.changedPackage()
	if offered == "" || semver.Compare(offered, m.Release) < 0 {
		return err
	}
	return InstallBinaries(rmguardDir, m.Package, offered)
}

// CheckUpgrade reports a release that is on this machine, and that agents do not run.
func CheckUpgrade(rmguardDir string) []Finding {
	m, _ := readManifest(rmguardDir)
	pending := func(holder, version, fix string, fixable bool) []Finding {
		message := fmt.Sprintf("%s rmguard %s, but agents still run %s", holder, version, m.Release)
		return []Finding{{ID: "upgrade-pending", Severity: Warning, Message: message, Fix: fix, Fixable: fixable}}
	}
	switch offered, err := m.changedPackage(); {
	case err != nil:
		return []Finding{{ID: "upgrade-pending", Severity: Warning, Message: err.Error(), Fix: "install that package again"}}
	case semver.Compare(offered, m.Release) > 0:
		return pending(m.Package+" has", offered, "rmguard doctor --fix", true)
	case offered != "" && offered != m.Release:
		return pending(m.Package+" has gone back to", offered, "to go back too, run install with the rmguard there", false)
	case semver.IsValid(m.Release) && semver.Compare(releases.Version, m.Release) > 0:
		return pending("this is", releases.Version, "rmguard install", true)
	}
	return nil
}
