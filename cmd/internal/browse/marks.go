package browse

import (
	"maps"
	"path"
	"slices"
)

// marks holds one version for each path. A folder's mark covers all that is below it.
type marks map[string]*File

// above returns the mark on a path, or on a folder that holds it.
func (m marks) above(file string) *File {
	for ; m[file] == nil; file = path.Dir(file) {
		if path.Dir(file) == file {
			return nil
		}
	}
	return m[file]
}

// covering returns the mark that would bring this very version back, or nil.
func (m marks) covering(file *File) *File {
	mark := m.above(file.Path)
	if mark == nil || file.Obstacle != "" {
		return nil
	}
	isSameVersion := mark.Path == file.Path && mark.Before.Content == file.Before.Content
	if mark.EntryID != file.EntryID && !isSameVersion {
		return nil
	}
	return mark
}

// toggle marks some files in place of their other versions, or unmarks them if all are marked.
func (m marks) toggle(files []*File) {
	areMarked := !slices.ContainsFunc(files, func(file *File) bool { return m.covering(file) == nil })
	toggled := marks{}
	for _, file := range files {
		toggled[file.Path] = file
		if mark := m.above(file.Path); mark != nil {
			delete(m, mark.Path)
		}
	}
	maps.DeleteFunc(m, func(file string, _ *File) bool { return toggled.above(file) != nil })
	if !areMarked {
		maps.Copy(m, toggled)
	}
}

func (m marks) all() (files []*File) {
	for _, file := range slices.Sorted(maps.Keys(m)) {
		files = append(files, m[file])
	}
	return files
}

// tops returns the files that can be restored and lie in no folder among them. The files are in order of path.
func tops(files []*File) []*File {
	found := marks{}
	for _, file := range files {
		if file.Obstacle == "" && found.above(file.Path) == nil {
			found[file.Path] = file
		}
	}
	return found.all()
}
