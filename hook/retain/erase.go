package retain

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/store"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

// patience is how long a person's command waits for others to let go of the store.
const patience = 30 * time.Second

// Erased is how much an erasure has freed.
type Erased struct {
	Versions int
	Bytes    int64
}

func erasing(s *record.Setting, find func(r *record.Recorder, banned map[store.Ref]bool) error) (Erased, error) {
	r, err := s.Open(catalog.Alone, time.Now().Add(patience))
	if err != nil {
		return Erased{}, err
	}
	defer r.Close()
	r.Store.UseReserve()
	if err := r.Absorb(); err != nil {
		return Erased{}, err
	}
	size, banned := r.Store.Size(), map[store.Ref]bool{}
	if err := find(r, banned); err != nil {
		return Erased{}, err
	}
	delete(banned, store.Ref{})
	_, err = collect(r, banned, time.Time{})
	return Erased{len(banned), max(size-r.Store.Size(), 0)}, err
}

// Purge erases the copies of what one entry destroyed, but for those that are still some file's content.
func Purge(s *record.Setting, id string) (Erased, error) {
	return erasing(s, func(r *record.Recorder, banned map[store.Ref]bool) error {
		e, err := history.FindEntry(r, nil, id)
		if err != nil {
			return err
		}
		members := append([]*history.Entry{e}, e.Calls...)
		for _, member := range members {
			for _, c := range member.Before() {
				if c.Before.Kind == disk.File {
					banned[c.Before.Content] = true
				}
			}
		}
		for _, line := range r.All() {
			points := line.Since(0)
			if len(points) == 0 {
				continue
			}
			line.Walk("", &points[len(points)-1].Root, func(path string, node *timeline.Node) bool {
				if banned[node.Content] && disk.KindAt(line.Abs(path)) == disk.File {
					delete(banned, node.Content)
				}
				return true
			})
			isMarked := false
			for _, point := range points {
				if slices.ContainsFunc(members, func(member *history.Entry) bool { return member.ID == point.ID }) {
					point.Purged, isMarked = true, true
				}
			}
			if isMarked {
				err = errors.Join(err, line.Rewrite(points))
			}
		}
		return err
	})
}

// Forget erases every version of some canonical paths, from every point, and the same bytes wherever else they were saved.
func Forget(s *record.Setting, files []string) (Erased, error) {
	return erasing(s, func(r *record.Recorder, banned map[store.Ref]bool) (err error) {
		for _, line := range r.All() {
			for _, file := range files {
				relative, isInside := line.Rel(file)
				if r.Within(line.Root, file) {
					relative, isInside = "", true
				}
				if isInside {
					f := forgetting{Timeline: line, path: relative, banned: banned, done: map[timeline.Node]timeline.Node{}}
					err = errors.Join(err, f.run())
				}
			}
		}
		return err
	})
}

type forgetting struct {
	*timeline.Timeline
	path   string
	banned map[store.Ref]bool
	// done holds what each root has become.
	done map[timeline.Node]timeline.Node
}

func (f *forgetting) run() error {
	points := f.Since(0)
	for _, point := range points {
		roots, _ := point.Records()
		for _, root := range roots {
			if err := f.eraseIn(root); err != nil {
				return err
			}
		}
		for _, c := range point.FewChanges() {
			if timeline.Within(c.Path, f.path) && c.Before.Kind == disk.File {
				f.banned[c.Before.Content] = true
			}
		}
		point.DropChanges(f.path)
		saved, _ := f.Saved(point)
		left := slices.DeleteFunc(slices.Clone(saved), func(item timeline.Item) bool {
			if timeline.Within(item.Path, f.path) && item.Node.Kind == disk.File {
				f.banned[item.Node.Content] = true
			}
			return timeline.Within(item.Path, f.path)
		})
		if len(left) < len(saved) {
			if err := f.SetSaved(point, left); err != nil {
				return err
			}
		}
	}
	return f.Rewrite(points)
}

// eraseIn leaves a file's times in a tree, so that the next point does not save it again while it is unchanged.
func (f *forgetting) eraseIn(root *timeline.Node) error {
	if erased, isDone := f.done[*root]; isDone {
		*root = erased
		return nil
	}
	var edits timeline.Edits
	node := f.Find(*root, f.path)
	f.Walk(f.path, &node, func(path string, node *timeline.Node) bool {
		if node.Kind == disk.File && node.Gap != timeline.Erased {
			f.banned[node.Content] = true
			edits.Set(path, timeline.Node{Stat: node.Stat, Gap: timeline.Erased})
		}
		return true
	})
	erased, err := f.Apply(*root, &edits)
	f.done[*root], *root = erased, erased
	return err
}

// PurgeAll erases the store in every format, and its key.
func PurgeAll(layout catalog.Layout) (bytes int64, err error) {
	unlock, err := layout.Lock(catalog.UseLock, catalog.Alone, time.Now().Add(patience))
	if errors.Is(err, catalog.ErrBusy) {
		return 0, err
	}
	if err == nil {
		defer unlock()
	}
	var failures error
	scratch := filepath.Clean(layout.Scratch(""))
	for _, root := range [...]string{layout.Undo(), layout.Key()} {
		disk.Unshield(root)
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || filepath.Dir(path) == scratch && filepath.Ext(path) == ".lock" {
				return nil //nolint:nilerr // what cannot be listed is named when it cannot be removed
			}
			stat, _ := disk.Look(path)
			bytes += stat.Size
			failures = errors.Join(failures, os.RemoveAll(path))
			return nil
		})
	}
	others, _ := os.ReadDir(layout.Undo())
	for _, other := range others {
		if path := filepath.Join(layout.Undo(), other.Name()); path != filepath.Dir(scratch) {
			failures = errors.Join(failures, os.RemoveAll(path))
		}
	}
	return bytes, failures
}
