package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"rmguard/hook/store"
)

// ErrOverBudget matches the error of a path that has too many files or bytes, or took too long.
var ErrOverBudget = errors.New("too big to save")

// tally is the size of some trees. Folders are counted apart, so that the limit on files means what it says.
type tally struct {
	files, folders int
	bytes          int64
}

// survey lists a request's trees without reading any file, so that one over the budget is found out cheaply.
type survey struct {
	Store
	skip     func(path string, isDir bool) bool
	deadline time.Time
	listed   map[string]bool
	total    tally
}

func (s Store) newSurvey(request Request) *survey {
	deadline := time.Now().Add(time.Duration(s.limits.UndoSaveMS) * time.Millisecond)
	return &survey{Store: s, skip: request.Skip, deadline: deadline, listed: map[string]bool{}}
}

// list returns the names in a tree that no earlier one had, and the first thing that could not be read. A tree over
// the budget has no names.
func (s *survey) list(top string) (names []string, unreadable error) {
	// A restore writes through no link, so the entry must name none.
	top = filepath.Clean(top)
	if parent, err := filepath.EvalSymlinks(filepath.Dir(top)); err == nil && store.Obstacle(top) != "" {
		top = filepath.Join(parent, filepath.Base(top))
	}
	total := s.total
	err := filepath.WalkDir(top, func(path string, found fs.DirEntry, err error) error {
		if err != nil {
			if !store.IsAbsent(err) {
				unreadable = cmp.Or(unreadable, err)
			}
			return nil
		}
		skipped := s.listed[path] || path == s.kept.Dir() || path != top && s.skip != nil && s.skip(path, found.IsDir())
		switch {
		case skipped && found.IsDir():
			return filepath.SkipDir
		case !skipped:
			names = append(names, path)
			total.count(found)
		}
		return s.checkBudget(total)
	})
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		s.listed[name] = true
	}
	s.total = total
	return names, unreadable
}

func (t *tally) count(found fs.DirEntry) {
	if found.IsDir() {
		t.folders++
		return
	}
	t.files++
	if info, err := found.Info(); err == nil {
		t.bytes += info.Size()
	}
}

func (s *survey) checkBudget(total tally) error {
	mebibytes := min(s.limits.UndoSaveMiB, s.limits.UndoKeepMiB)
	switch {
	case max(total.files, total.folders) > s.limits.UndoSaveFiles:
		return fmt.Errorf("%w: over %d files", ErrOverBudget, s.limits.UndoSaveFiles)
	case total.bytes > int64(mebibytes)<<20:
		return fmt.Errorf("%w: over %d MiB", ErrOverBudget, mebibytes)
	case time.Now().After(s.deadline):
		return fmt.Errorf("%w: over %d ms", ErrOverBudget, s.limits.UndoSaveMS)
	}
	return nil
}
