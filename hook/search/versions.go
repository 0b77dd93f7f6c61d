// Package search finds saved versions by their text or their name.
package search

import (
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// Version is one content that a path has held.
type Version struct {
	// Path is canonical.
	Path string
	Node *timeline.Node
	// Until is the entry that ended it, or nil if the last point still has it. Time is when it was last known to be there.
	Until *history.Entry
	Time  int64
}

// File is a path's versions, newest first, each once.
type File struct {
	Versions []Version
	// IsGone says that nothing is at the path now.
	IsGone bool
}

// Files lists all that a view holds from a time on, git's own files aside. Those that are gone come first, and then those
// that changed last.
func Files(view *history.View, since int64, isWanted func(file string) bool) (files []*File) {
	byPath := map[string]*File{}
	type content struct {
		file *File
		sum  [16]byte
	}
	isListed := map[content]bool{}
	add := func(v Version) {
		_, _, isInGit := record.SplitAtGit(v.Path)
		if !v.Node.IsHeldFile() || isInGit || !isWanted(v.Path) {
			return
		}
		file := byPath[v.Path]
		if file == nil {
			file = &File{IsGone: v.Until != nil && disk.KindAt(v.Path) == disk.Absent}
			byPath[v.Path], files = file, append(files, file)
		}
		if key := (content{file, v.Node.Content.ID}); !isListed[key] {
			isListed[key], file.Versions = true, append(file.Versions, v)
		}
	}
	for _, c := range slices.Backward(view.Losses()) {
		if c.Time >= since {
			add(Version{c.Path, c.Before, c.Owner, c.Time})
		}
	}
	for _, line := range view.Timelines() {
		last := line.Last()
		line.Walk("", &last.Root, func(path string, node *timeline.Node) bool {
			if node.Kind == disk.File && node.Changed >= since {
				add(Version{line.Abs(path), node, nil, last.Time})
			}
			return node.Name != ".git"
		})
	}
	slices.SortStableFunc(files, func(a, b *File) int {
		if a.IsGone == b.IsGone {
			return 0
		} else if a.IsGone {
			return -1
		}
		return 1
	})
	return files
}

// At returns what --at takes to give the version: an id, or a time where its entry changed the file more than once.
func (v *Version) At(view *history.View) string {
	if v.Until != nil && v.Until.Kind != event.Checkpoint {
		if state := view.StateAt(history.Before(v.Until), v.Path); state.Node.SameContent(v.Node) {
			return v.Until.ID
		}
	}
	if v.Until == nil {
		return time.Unix(0, v.Time).Format(time.RFC3339Nano)
	}
	return time.Unix(0, v.Node.Changed).Format(time.RFC3339Nano)
}
