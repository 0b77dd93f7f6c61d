package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/places"
)

// visit is a folder as it is now.
type visit struct {
	path  string
	zone  zone
	blind bool
	// touched says that something in it has come, gone or been written to.
	touched bool
	// pending says that it has files still to save.
	pending bool
	stamp   folderStamp
	entries []entry
}

// outcome is what one folder adds to the survey.
type outcome struct {
	reached, isRepository bool
	visit                 *visit
	folders               []job
	names                 int
	held                  tally
}

// visitor is one thread of a walk, with buffers that serve folder after folder.
type visitor struct {
	*walk
	before, now []entry
	names       []string
	folders     []job

	// Of the folder in hand:
	job              job
	touched, pending bool
}

// visit compares a folder with the index. A folder with more than room names is not reached.
func (v *visitor) visit(j job, room int) outcome {
	if time.Now().After(v.deadline) {
		return outcome{}
	}
	known := v.index.listings[j.path]
	v.job, v.touched, v.pending = j, known == nil, false
	v.before, v.now, v.folders = known.decode(v.before[:0]), v.now[:0], v.folders[:0]
	stamp := j.stamp
	sameNames := stamp != folderStamp{} && stamp == known.stamp()
	switch {
	case sameNames && j.zone == objects:
		v.now = append(v.now, v.before...)
	case !v.look(sameNames, room):
		return outcome{}
	}
	o := outcome{reached: true, folders: v.folders, names: len(v.now)}
	for i := range v.now {
		v.count(&v.now[i], &o)
	}
	if v.touched || v.pending || stamp != known.stamp() {
		o.visit = &visit{j.path, j.zone, j.blind, v.touched, v.pending, stamp, slices.Clone(v.now)}
	}
	return o
}

func (v *visitor) count(e *entry, o *outcome) {
	o.isRepository = o.isRepository || e.name == ".git" && v.job.zone == ordinary
	if e.Kind != File {
		return
	}
	if e.Held = e.Held && v.isHeld(&e.State); e.Held {
		o.held.add(e.Size, e.Probable)
	}
	v.pending = v.pending || !e.Held || e.Racy
}

// look fills in the folder's entries, and reports whether it could.
func (v *visitor) look(sameNames bool, room int) bool {
	folder, err := v.tree.open(v.job.path)
	if err != nil {
		return false
	}
	defer folder.close()
	if v.names = v.names[:0]; sameNames {
		for i := range v.before {
			v.names = append(v.names, v.before[i].name)
		}
	} else if v.names, err = folder.names(room); err != nil {
		return false
	} else {
		slices.Sort(v.names)
	}
	if len(v.names) > room {
		return false
	}
	isCache, before := v.hasCacheTag(), v.before
	for i, name := range v.names {
		if i%1024 == 1023 && time.Now().After(v.deadline) {
			return false
		}
		for len(before) > 0 && before[0].name < name {
			before = before[1:]
		}
		was := &absent
		if len(before) > 0 && before[0].name == name {
			was = &before[0].State
		}
		if isCache {
			v.add(name, was, State{Kind: Skipped})
		} else if err := v.lookAt(folder, name, was); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false
		}
	}
	v.touched = v.touched || len(v.now) != len(v.before)
	return true
}

var absent State

func (v *visitor) hasCacheTag() bool {
	_, tagged := slices.BinarySearch(v.names, places.CacheTag)
	return tagged && v.job.path != "." && v.job.zone == ordinary && !v.tracked[v.job.path]
}

func (v *visitor) lookAt(folder openFolder, name string, was *State) error {
	seen, err := folder.look(name)
	if err != nil {
		return err
	}
	isSameObject := v.job.zone == objects && was.Kind == File && seen.Kind == File && was.Size == seen.Size
	if was.untouched(&seen.State) || isSameObject { // linking an object into the store moves its ctime
		v.now = append(v.now, entry{name, *was})
		return nil
	}
	now, worth := seen.State, v.worth(name, seen.Kind)
	now.Probable = v.job.probable || worth == places.ProbablyRegenerable
	switch {
	case worth == places.Regenerable, now.Kind == Skipped:
		now = State{Kind: Skipped}
	case now.Kind == Folder:
		now = State{Kind: Folder, Mode: now.Mode, Probable: now.Probable}
		v.enqueue(name, was, seen, now.Probable)
	case now.Kind != File:
		if now.Target, err = os.Readlink(filepath.Join(v.root, v.job.path, name)); err != nil {
			return err
		}
	}
	v.add(name, was, now)
	return nil
}

func (v *visitor) add(name string, was *State, now State) {
	v.now = append(v.now, entry{name, now})
	v.touched = v.touched || now != *was
}

func (v *visitor) worth(name string, kind Kind) places.Worth {
	if v.job.zone != ordinary {
		switch {
		case v.job.zone == objects && kind == Folder, strings.HasSuffix(name, ".lock"), strings.HasPrefix(name, "tmp_"):
			return places.Regenerable // a lock that came back would stop git
		case kind == Folder && name == "lfs":
			return places.ProbablyRegenerable
		}
		return places.Precious
	}
	worth := places.WorthOfName(name, kind == Folder)
	switch {
	case worth != places.Precious && v.tracked[join(v.job.path, name)]:
		return places.Precious
	case kind == Folder && v.guard != "" && join(v.job.path, name) == v.guard:
		return places.Regenerable
	}
	return worth
}

func (v *visitor) enqueue(name string, was *State, seen sighting, isProbable bool) {
	child := job{path: join(v.job.path, name), stamp: v.stampOf(&seen), zone: v.job.zone, probable: isProbable}
	child.blind = v.job.blind || was.Kind == Skipped || v.missed[child.path]
	switch {
	case child.zone == ordinary && name == ".git":
		child.zone = inGit
	case child.zone == inGit && (len(name) == 2 || name == "pack") && isObjects(v.job.path):
		child.zone = objects
	}
	v.folders = append(v.folders, child)
}

// isObjects tells git's folder of objects from a branch of that name.
func isObjects(folder string) bool {
	return path.Base(folder) == "objects" && !strings.Contains(folder[strings.LastIndex(folder, ".git/")+1:], "/refs/")
}

func join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}
