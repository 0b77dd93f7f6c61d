package undo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// ErrOverBudget matches the error of a path that has too many files or bytes, or took too long.
var ErrOverBudget = errors.New("too big to save")

var errInCloud = errors.New("is in the cloud and not on this disk")

// tally is the size of some items. Folders are counted apart, so that the limit on files means what it says.
type tally struct {
	files, folders int
	bytes          int64
}

// survey lists one tree without reading any file, so that a tree over the budget is found out cheaply.
type survey struct {
	*saver
	items      []item
	total      tally // with the trees saved before this one
	unreadable error // the first thing that had to be left out
}

// visit adds path and all under it. It fails only when the budget runs out.
func (s *survey) visit(path string, top bool) error {
	if s.held[path] || path == s.store.dir {
		return nil
	}
	info, err := os.Lstat(path)
	if err != nil {
		s.leaveOut(err)
		return nil
	}
	if !top && s.skip != nil && s.skip(path, info.IsDir()) {
		return nil
	}
	found, ok, err := describe(path, info)
	if !ok {
		s.leaveOut(err)
		return nil
	}
	s.items = append(s.items, found)
	s.total.bytes += found.size
	if found.kind != folder {
		s.total.files++
		return s.checkBudget()
	}
	s.total.folders++
	if err := s.checkBudget(); err != nil {
		return err
	}
	return s.visitChildren(path)
}

func (s *survey) visitChildren(path string) error {
	dir, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		s.leaveOut(err)
		return nil
	}
	defer dir.Close()
	for {
		names, readErr := dir.Readdirnames(1024)
		for _, name := range names {
			if err := s.visit(filepath.Join(path, name), false); err != nil {
				return err
			}
		}
		if readErr != nil {
			s.leaveOut(readErr)
			return nil
		}
		if err := s.checkTime(); err != nil {
			return err
		}
	}
}

// leaveOut notes why something is not saved, unless there is nothing there to lose.
func (s *survey) leaveOut(err error) {
	if s.unreadable == nil && !errors.Is(err, io.EOF) && !isAbsent(err) {
		s.unreadable = err
	}
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (s *survey) checkBudget() error {
	limits := s.store.limits
	mebibytes := min(limits.UndoSaveMiB, limits.UndoKeepMiB)
	switch {
	case max(s.total.files, s.total.folders) > limits.UndoSaveFiles:
		return fmt.Errorf("%w: over %d files", ErrOverBudget, limits.UndoSaveFiles)
	case s.total.bytes > int64(mebibytes)*mebibyte:
		return fmt.Errorf("%w: over %d MiB", ErrOverBudget, mebibytes)
	}
	return s.checkTime()
}

func (s *saver) checkTime() error {
	if time.Since(s.start) > s.store.saveTime() {
		return fmt.Errorf("%w: over %d ms", ErrOverBudget, s.store.limits.UndoSaveMS)
	}
	return nil
}

// describe makes the item for a name. Sockets and devices hold nothing, and get none.
func describe(path string, info fs.FileInfo) (found item, ok bool, err error) {
	mode := info.Mode()
	found = item{path: path, mode: mode &^ fs.ModeType, modified: info.ModTime().UnixNano(), owner: ownerOf(info)}
	switch {
	case isInCloud(info):
		return found, false, &fs.PathError{Op: "read", Path: path, Err: errInCloud}
	case mode.IsDir():
		found.kind = folder
	case mode&fs.ModeSymlink != 0:
		found.kind = symlink
		found.target, err = os.Readlink(path)
	case isJunction(info):
		found.kind = junction
		found.target, err = os.Readlink(path)
	case mode&fs.ModeNamedPipe != 0:
		found.kind = pipe
	case mode&(fs.ModeSocket|fs.ModeDevice) != 0:
		return found, false, nil
	default:
		found.kind, found.size, found.check = packed, info.Size(), inodeOf(info)
	}
	return found, err == nil, err
}
