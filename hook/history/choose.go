package history

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"rmguard/hook/store"
)

// An entry holds files as they were before it. So a path's state at some time is in the first entry after that time.

// version is one saved state of a path.
type version struct {
	store.Item
	entry *store.Entry
	until time.Time // about when it stopped being the path's state
}

func (v version) isCallOf(turn string) bool {
	return v.entry.Kind == store.Call && v.entry.Turn == turn
}

// timelines returns each path's versions, oldest first, from entries that come newest first.
func timelines(entries []store.Entry) map[string][]version {
	byPath := map[string][]version{}
	for i := range slices.Backward(entries) {
		entry := &entries[i]
		for _, item := range entry.Items {
			line := byPath[item.Path]
			at, until := len(line), entry.Time
			// A turn's entry is written when it ends, but holds an older state than its calls saved.
			for entry.Kind == store.Turn && at > 0 && line[at-1].isCallOf(entry.Turn) {
				at--
				until = line[at].until
			}
			byPath[item.Path] = slices.Insert(line, at, version{item, entry, until})
		}
	}
	return byPath
}

// pick takes at most one version of each path, and returns them in order of path.
func pick(entries []store.Entry, choose func(line []version) int) (versions []version) {
	lines := timelines(entries)
	for _, path := range slices.Sorted(maps.Keys(lines)) {
		if i := choose(lines[path]); i >= 0 {
			versions = append(versions, lines[path][i])
		}
	}
	return versions
}

func earliest([]version) int { return 0 }

// withID returns the entry with an id, or all the entries of the turn with that id.
func withID(entries []store.Entry, id string) []store.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e store.Entry) bool {
		return !strings.EqualFold(e.ID, id) && !strings.EqualFold(e.Turn, id)
	})
}

// asOf returns the state at a time of all that has changed since. If nothing has, it returns the last saved state.
func asOf(entries []store.Entry, when time.Time) []version {
	for _, entry := range entries {
		if entry.Kind == store.Turn && entry.Time.Equal(when) {
			return pick(withID(entries, entry.ID), earliest)
		}
	}
	later := pick(entries, func(line []version) int {
		return slices.IndexFunc(line, func(v version) bool { return !v.until.Before(when) })
	})
	if len(later) > 0 || len(entries) == 0 {
		return later
	}
	return lastTurn(entries, entries[0])
}

// lastTurn returns what an entry and the rest of its turn changed, as it was before. A file that is gone comes with all
// the edits that it had.
func lastTurn(entries []store.Entry, newest store.Entry) []version {
	return pick(withID(entries, cmp.Or(newest.Turn, newest.ID)), func(line []version) int {
		last := len(line) - 1
		if isGone(line[last].Path) && line[last].Kind != store.Absent {
			return last
		}
		return 0
	})
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

func takesBack(entry *store.Entry) bool {
	return entry.Kind == store.Restore || entry.Kind == store.Rewind || entry.Kind == store.Redo
}

// latest returns the newest saved state that differs from the disk: of a single file its last version, and of more
// what the last turn changed. A call that was declined changed nothing, and is passed over. But a state that a restore
// has just put back is not, so that restoring twice goes no further than once.
func latest(r *store.Reader, entries []store.Entry) []version {
	if lines := timelines(entries); len(lines) == 1 {
		for _, line := range lines {
			return latestOfFile(r, line)
		}
	}
	restored := false
	differs := func(item store.Item) bool { return item.Kind != store.Absent && !r.Same(item, item.Path) }
	for i, entry := range entries {
		if takesBack(&entry) {
			restored = true
		} else if restored && len(entry.Items) > 0 || slices.ContainsFunc(entry.Items, differs) {
			return lastTurn(entries[i:], entry)
		}
	}
	return pick(entries, func(line []version) int { return len(line) - 1 })
}

func latestOfFile(r *store.Reader, line []version) []version {
	line = slices.DeleteFunc(line, func(v version) bool { return v.Kind == store.Absent && !takesBack(v.entry) })
	restored := false
	for _, v := range slices.Backward(line) {
		isSame := r.Same(v.Item, v.Path)
		switch {
		case takesBack(v.entry):
			restored = restored || isAsLeft(v.Item)
		case isSame == restored:
			return []version{v}
		}
	}
	return line[max(len(line)-1, 0):]
}

// isAsLeft reports whether what a restore wrote at a path is still there.
func isAsLeft(item store.Item) bool {
	now, err := os.Lstat(item.Path)
	return err == nil && item.After == store.Stamp{Size: now.Size(), Modified: now.ModTime().UnixNano()}
}
