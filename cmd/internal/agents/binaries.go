package agents

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/robustio"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/hook/atomicfile"
	"rmguard/hook/disk"
)

// binaryNames is the hook's file name and then the CLI's.
func binaryNames() []string {
	if runtime.GOOS == "windows" {
		return []string{hookName + ".exe", cliName + ".exe"}
	}
	return []string{hookName, cliName}
}

// InstallBinaries copies rmguard and rmguard-hook from fromDir into rmguardDir's bin folder, and records their hashes.
// Each is replaced in one step, even while it runs.
func InstallBinaries(rmguardDir, fromDir, version string) error {
	return installBinaries(rmguardDir, filepath.Join(fromDir, binaryNames()[1]), version)
}

// InstallSelf is InstallBinaries for the running rmguard, whatever it is called, and the hook beside it.
func InstallSelf(rmguardDir, version string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return installBinaries(rmguardDir, resolved(self), version)
}

func installBinaries(dir, cli, version string) error {
	names := binaryNames()
	managed, stamp := packageAt(filepath.Dir(cli))
	var sources []settings.File
	for _, path := range []string{filepath.Join(filepath.Dir(cli), names[0]), cli} {
		source, err := settings.Read(path)
		if err != nil {
			return err
		}
		if !source.Exists {
			return fmt.Errorf("%s is missing; keep rmguard and rmguard-hook in one folder, as in a release archive, "+
				"or build both with: go build -o bin/ ./cmd/rmguard ./cmd/rmguard-hook", path)
		}
		sources = append(sources, source)
	}
	present, _ := os.ReadDir(dir)
	unlock, err := lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	m, err := usableManifest(dir)
	if err != nil {
		return err
	}
	bin := filepath.Join(dir, "bin")
	// Installing from the installed copy must not vouch for a hook that was swapped.
	inPlace := resolved(filepath.Dir(cli)) == resolved(bin)
	if inPlace && m.Binaries[names[1]] == digest(sources[1].Text) && m.Binaries[names[0]] != digest(sources[0].Text) {
		return fmt.Errorf("%s has changed since it was installed; run install from a fresh copy of rmguard", sources[0].Path)
	}
	for i, name := range names {
		if err := disk.InFolder(bin, func() error { return replaceProgram(filepath.Join(bin, name), sources[i].Text) }); err != nil {
			return fmt.Errorf("cannot install %s: %w", name, err)
		}
		m.Binaries[name] = digest(sources[i].Text)
	}
	_ = os.Remove(filepath.Join(dir, disk.NoShields))
	refreshSpare(dir, m)
	if !inPlace {
		m.Package, m.PackageStamp = managed, stamp
	}
	m.Release, m.OwnsFolder = version, m.OwnsFolder || len(present) == 0
	return m.write(dir)
}

// refreshSpare keeps the spare programs from bringing back an older release. The guard works without them.
func refreshSpare(dir string, m manifest) {
	h := Host{OS: runtime.GOOS, Home: filepath.Dir(dir), Dir: dir}
	if _, kept := m.Files[h.spare(cliName)]; kept {
		_ = h.linkSpare()
	}
}

func replaceProgram(path, content string) error {
	if old, _ := settings.Read(path); old.Text == content {
		if _, err := exec.LookPath(path); err == nil {
			return nil
		}
	}
	atomicfile.Sweep(path)
	draft, err := atomicfile.Stage(path, []byte(content), 0o755)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err = os.Rename(draft.Name(), path); err == nil || runtime.GOOS != "windows" {
		return err
	}
	// Windows lets a running program be moved but not replaced. The next Sweep clears the old one away.
	aside := draft.Name() + "-old"
	if robustio.Rename(path, aside) != nil {
		return err
	}
	if err = draft.Commit(); err != nil {
		_ = robustio.Rename(aside, path)
	}
	return err
}

// NeverInstalled reports whether the next install is this machine's first.
func NeverInstalled(rmguardDir string) bool {
	m, err := readManifest(rmguardDir)
	return err == nil && len(m.Binaries) == 0
}

// CheckBinaries compares the installed programs with the hashes that install recorded.
func CheckBinaries(rmguardDir string) (found []Finding) {
	m, err := readManifest(rmguardDir)
	switch {
	case errors.Is(err, errNewerManifest):
		return []Finding{{"bad-manifest", Problem, err.Error(), "rmguard update", false}}
	case err != nil:
		return []Finding{{"bad-manifest", Problem, err.Error(), "rmguard install", true}}
	case len(m.Binaries) == 0:
		return []Finding{{"not-installed", Problem, "rmguard is not installed in " + rmguardDir, "rmguard install", true}}
	}
	for _, name := range binaryNames() {
		file, _ := settings.Read(filepath.Join(rmguardDir, "bin", name))
		if digest(file.Text) != m.Binaries[name] {
			message := file.Path + " is missing or has changed since it was installed"
			found = append(found, Finding{"binary-changed", Problem, message, "run rmguard install from a fresh copy of rmguard", true})
		} else if _, err := exec.LookPath(file.Path); err != nil {
			found = append(found, Finding{"binary-changed", Problem, file.Path + " is not executable", "rmguard install", true})
		}
	}
	return found
}
