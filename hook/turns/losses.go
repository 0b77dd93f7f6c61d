package turns

import (
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/outside"
	"rmguard/hook/record"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

const (
	// maxCompared bounds the files that are read to see whether they were wholly replaced.
	maxCompared = 200
	// context is how far before an entry its view begins, so that it has whoever else was at work.
	context = int64(record.LongestCall)
	// A file that a program keeps writing shows itself within settling.
	settling = 300 * time.Millisecond
)

// losses is what was destroyed that git cannot bring back. Its paths are canonical.
type losses struct {
	deleted, replaced, unsaved, repositories []string
	// edited are the other changes to uncommitted files.
	edited []history.Change
}

func (l *losses) isEmpty() bool {
	return len(l.deleted)+len(l.replaced)+len(l.unsaved)+len(l.repositories) == 0
}

// findLosses sifts some net changes. What was only moved is no loss, and nor is what a build or a test makes anew each time.
func findLosses(view *history.View, changes []history.Change, earlierHead timeline.Head) (l losses) {
	arrivals := arrivalsOf(changes)
	var lost []history.Change
	isLost := map[string]bool{}
	compared := 0
	for _, c := range changes {
		before, after := c.Before, c.After
		gitDir, inside, isInGit := record.SplitAtGit(c.Path)
		switch {
		case isInGit:
			if before.Kind == disk.File && isHistory(inside) && !arrivals.has(before, after) && !slices.Contains(l.repositories, gitDir) {
				l.repositories = append(l.repositories, gitDir)
			}
		case before.Kind == disk.Folder && after.Kind != disk.Folder && before.Content.Size == 0 && before.Gap != timeline.Held && !before.Probable:
			l.unsaved = append(l.unsaved, c.Path)
		case before.Kind != disk.File || before.Size == 0 || before.Gap.IsSilent():
		case arrivals.has(before, after) || arrivals.hasRepacked(&c) || isOutput(view, &c):
		case before.Gap != timeline.Held || before.Size > 1<<20 && !view.Store.Has(before.Content):
			if history.IsLost(view.Recorder, &timeline.Node{Stat: before.Stat, Gap: timeline.NotSeen}, after) && !before.Probable {
				l.unsaved = append(l.unsaved, c.Path)
			}
		case after.Kind != disk.File:
			lost, isLost[c.Path] = append(lost, c), true
		case compared < maxCompared && !before.SameContent(after):
			compared++
			lost, isLost[c.Path] = append(lost, c), history.IsLost(view.Recorder, before, after)
		}
	}
	lost = slices.DeleteFunc(lost, func(c history.Change) bool { return view.IsChurn(&c) || !isLost[c.Path] && c.Line.IsOutside() })
	lost = notInWorktrees(view.Recorder, notInGit(view.Recorder, lost, earlierHead), changes)
	for _, c := range withoutRestless(view, withoutBuilt(view.Recorder, lost)) {
		switch {
		case !isLost[c.Path]:
			l.edited = append(l.edited, c)
		case c.After.Kind == disk.Absent:
			l.deleted = append(l.deleted, c.Path)
		default:
			l.replaced = append(l.replaced, c.Path)
		}
	}
	return l
}

// isHistory reports whether a repository lacks commits without a path in its .git.
func isHistory(inside string) bool {
	isSubmodules := strings.HasPrefix(inside, "modules/") && strings.HasSuffix(inside, "/HEAD")
	return inside == "HEAD" || strings.HasPrefix(inside, "objects/") || record.IsKeptRef(inside) || isSubmodules
}

// arrivals knows a file again in another place, by its content or else by its size and time.
type arrivals struct {
	contents map[store.Ref]bool
	stamps   map[[2]int64]bool
	// unpacked holds the paths of the new files, without a compressor's ending.
	unpacked map[string]bool
}

func arrivalsOf(changes []history.Change) arrivals {
	a := arrivals{map[store.Ref]bool{}, map[[2]int64]bool{}, map[string]bool{}}
	for _, c := range changes {
		if c.After.Kind == disk.File {
			a.stamps[[2]int64{c.After.Size, c.After.Modified}] = true
		}
		if c.After.IsHeldFile() && !c.Before.SameContent(c.After) {
			a.contents[c.After.Content] = true
		}
		if c.After.Kind == disk.File && c.After.Size > 0 && c.Before.Kind == disk.Absent {
			a.unpacked[unpackedName(c.Path)] = true
		}
	}
	return a
}

func (a arrivals) has(before, after *timeline.Node) bool {
	return before.IsHeldFile() && a.contents[before.Content] || after.Kind == disk.Absent && a.stamps[[2]int64{before.Size, before.Modified}]
}

// hasRepacked reports whether a file has only given way to its compressed form, or the other way round.
func (a arrivals) hasRepacked(c *history.Change) bool {
	return c.After.Kind == disk.Absent && a.unpacked[unpackedName(c.Path)]
}

func unpackedName(file string) string {
	if ending := path.Ext(file); slices.Contains([]string{".gz", ".bz2", ".xz", ".zst"}, ending) {
		return strings.TrimSuffix(file, ending)
	}
	return file
}

// withoutRestless waits a moment before it blames a call for a change in some application's data, and leaves out the files
// whose folder goes on changing meanwhile.
func withoutRestless(view *history.View, changes []history.Change) []history.Change {
	isWatched := func(c history.Change) bool {
		return c.Line.IsOutside() && view.Home().SortOf(c.Path) == outside.AppData && disk.KindAt(path.Dir(c.Path)) == disk.Folder && !c.IsStated()
	}
	hasMoved := func(c history.Change) bool {
		now, _ := disk.Look(c.Path)
		folder, _ := disk.Look(path.Dir(c.Path))
		return now.Changed != c.After.Changed || folder.Modified > c.Time
	}
	for end := time.Now().Add(settling); time.Now().Before(end); time.Sleep(settling / 20) {
		changes = slices.DeleteFunc(changes, func(c history.Change) bool { return isWatched(c) && hasMoved(c) })
		if !slices.ContainsFunc(changes, func(c history.Change) bool { return isWatched(c) && time.Since(time.Unix(0, c.Time)) < settling }) {
			break
		}
	}
	return changes
}
