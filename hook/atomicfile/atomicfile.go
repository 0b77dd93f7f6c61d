// Package atomicfile replaces a file in one step, so that a reader or a crash sees the old content or the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// draftMark is in the name of every draft. The name starts with a dot, so that no program loads the draft by mistake.
const draftMark = ".rmguard-draft-"

// maxStem keeps a draft's name within the limit on a name, however long its target's is.
const maxStem = 100

// Draft is a new content that does not have its name yet.
type Draft struct {
	*os.File
	target string
}

// Create begins a private draft beside target, whose folder must exist.
func Create(target string) (*Draft, error) {
	file, err := os.CreateTemp(filepath.Dir(target), draftPrefix(target))
	if err != nil {
		return nil, err
	}
	return &Draft{File: file, target: target}, nil
}

func draftPrefix(target string) string {
	stem := filepath.Base(target)
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxStem)], "")
	return "." + strings.ReplaceAll(stem, "*", "") + draftMark
}

// Commit gives the draft its name. A caller whose content must outlast a power cut calls Sync first.
func (d *Draft) Commit() error {
	err := d.Close()
	if err == nil || errors.Is(err, fs.ErrClosed) {
		err = robustio.Rename(d.Name(), d.target) // on Windows, scanners hold a new file open
	}
	return err
}

// Discard removes the draft, unless it has been committed.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}

// Stage returns a closed draft that holds data and is on the disk. It makes the target's folder if need be.
func Stage(target string, data []byte, mode fs.FileMode) (*Draft, error) {
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return nil, err
	}
	draft, err := Create(target)
	if err != nil {
		return nil, err
	}
	_, err = draft.Write(data)
	err = errors.Join(err, draft.Sync(), draft.Close(), os.Chmod(draft.Name(), mode))
	if err != nil {
		draft.Discard()
		return nil, err
	}
	return draft, nil
}

// Write replaces a whole file.
func Write(target string, data []byte, mode fs.FileMode) error {
	draft, err := Stage(target, data, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// IsDraft reports whether a file's name is that of a draft.
func IsDraft(name string) bool {
	return strings.HasPrefix(name, ".") && strings.Contains(name, draftMark)
}

// Sweep removes the drafts of target that a killed program has left. Nobody else may be writing target.
func Sweep(target string) {
	dir, prefix := filepath.Dir(target), draftPrefix(target)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
