package undo

import (
	"cmp"
	"errors"
	"fmt"

	"rmguard/hook/store"
)

// Request names what a command is about to delete.
type Request struct {
	Command, Cwd string
	// Paths are absolute and native, most important first. They may be nested, repeated or gone.
	Paths []string
	// Skip says which things inside Paths need no saving. It may be nil.
	Skip func(path string, isDir bool) bool
}

// Saved is the outcome of a save.
type Saved struct {
	ID      string // empty when nothing was kept
	Unsaved []Unsaved
}

// Unsaved is one of a request's paths that is not saved in full. One with too many files or bytes is left out whole.
// Of any other, what could be saved is kept.
type Unsaved struct {
	Path string
	Err  error
}

// Save keeps the request's paths as one entry. It returns an error when the entry as a whole could not be written;
// Unsaved then lists every path that had something to save.
func (s Store) Save(request Request) (Saved, error) {
	walk := s.newSurvey(request)
	stage := s.kept.Stage(store.Meta{Command: request.Command, Cwd: request.Cwd})
	defer stage.Abort()
	stage.SetDeadline(walk.deadline)
	var saved Saved
	var whole []string
	added := 0
	for _, path := range distinct(request.Paths) {
		names, problem := walk.list(path)
		for _, name := range names {
			err := stage.Add(name, store.Deleted, store.Unique)
			if errors.Is(err, store.ErrTooSlow) {
				problem = fmt.Errorf("%w: %w", ErrOverBudget, err)
				break
			}
			if problem = cmp.Or(problem, err); err == nil {
				added++
			}
		}
		if problem != nil {
			saved.Unsaved = append(saved.Unsaved, Unsaved{path, problem})
			stage.NotSaved(path, problem.Error())
		} else if len(names) > 0 {
			whole = append(whole, path)
		}
	}
	if added == 0 {
		return saved, nil
	}
	committed, err := stage.Commit()
	if saved.ID = committed.ID; err != nil {
		for _, path := range whole {
			saved.Unsaved = append(saved.Unsaved, Unsaved{path, err})
		}
	}
	return saved, err
}

// OverBudget returns the paths that Save would leave out for their size. It reads no file and writes nothing.
func (s Store) OverBudget(request Request) (over []Unsaved) {
	walk := s.newSurvey(request)
	for _, path := range request.Paths {
		if _, err := walk.list(path); errors.Is(err, ErrOverBudget) {
			over = append(over, Unsaved{path, err})
		}
	}
	return over
}

func distinct(paths []string) (first []string) {
	seen := map[string]bool{}
	for _, path := range paths {
		if !seen[path] {
			seen[path], first = true, append(first, path)
		}
	}
	return first
}
