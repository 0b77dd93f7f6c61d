package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/record"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/hook/turnstate"
)

// oldNames lists what the old formats have left in the store's folder. The entries come first, since they must go first.
func oldNames(layout catalog.Layout) (names []string) {
	listed, _ := os.ReadDir(layout.Undo())
	for _, name := range [...]string{"entries", "projects", "pins", "packs", "large", "index", "restoring"} {
		if slices.ContainsFunc(listed, func(entry os.DirEntry) bool { return entry.Name() == name }) {
			names = append(names, name)
		}
	}
	for _, entry := range listed {
		if isFormat1(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// IsDue reports whether an older release has left anything in the store.
func IsDue(layout catalog.Layout) bool { return len(oldNames(layout)) > 0 }

// Size is how much that is.
func Size(layout catalog.Layout) (bytes int64) {
	for _, name := range oldNames(layout) {
		_ = filepath.WalkDir(filepath.Join(layout.Undo(), name), func(path string, _ fs.DirEntry, _ error) error {
			if stat, _ := disk.Look(path); stat.Kind == disk.File {
				bytes += stat.Size
			}
			return nil
		})
	}
	return bytes
}

// Newer returns an error if a later release has stored things in a format that this one cannot read.
func Newer(layout catalog.Layout) error {
	if formats := catalog.Numbered(layout.Undo()); len(formats) > 0 && slices.Max(formats) > catalog.Format {
		return fmt.Errorf("a newer rmguard has saved things in format %d, and this one reads format %d: update rmguard", slices.Max(formats), catalog.Format)
	}
	return nil
}

// Run migrates. Hooks go on meanwhile: it holds no lock of theirs for longer than it takes to write one file.
func Run(r *record.Recorder) error {
	unlock, err := r.Layout.Lock("migrate", catalog.Alone, time.Time{})
	if err != nil {
		return err
	}
	defer unlock()
	names := oldNames(r.Layout)
	if len(names) == 0 {
		return nil
	}
	defer r.Store.UseReserve()() // it frees more than it takes
	m := migration{Recorder: r, contents: contents{folder: r.Layout.Undo(), store: r.Store}, byRoot: map[string]*imports{}}
	m.listPacks()
	for _, e := range readEntries(m.folder) {
		m.addEntry(e)
	}
	for _, c := range readCheckpoints(m.folder) {
		m.addCheckpoint(c)
	}
	for _, imported := range m.byRoot {
		m.completeTrees(imported)
	}
	if err := cmp.Or(m.failure, r.Store.Flush()); err != nil {
		return err
	}
	for _, imported := range m.byRoot {
		if err := m.insert(imported); err != nil {
			return err
		}
	}
	return m.removeOld(names)
}

type migration struct {
	*record.Recorder
	contents
	byRoot map[string]*imports // the outside's is under ""
}

// imports is the points for one timeline.
type imports struct {
	line   *timeline.Timeline
	points []*timeline.Point
	links  []link
	// last is the project's last checkpoint, or nil.
	last *timeline.Point
	// latest holds each path's latest content so far, which the next is a near copy of.
	latest map[string]timeline.Node
}

func (m *migration) importsOf(root string) *imports {
	if m.byRoot[root] == nil {
		line := m.Outside()
		if root != "" {
			var err error
			if line, err = m.Imported(root); err != nil {
				m.failure, line = err, m.Of(timeline.Project{Workspace: event.Workspace{Root: root}})
			}
		}
		m.byRoot[root] = &imports{line: line, latest: map[string]timeline.Node{}}
	}
	return m.byRoot[root]
}

// insert puts the points before those that this release has made, unless an interrupted migration already has.
func (m *migration) insert(imported *imports) error {
	slices.SortStableFunc(imported.points, func(a, b *timeline.Point) int { return cmp.Compare(a.Time, b.Time) })
	last := imported.last
	if last == nil { // the next point must not be compared with one entry's paths
		last = &timeline.Point{Event: event.Event{Kind: event.Between}, Root: timeline.Unknown(timeline.NotSeen)}
	}
	if count := len(imported.points); count > 0 {
		last.Time = max(last.Time, imported.points[count-1].Time+1)
	}
	last.ID = event.IDOf(uint64(last.Time))
	unlock, err := m.Layout.Lock(timeline.AppendLock, catalog.Alone, time.Time{})
	if err != nil {
		return err
	}
	defer unlock()
	present, isPresent := imported.line.Since(0), map[string]bool{}
	keyOf := func(point *timeline.Point) string { return point.ID + strconv.FormatInt(point.Time, 10) }
	for _, point := range present {
		isPresent[keyOf(point)] = true
	}
	missing := slices.DeleteFunc(append(imported.points, last), func(point *timeline.Point) bool { return isPresent[keyOf(point)] })
	lacksOnlyTheBlank := len(missing) == 1 && missing[0] == last && !last.Root.IsKnown()
	if len(missing) == 0 || len(present) > 0 && lacksOnlyTheBlank {
		return nil
	}
	return imported.line.Rewrite(append(missing, present...))
}

// removeOld first gives each folder a name that is no entry's, so that an interrupted removal leaves nothing that looks whole.
func (m *migration) removeOld(names []string) (err error) {
	for _, name := range names {
		path := filepath.Join(m.folder, name)
		going := path + ".part"
		if !isFormat1(name) {
			going = filepath.Join(m.folder, "0-"+name+"-0-0.part")
		}
		_ = os.RemoveAll(going)
		if failure := os.Rename(path, going); failure != nil {
			return failure
		}
		err = errors.Join(err, os.RemoveAll(going))
	}
	marks, _ := filepath.Glob(filepath.Join(turnstate.Folder(string(m.Layout)), "*.marks"))
	for _, file := range marks {
		err = errors.Join(err, os.Remove(file))
	}
	return errors.Join(err, disk.SyncFolder(m.folder))
}
