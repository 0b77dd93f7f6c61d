package turnstate

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// clockTick is how far a file's times may lag behind the clock.
	clockTick = 20 * time.Millisecond
	// maxLooks bounds the files that one command's questions may look at. Past it nothing is the agent's own.
	maxLooks = 50000
)

// Work answers which uncommitted content is a session's own.
type Work struct {
	turn    Turn
	marks   Marks
	foreign map[string]bool // the stamps of foreign files
	looks   int
}

// Work reads what the session's checkpoints have shown. Without checkpoints, nothing is the session's own.
func (s Session) Work() *Work {
	turn := s.Turn()
	w := &Work{turn: turn, marks: Session{s.Dir, turn.Session}.Marks(turn.ID), foreign: map[string]bool{}}
	for _, mark := range w.marks {
		w.foreign[mark.Stamp] = true
	}
	return w
}

// IsOwn reports whether all uncommitted content at a path was made in the session's turns, the running one included.
// The path is absolute, with the links above it resolved. It may be a folder, or a tracked file that is now deleted.
func (w *Work) IsOwn(absolute string) bool {
	relative, err := filepath.Rel(w.turn.Workspace, filepath.FromSlash(absolute))
	return len(w.marks) > 0 && err == nil && filepath.IsLocal(relative) && w.isOwn(filepath.ToSlash(relative))
}

func (w *Work) isOwn(relative string) bool {
	if w.looks++; w.looks > maxLooks || w.marks.OwnerOf(relative) == Foreign {
		return false
	}
	native := filepath.Join(w.turn.Workspace, relative)
	info, err := os.Lstat(native)
	switch {
	case err != nil:
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	case info.IsDir():
		children, err := os.ReadDir(native)
		for _, child := range children {
			if !w.isOwn(path.Join(relative, child.Name())) {
				return false
			}
		}
		return err == nil
	}
	changed := ChangeTime(info)
	switch {
	case !w.turn.Ended.IsZero() && changed.After(w.turn.Ended):
		return false
	case w.marks[relative].Owner == Agent && changed.Before(w.turn.Began):
		return true
	}
	isRenamed := w.foreign[StampOf(info.Size(), info.ModTime().UnixNano())]
	return changed.After(w.turn.Began.Add(-clockTick)) && !isRenamed
}
