package undo

import (
	"path/filepath"
	"time"
)

// OverBudget returns the paths that Save would leave out for their size. It reads no file and writes nothing.
func (s Store) OverBudget(request Request) (over []Unsaved) {
	run := saver{store: s, start: time.Now(), skip: request.Skip, held: map[string]bool{}}
	for _, path := range request.Paths {
		tree := survey{saver: &run, total: run.total}
		if err := tree.visit(filepath.Clean(path), true); err != nil {
			over = append(over, Unsaved{path, err})
			continue
		}
		run.total, run.held[filepath.Clean(path)] = tree.total, true
	}
	return over
}
