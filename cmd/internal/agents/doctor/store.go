package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/agents"
	"rmguard/hook/config"
	"rmguard/hook/retain"
	"rmguard/hook/store/catalog"
)

// addStore finds what would keep a loss from being saved or logged.
func (r *Report) addStore(h agents.Host, limits config.Limits) {
	if _, err := os.Lstat(h.Dir); errors.Is(err, fs.ErrNotExist) {
		return // which is reported as not installed
	}
	const cure = "make it yours to write to, or set RMGUARD_HOME to a folder that is"
	if err := retain.Health(catalog.Layout(h.Dir), limits.UndoReserveMiB); err != nil {
		cause, fix, _ := strings.Cut(err.Error(), ". ")
		r.add("store-unusable", agents.Problem, "nothing can be saved, so deletes are refused: "+cause, cmp.Or(fix, cure))
	} else if err := tryWriting(h.Dir); err != nil {
		r.add("store-unusable", agents.Problem, "the log and allowances cannot be kept: "+err.Error(), cure)
	} else if err := tryWritingBelow(h.Dir); err != nil {
		r.add("store-unusable", agents.Problem, "turns or allowances cannot be recorded: "+err.Error(), cure)
	}
}

// tryWritingBelow finds a folder that is not the user's own, as one run under sudo leaves them.
func tryWritingBelow(dir string) error {
	scratch := filepath.ToSlash(catalog.Layout("").Scratch(""))
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist), err == nil && (name == "." || !entry.IsDir()):
			return nil
		case !slices.Contains(workingFolders, strings.Split(name, "/")[0]):
			return fs.SkipDir
		case strings.HasPrefix(name, "undo/") && name != scratch && name != path.Dir(scratch):
			return fs.SkipDir // the store has tried the others that it writes in
		}
		return tryCreating(filepath.Join(dir, name))
	})
}

// workingFolders are those in rmguard's folder that the hook and the turn events write in.
var workingFolders = []string{"allowed", "always", "sessions", "undo"}

func tryCreating(dir string) error {
	trial, err := os.CreateTemp(dir, ".doctor-")
	if err != nil {
		return fmt.Errorf("%s: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// tryWriting makes and removes a file in dir, and opens the log there as the hook does.
func tryWriting(dir string) error {
	if err := tryCreating(dir); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(dir, "log.jsonl"), os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return log.Close()
}
