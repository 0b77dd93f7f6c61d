package agents

import (
	"errors"
	"fmt"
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
	if !options.DryRun {
		_ = i.sealOldBackups() // or the next run does
	}
	return i, nil
}

// Close lets the next installer in.
func (i *Installer) Close() { i.unlock() }

func (i *Installer) note(format string, args ...any) {
	i.result.Notes = append(i.result.Notes, fmt.Sprintf(format, args...))
}

// Install registers the entries with an agent, in each of its profiles, and takes its consent step. Settings that meet
// an error are as before.
func (i *Installer) Install(a *Agent) (Result, error) {
	i.result = Result{}
	if i.host.Project != "" && !a.HasProjectSettings() {
		return Result{}, errors.New(a.Title + " reads no hooks from a project")
	}
	if a.failureSince != "" && i.host.Project == "" {
		defer func(h Host) { i.host = h }(i.host)
		version, _ := a.version(i.host)
		i.host = a.withVersion(i.host, version)
	}
	var errs []error
	for _, folder := range a.folders(i.host) {
		done := i.result
		if err := i.installIn(a, folder); err != nil {
			i.result, errs = done, append(errs, err)
		} else {
			i.addSkill(a, folder)
			i.addSpare()
			errs = append(errs, i.addCompanion(a, folder))
		}
	}
	return i.result, errors.Join(errs...)
}

func (i *Installer) installIn(a *Agent, folder string) error {
	path := a.pathIn(i.host, folder)
	add := func(text string) (string, error) { return a.registry.add(i.host, text) }
	before, text, err := preview(path, add)
	if err == nil && a.conflict != nil {
		err = a.conflict(before)
	}
	if err != nil {
		return err
	}
	r, _ := a.registry.read(i.host, text)
	if r == nil || !r.current {
		return fmt.Errorf("%s cannot be written as a command; set RMGUARD_HOME to a plainer path", i.host.hookPath())
	}
	asking := a.consent != nil && !i.NoTrust && i.host.Project == ""
	if a.consent != nil && i.host.Project != "" && text != before.Text {
		i.note("%s runs a project's hooks once each person has approved them there", a.Title)
	}
	if asking && !i.DryRun && len(awaitingConsent(a.consent, i.host, folder, r)) > 0 {
		if err := a.consent.possible(i.host, folder); err != nil {
			return err
		}
	}
	record, tracked := i.manifest.Files[path]
	err = i.edit(a, folder, path, add)
	if err == nil && asking {
		err = a.consent.grant(i, a, folder, r)
	}
	switch {
	case err == nil || i.DryRun:
		return err
	case tracked:
		i.manifest.Files[path] = record
		return errors.Join(err, put(before), i.manifest.write(i.host.Dir))
	}
	return errors.Join(err, put(before), i.forget(path))
}

// Uninstall removes the entries from an agent: from where its settings are now, and wherever an install found them.
func (i *Installer) Uninstall(a *Agent) (Result, error) {
	i.result = Result{}
	if i.host.Project != "" && !a.HasProjectSettings() {
		return Result{}, nil
	}
	folders := a.folders(i.host)
	for _, tracked := range i.manifest.Files {
		if tracked.Agent == a.Name && !tracked.Shared && i.host.Project == "" {
			folders = appendNew(folders, tracked.Folder)
		}
	}
	// Deepest first, so that a folder which install made is empty by its turn.
	slices.Sort(folders)
	var errs []error
	for _, folder := range slices.Backward(folders) {
		errs = append(errs, i.removeSkill(a, folder), i.removeCompanion(a, folder), i.uninstallFrom(a, folder))
	}
	return i.result, errors.Join(append(errs, i.removeSpare())...)
}

func (i *Installer) uninstallFrom(a *Agent, folder string) error {
	path := a.pathIn(i.host, folder)
	before, err := settings.Read(path)
	if err != nil {
		return err
	}
	made := i.manifest.Files[path].MadeFolders
	i.trustBackupIfOnlyOursChanged(a, before)
	err = i.restore(path, a.ownFile, a.registry.remove)
	if err == nil && a.consent != nil && i.host.Project == "" {
		err = a.consent.revoke(i, a, folder, before.Text)
		removeEmpty(made)
	}
	return err
}

// trustBackupIfOnlyOursChanged mends the chain of hashes, which breaks when a layer or another machine's rmguard edits
// the file between two installs. Cutting our entries out cannot give back every byte, as of an empty "hooks": { }.
func (i *Installer) trustBackupIfOnlyOursChanged(a *Agent, now settings.File) {
	original, known := i.original(now.Path)
	installed, errAdd := a.registry.add(i.host, original.Text)
	want, errWant := a.registry.remove(installed)
	got, errGot := a.registry.remove(now.Text)
	if known && mentionsUs(now.Text) && got == want && errors.Join(errAdd, errWant, errGot) == nil {
		tracked := i.manifest.Files[now.Path]
		tracked.SHA256 = digest(now.Text)
		i.manifest.Files[now.Path] = tracked
	}
}
