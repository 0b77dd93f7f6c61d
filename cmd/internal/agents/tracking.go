package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rmguard/cmd/internal/agents/settings"
)

// A file is backed up before its first change. While nobody else changes it, uninstall puts those very bytes back;
// after that it cuts our entry out instead. The manifest is written before the file, so a kill between them is harmless.

type textEdit func(text string) (string, error)

func preview(path string, change textEdit) (before settings.File, after string, err error) {
	if before, err = settings.Read(path); err != nil {
		return before, "", err
	}
	if after, err = change(before.Text); err != nil {
		err = fmt.Errorf("left %s untouched: %w", path, err)
	}
	return before, after, err
}

// edit changes a file and keeps the way back.
func (i *Installer) edit(a *Agent, folder, path string, change textEdit) error {
	before, text, err := preview(path, change)
	if err != nil || text == before.Text {
		return err
	}
	after := existing(path, text)
	i.result.Changes = append(i.result.Changes, Change{before, after})
	if i.DryRun {
		return nil
	}
	if err := i.track(a, folder, before, text); err != nil {
		return err
	}
	return put(after)
}

// watch is edit for a change that the agent makes for us.
func (i *Installer) watch(a *Agent, folder, path string, change func() error) error {
	before, err := settings.Read(path)
	if err == nil {
		err = i.track(a, folder, before, before.Text)
	}
	if err == nil {
		err = change()
	}
	if err != nil {
		return err
	}
	after, err := settings.Read(path)
	if err != nil {
		return err
	}
	i.result.Changes = append(i.result.Changes, Change{before, after})
	return i.track(a, folder, before, after.Text)
}

// original is the file as it was before install, if that is still known.
func (i *Installer) original(path string) (file settings.File, known bool) {
	tracked, known := i.manifest.Files[path]
	if tracked.Backup != "" {
		file = i.readBackup(tracked)
		known = file.Exists
	}
	file.Path = path
	return file, known
}

func (i *Installer) track(a *Agent, folder string, before settings.File, after string) error {
	tracked, known := i.manifest.Files[before.Path]
	if !known {
		tracked = trackedFile{Agent: a.Name, Folder: folder, Shared: i.host.Project != "", MadeFolders: missingFolders(before.Path)}
		if before.Exists {
			tracked.Backup = a.Name + "-" + digest(before.Path)[:8] + "-" + filepath.Base(before.Path)
			if err := i.writeBackup(&tracked, before.Text); err != nil {
				return err
			}
		}
		i.manifest.Files[before.Path] = tracked
	}
	if original, _ := i.original(before.Path); before == original || tracked.SHA256 == digest(before.Text) {
		tracked.SHA256 = digest(after)
	} else {
		tracked.SHA256 = ""
	}
	i.manifest.Files[before.Path] = tracked
	return i.manifest.write(i.host.Dir)
}

// restore undoes edit. A file that is ours alone goes when nothing is left in it.
func (i *Installer) restore(path string, ownFile bool, cut textEdit) error {
	now, err := settings.Read(path)
	if err != nil {
		return err
	}
	after := now
	if original, known := i.original(path); known && now.Exists && i.manifest.Files[path].SHA256 == digest(now.Text) {
		after = original
	}
	// Even a backup can hold the hook, if it came from another machine's dotfiles.
	if mentionsUs(after.Text) {
		if after.Text, err = cut(after.Text); err != nil {
			return fmt.Errorf("left %s untouched: %w", path, err)
		}
		if left := strings.Join(strings.Fields(after.Text), ""); ownFile && (left == "" || left == "{}" || left == `{"version":1}`) {
			after = settings.File{Path: path}
		}
	}
	if after != now {
		i.result.Changes = append(i.result.Changes, Change{now, after})
	}
	if err := put(after); err != nil {
		return err
	}
	return i.forget(path)
}

func (i *Installer) forget(path string) error {
	tracked, known := i.manifest.Files[path]
	if !known {
		return nil
	}
	removeEmpty(tracked.MadeFolders)
	if tracked.Key != nil { // without which it is of no use
		_ = os.Remove(i.backupPath(tracked.Backup) + sealedEnding)
	}
	delete(i.manifest.Files, path)
	return i.manifest.write(i.host.Dir)
}

// put makes the disk agree with file.
func put(file settings.File) error {
	switch now, err := settings.Read(file.Path); {
	case err != nil || now == file:
		return err
	case !file.Exists:
		return settings.Delete(file.Path)
	}
	return settings.Write(file.Path, file.Text)
}

func missingFolders(path string) (missing []string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

func removeEmpty(folders []string) {
	for _, dir := range folders {
		// The user may have made it a link since, which Remove would take even when there is something behind it.
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir)
		}
	}
}

func existing(path, text string) settings.File {
	return settings.File{Path: path, Text: text, Exists: true}
}
