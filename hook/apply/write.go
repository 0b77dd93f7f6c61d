package apply

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"rmguard/hook/atomicfile"
	"rmguard/hook/disk"
	"rmguard/hook/timeline"
)

// writer carries out the steps. A file gets its name only once it is whole and checked.
type writer struct {
	*Plan
	progress func(Progress)
	// opened are the folders that are writable until the end, with what they should then be.
	opened map[string]*timeline.Node
	// usable says of each folder asked about whether it and all above it are real folders.
	usable map[string]bool

	mutex  sync.Mutex
	done   Progress
	report Report
}

func newWriter(p *Plan, progress func(Progress)) *writer {
	return &writer{Plan: p, progress: progress, opened: map[string]*timeline.Node{}, usable: map[string]bool{}}
}

// writeAll removes from the bottom up, and then writes from the top down. Links come last, so that Windows can see whether
// their targets are folders.
func (w *writer) writeAll() {
	for i := range slices.Backward(w.Steps) {
		s := &w.Steps[i]
		changesSort := (s.Now.Kind == disk.Folder) != (s.Want.Kind == disk.Folder)
		if s.Action == Remove || changesSort && s.Displaces() {
			w.finish(s, w.remove(s))
		}
	}
	var files, links []*Step
	for i := range w.Steps {
		s := &w.Steps[i]
		switch {
		case !s.Action.Acts() || s.Action == Remove:
		case !w.prepare(w.Machine.OS().Parent(s.Path)):
			s.leave(blocked)
		case s.Want.Kind == disk.Folder:
			w.finish(s, w.makeFolder(s))
		case s.Want.Kind.IsLink():
			links = append(links, s)
		default:
			files = append(files, s)
		}
	}
	w.writeInParallel(files)
	w.writeInParallel(links)
	w.closeFolders()
}

// writeInParallel gives each thread a run of neighbours, since threads that write in one folder wait for each other.
func (w *writer) writeInParallel(steps []*Step) {
	const run = 64
	var next atomic.Int64
	var threads sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8, len(steps)/run+1) {
		threads.Go(func() {
			for start := int(next.Add(run) - run); start < len(steps); start = int(next.Add(run) - run) {
				for _, s := range steps[start:min(start+run, len(steps))] {
					w.finish(s, w.write(s))
				}
			}
		})
	}
	threads.Wait()
}

func (w *writer) finish(s *Step, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	switch {
	case errors.Is(err, errChanged), errors.Is(err, fs.ErrExist):
		s.leave(ChangedSince)
	case err != nil:
		if inner, isPathError := errors.AsType[*fs.PathError](err); isPathError {
			err = inner.Err
		}
		s.Action, s.Why, s.IsBroken = Leave, err.Error(), true
		w.report.Failed = append(w.report.Failed, &fs.PathError{Op: "restore", Path: filepath.FromSlash(s.Path), Err: err})
	}
}

// isAsPlanned is the last look before something is taken off the disk.
func isAsPlanned(s *Step) bool {
	now, err := disk.Look(s.Path)
	return err == nil && now.LooksLike(&s.Now.Stat)
}

func (w *writer) remove(s *Step) error {
	if disk.KindAt(s.Path) == disk.Absent {
		return nil
	}
	if !isAsPlanned(s) {
		return errChanged
	}
	w.open(w.Machine.OS().Parent(s.Path))
	if s.Now.Kind == disk.Folder {
		w.open(s.Path)
		delete(w.opened, s.Path)
	}
	if err := os.Remove(s.Path); err != nil {
		return err
	}
	if s.Action == Remove {
		w.report.Removed++
	}
	delete(w.usable, s.Path)
	return nil
}

// open makes a folder writable until the end, and clears away the drafts that a killed run has left in it.
func (w *writer) open(folder string) {
	if _, isOpen := w.opened[folder]; isOpen {
		return
	}
	w.opened[folder] = nil
	if stat, _ := disk.Look(folder); stat.Kind == disk.Folder && stat.Mode&0o700 != 0o700 && os.Chmod(folder, stat.Mode|0o700) == nil {
		w.opened[folder] = &timeline.Node{Stat: disk.Stat{Kind: disk.Folder, Mode: stat.Mode, Owner: stat.Owner}}
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if atomicfile.IsDraft(entry.Name()) {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // or it stays, under a name that says what it is
		}
	}
}

// prepare reports whether a folder and all above it are real folders, and makes those that are missing.
func (w *writer) prepare(folder string) bool {
	if !w.isUsable(folder) {
		return false
	}
	w.open(folder)
	return true
}

func (w *writer) isUsable(folder string) bool {
	usable, isKnown := w.usable[folder]
	system := w.Machine.OS()
	if isKnown || system.IsRoot(folder) {
		return usable || !isKnown
	}
	if usable = w.isUsable(system.Parent(folder)); usable && disk.KindAt(folder) == disk.Absent {
		w.open(system.Parent(folder))
		if err := os.Mkdir(folder, 0o777); err != nil {
			w.report.Failed = append(w.report.Failed, err)
		}
	}
	w.usable[folder] = usable && disk.KindAt(folder) == disk.Folder
	return w.usable[folder]
}

func (w *writer) makeFolder(s *Step) error {
	want := *s.Want
	if s.Now.Kind == disk.Folder {
		want.Modified = 0
		w.open(s.Path)
	} else if err := os.Mkdir(s.Path, cmp.Or(want.Mode.Perm(), 0o777)|0o700); err != nil {
		return err
	}
	if w.opened[s.Path] = &want; want.Mode == 0 {
		w.opened[s.Path] = nil
	}
	w.usable[s.Path] = true
	w.report.Folders++
	return nil
}

// closeFolders gives the folders their modes and times, the deepest first.
func (w *writer) closeFolders() {
	var folders []string
	for folder, node := range w.opened {
		if node != nil {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		if err := setAttributes(folder, w.opened[folder]); err != nil {
			w.report.Failed = append(w.report.Failed, err)
		}
	}
}

func (w *writer) write(s *Step) error {
	isThere := s.Now.Kind != disk.Absent && s.Now.Kind != disk.Folder
	if isThere && s.Want.Kind == disk.File && w.Holds(s.Path, s.Now, s.Want) { // only its mode differs
		w.count(s, 1, s.Want.Content.Size)
		return setAttributes(s.Path, s.Want)
	}
	draft, err := atomicfile.Create(s.Path)
	if err != nil {
		return err
	}
	isPlaced := false
	defer func() {
		if !isPlaced {
			draft.Discard()
		}
	}()
	if err := w.fill(draft, s); err != nil {
		return err
	}
	switch {
	case !isThere:
		err = disk.MoveIfFree(draft.Name(), s.Path)
	case !isAsPlanned(s):
		err = errChanged
	case disk.CanRenameOver(&s.Want.Stat, &s.Now.Stat):
		err = draft.Commit()
	default:
		if err = os.Remove(s.Path); err == nil {
			err = draft.Commit()
		}
	}
	if isPlaced = err == nil; isPlaced {
		w.count(s, 1, 0)
	}
	return err
}

func (w *writer) fill(draft *atomicfile.Draft, s *Step) (err error) {
	want := s.Want
	if want.Kind == disk.File {
		err = w.copyContent(draft, s)
		// A file is linked when it cannot be read, and then a link is the only way back too.
		if errors.Is(err, fs.ErrPermission) && want.Content.Unread {
			draft.Discard()
			return os.Link(w.Store.UnreadPath(want.Content), draft.Name())
		}
		err = errors.Join(err, draft.Close())
	} else if draft.Discard(); want.Kind == disk.Link {
		err = os.Symlink(want.Target, draft.Name())
	} else {
		err = disk.MakeSpecial(draft.Name(), &want.Stat)
	}
	if err != nil {
		return err
	}
	return setAttributes(draft.Name(), want)
}

// piece is how much is written at once, and the least hole that is left for zeros. A disk image is mostly those.
const piece = 256 << 10

func (w *writer) copyContent(draft *atomicfile.Draft, s *Step) error {
	ref := s.Want.Content
	if ref.Size <= piece && !ref.Unread {
		data, err := w.Store.Get(ref, nil)
		if err == nil {
			_, err = draft.Write(data)
		}
		w.count(nil, 0, ref.Size)
		return err
	}
	content, err := w.Store.Read(ref)
	if err != nil {
		return err
	}
	defer content.Close()
	buffer, length := make([]byte, piece), int64(0)
	for err == nil {
		var n int
		n, err = fillBuffer(content, buffer)
		if isHole := n == piece && buffer[0] == 0 && bytes.Equal(buffer[1:], buffer[:n-1]); !isHole {
			if _, err := draft.WriteAt(buffer[:n], length); err != nil {
				return err
			}
		}
		length += int64(n)
		w.count(nil, 0, int64(n))
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	return draft.Truncate(length)
}

func fillBuffer(from io.Reader, buffer []byte) (int, error) {
	n, err := io.ReadFull(from, buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

// count notes progress, and with a step that its file is in place.
func (w *writer) count(s *Step, files int, bytes int64) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.done.Files += files
	w.done.Bytes += bytes
	w.report.Files += files
	if s != nil && s.Want.Content.Unread {
		w.report.Unverified++
		if isTouched, _ := w.Store.CheckUnread(s.Want.Content); isTouched {
			w.report.Touched = append(w.report.Touched, s.Path)
		}
	}
	if w.progress != nil {
		w.progress(w.done)
	}
}
