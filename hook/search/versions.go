// Package search finds saved versions by their text or their name.
package search

import (
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// Version is one content that a path has held.
type Version struct {
	// Path is canonical.
	Path string
	Node *timeline.Node
	// Until is the entry that ended it, and Time when. Of one that the last point still has, they are nil and when it was written.
	Until *history.Entry
	Time  int64
}

// File is a path's versions, newest first, each once. A folder is among them only where it was deleted.
type File struct{ Versions []Version }

// Files lists the versions in a view that were made or lost from a time on, git's own files aside. The files that are gone
// come first, and then those that changed last.
func Files(view *history.View, since int64, isWanted func(file string) bool) []*File {
	losses := view.Losses()
	list := fileList{isWanted: isWanted, byPath: map[string]*File{}, isListed: make(map[content]bool, len(losses))}
	var present []*File
	for _, line := range view.Timelines() {
		line.Walk("", &line.Last().Root, func(path string, node *timeline.Node) bool {
			if node.Kind != disk.Folder && node.Changed >= since {
				present = append(present, list.add(Version{line.Abs(path), node, nil, node.Changed}))
			}
			return node.Name != ".git"
		})
	}
	var changed []*File
	for _, c := range slices.Backward(losses) {
		if c.Time >= since && (c.Before.Kind != disk.Folder || c.After.Kind != disk.Folder) {
			changed = append(changed, list.add(Version{c.Path, c.Before, c.Owner, c.Time}))
		}
	}
	var gone, others []*File
	isPlaced := map[*File]bool{nil: true}
	for i, file := range append(changed, present...) {
		if isPlaced[file] {
			continue
		}
		isPlaced[file] = true
		if i < len(changed) && disk.KindAt(file.Versions[0].Path) == disk.Absent {
			gone = append(gone, file)
		} else {
			others = append(others, file)
		}
	}
	return append(gone, others...)
}

type fileList struct {
	isWanted func(file string) bool
	// byPath has nil for a path that is not wanted.
	byPath   map[string]*File
	isListed map[content]bool
}

type content struct {
	file *File
	sum  [16]byte
}

// add returns the version's file, or nil if it is left out.
func (l *fileList) add(v Version) *File {
	if v.Node.Gap != timeline.Held || v.Node.Kind == disk.Absent || v.Node.Kind == disk.Special {
		return nil
	}
	file, isKnown := l.byPath[v.Path]
	if !isKnown {
		if _, _, isInGit := record.SplitAtGit(v.Path); !isInGit && l.isWanted(v.Path) {
			file = &File{}
		}
		l.byPath[v.Path] = file
	}
	if key := (content{file, v.Node.Content.ID}); file != nil && !l.isListed[key] {
		l.isListed[key], file.Versions = true, append(file.Versions, v)
	}
	return file
}

// Earlier returns the newest version that has been replaced or deleted, or else the only one.
func (f *File) Earlier() Version {
	return f.Versions[max(slices.IndexFunc(f.Versions, func(v Version) bool { return v.Until != nil }), 0)]
}

// At returns what --at takes to give the version. That is an id, unless no entry began while the file held it.
func (v *Version) At(view *history.View) string {
	gives := func(moment history.Moment) bool {
		state := view.StateAt(moment, v.Path)
		return !state.IsLater && state.Node.SameContent(v.Node)
	}
	var entries []*history.Entry
	if events := view.Events(); v.Until != nil {
		entries = append([]*history.Entry{v.Until}, v.Until.Calls...)
	} else if len(events) > 0 {
		entries = events[len(events)-1:]
	}
	for _, e := range entries {
		if gives(history.Before(e)) {
			return e.ID
		}
	}
	at := v.Node.Changed
	if !gives(history.Moment{Time: at}) {
		for _, c := range view.Changes(at) {
			if c.Path == v.Path && c.After.SameContent(v.Node) {
				at = c.Time
			}
		}
	}
	return time.Unix(0, at).Format(time.RFC3339Nano)
}
