package agents

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"rmguard/cmd/internal/agents/settings"
)

// Options adjust an Installer.
type Options struct {
	DryRun  bool // work out what Install would change, and write nothing
	NoTrust bool // leave an agent's consent step to the user
}

// Installer adds and removes the hook. It keeps other installers out until it is closed.
type Installer struct {
	Options
	host     Host
	manifest manifest
	result   Result
	unlock   func()
}

// Result is what was done for one agent.
type Result struct {
	Changes []Change
	Notes   []string
}

// Change is one file before and after.
type Change struct{ Before, After settings.File }

// Open waits its turn.
func Open(h Host, options Options) (i *Installer, err error) {
	i = &Installer{Options: options, host: h, unlock: func() {}}
	if !options.DryRun {
		if i.unlock, err = lock(h.Dir); err != nil {
			return nil, err
		}
	}
	if i.manifest, err = usableManifest(h.Dir); err != nil {
		i.Close()
		return nil, err
	}
	return i, nil
}

// Close lets the next installer in.
func (i *Installer) Close() { i.unlock() }

// Install registers the hook with an agent and takes its consent step. On an error the agent's settings are as before.
func (i *Installer) Install(a *Agent) (Result, error) {
	i.result = Result{}
	folder, path := a.folder(i.host), a.path(i.host)
	add := func(text string) (string, error) { return a.registry.add(i.host, text) }
	before, text, err := preview(path, add)
	if err != nil {
		return Result{}, err
	}
	r, _ := a.registry.read(i.host, text)
	if r == nil || !r.current {
		return Result{}, fmt.Errorf("%s cannot be written as a command; set RMGUARD_HOME to a plainer path", i.host.hookPath())
	}
	asking := a.consent != nil && !i.NoTrust
	if asking && !i.DryRun && !a.consent.granted(i.host, folder, r) {
		if err := a.consent.possible(i.host, folder); err != nil {
			return Result{}, err
		}
	}
	record, tracked := i.manifest.Files[path]
	err = i.edit(a, path, add)
	if err == nil && asking {
		err = a.consent.grant(i, a, folder, r)
	}
	switch {
	case err == nil || i.DryRun:
		return i.result, err
	case tracked:
		i.manifest.Files[path] = record
		return Result{}, errors.Join(err, put(before), i.manifest.write(i.host.Dir))
	}
	return Result{}, errors.Join(err, put(before), i.forget(path))
}

// Uninstall removes the hook from an agent: from where its settings are now, and wherever an install found them.
func (i *Installer) Uninstall(a *Agent) (Result, error) {
	i.result = Result{}
	folders := map[string]bool{a.folder(i.host): true}
	for _, tracked := range i.manifest.Files {
		if tracked.Agent == a.Name {
			folders[tracked.Folder] = true
		}
	}
	var errs []error
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		errs = append(errs, i.uninstallFrom(a, folder))
	}
	return i.result, errors.Join(errs...)
}

func (i *Installer) uninstallFrom(a *Agent, folder string) error {
	path := filepath.Join(folder, a.file)
	before, err := settings.Read(path)
	if err != nil {
		return err
	}
	made := i.manifest.Files[path].MadeFolders
	err = i.restore(path, a.ownFile, a.registry.remove)
	if err == nil && a.consent != nil {
		err = a.consent.revoke(i, folder, before.Text)
		removeEmpty(made)
	}
	return err
}
