package retain

import (
	"cmp"
	"math"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/intake"
	"rmguard/hook/record"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

// worth orders the versions of files, highest first.
type worth uint8

const (
	// promised is what a restore has replaced. It never goes to make room.
	promised worth = iota
	// lastCopy is the last of something that was deleted or wholly replaced.
	lastCopy
	// current is what the project that was worked in last holds now.
	current
	named
	// idle is what other projects hold now, which their next points would save again.
	idle
	// atTurn is what a file held at the beginning or the end of a turn.
	atTurn
	lostOutput
	between
	output
)

const (
	// Versions up to cheap bytes are kept before any larger one of their worth, since many are deltas that cost next to nothing.
	cheap = 16 << 10
	// maxCompared bounds the versions of one path that are read to find the last that was wholly replaced.
	maxCompared = 12
	// comparingTime bounds that work in all. Past it, sizes decide.
	comparingTime = time.Second
)

// version is a content that a path has held.
type version struct {
	line  *timeline.Timeline
	path  string
	node  *timeline.Node
	until int64
	worth worth
	// age counts the later versions of the same path, so that a file which changes often cannot push out the others' pasts.
	age int
}

// choice is one collection's choosing.
type choice struct {
	*record.Recorder
	*store.Collection
	banned map[store.Ref]bool
	// isSeen holds the listings whose files have been taken in.
	isSeen   map[store.Ref]bool
	versions []version
	began    time.Time
}

// keepWaiting keeps what the hook has found in the store, and so has not copied.
func (c *choice) keepWaiting(notes []*intake.Note) {
	for _, note := range notes {
		for i := range note.Items {
			c.Keep(note.Items[i].Content, math.MaxInt64)
		}
	}
}

// choose keeps every listing, and then the versions in order of worth as far as a budget goes.
func (c *choice) choose(lines []kept, budget int64, isTight bool) (dropped []string) {
	c.began = time.Now()
	slices.SortStableFunc(lines, func(a, b kept) int { return b.Appended().Compare(a.Appended()) })
	isFirstProject := true
	for _, line := range lines {
		if len(line.points) == 0 {
			continue
		}
		now := idle
		if line.IsOutside() || isFirstProject {
			now = current
		}
		isFirstProject = isFirstProject && line.IsOutside()
		c.takeTree(line.Timeline, &line.points[len(line.points)-1].Root, now, line.points[len(line.points)-1].Time)
	}
	for _, line := range lines {
		c.takeTrees(line)
		c.takeChanges(line, isTight)
	}
	slices.SortStableFunc(c.versions, func(a, b version) int {
		return cmp.Or(cmp.Compare(a.worth, b.worth), cmp.Compare(a.age, b.age), cmp.Compare(a.node.Size>>20, b.node.Size>>20), cmp.Compare(b.until, a.until))
	})
	// What matters most may fill the store. The rest leaves a quarter free, so that the next collection is not due at once.
	limitOf := func(w worth) int64 {
		switch {
		case w == promised || !isTight:
			return math.MaxInt64 / 2
		case w <= current:
			return budget
		}
		return budget * 3 / 4
	}
	for start := 0; start < len(c.versions); {
		end := start
		for end < len(c.versions) && c.versions[end].worth == c.versions[start].worth {
			end++
		}
		limit := limitOf(c.versions[start].worth)
		for _, v := range c.versions[start:end] {
			c.keep(v, min(cheap, max(limit, budget*7/8)-c.Bytes))
		}
		for _, v := range c.versions[start:end] {
			if !c.keep(v, limit-c.Bytes) && v.worth == lastCopy && c.Collection.Has(v.node.Content) && !c.banned[v.node.Content] {
				dropped = append(dropped, v.line.Abs(v.path))
			}
		}
		start = end
	}
	return dropped
}

func (c *choice) keep(v version, most int64) bool {
	return !c.banned[v.node.Content] && c.Keep(v.node.Content, max(most, 0))
}

// takeTree keeps a tree's listings. Its files get a worth, unless they were met in an earlier tree.
func (c *choice) takeTree(line *timeline.Timeline, root *timeline.Node, w worth, time int64) {
	c.walkNew(root, "", func(path string, node *timeline.Node) {
		v := version{line: line, path: path, node: node, until: time, worth: w}
		if node.Probable {
			v.worth = max(w, lostOutput)
		}
		c.versions = append(c.versions, v)
	})
}

func (c *choice) walkNew(node *timeline.Node, path string, visit func(path string, file *timeline.Node)) {
	if node.Content.Size == 0 {
		return
	}
	if node.Kind != disk.Folder {
		visit(path, node)
		return
	}
	if c.isSeen[node.Content] {
		return
	}
	c.isSeen[node.Content] = true
	c.Keep(node.Content, math.MaxInt64)
	listing, _ := c.ListInto(node, nil) // what is lost holds nothing to keep
	for i := range listing {
		if child := &listing[i]; child.Content.Size > 0 && !c.isSeen[child.Content] {
			if child.Kind != disk.Folder {
				c.isSeen[child.Content] = true
				file := *child // and not all of its folder's listing
				child = &file
			}
			c.walkNew(child, timeline.Join(path, child.Name), visit)
		}
	}
}

// takeTrees goes through the trees in order of worth, so that each content is met first where it is worth most.
func (c *choice) takeTrees(line kept) {
	recent := time.Now().Add(-AllVersionsFor).UnixNano()
	worthOf := func(point *timeline.Point) worth {
		switch {
		case point.Kind == event.Checkpoint:
			return named
		case point.Kind == event.Turn || point.Kind.GoesBack() || point.Imported:
			return atTurn
		}
		return between
	}
	for _, w := range [...]worth{named, atTurn, between} {
		first := len(c.versions)
		for _, point := range slices.Backward(line.points) {
			if worthOf(point) != w {
				continue
			}
			count := len(c.versions)
			roots, savedList := point.Records()
			c.Keep(savedList, math.MaxInt64)
			for _, root := range roots {
				c.takeTree(line.Timeline, root, w, point.Time)
			}
			if w == between && point.Time < recent {
				c.versions = c.versions[:count]
			}
		}
		ages := map[string]int{}
		for i := range c.versions[first:] {
			v := &c.versions[first+i]
			v.age = ages[v.path]
			ages[v.path]++
		}
	}
}

// takeChanges finds what is promised, and each path's last copy of something lost.
func (c *choice) takeChanges(line kept, isTight bool) {
	recent := time.Now().Add(-AllVersionsFor).UnixNano()
	compared, ages, hasLastCopy := map[string]int{}, map[string]int{}, map[string]bool{}
	isPurged := map[string]bool{}
	for _, point := range line.points {
		isPurged[point.ID] = isPurged[point.ID] || point.Purged
	}
	add := func(path string, node *timeline.Node, point *timeline.Point, w worth) {
		if node.Probable && w != promised {
			w = lostOutput
			if node.Rewrites > 0 {
				w = output
			}
		}
		file := *node
		c.versions = append(c.versions, version{line: line.Timeline, path: path, node: &file, until: point.Time, worth: w, age: ages[path]})
		ages[path]++
	}
	for i, point := range slices.Backward(line.points) {
		isUnfinished := i > 0 && line.points[i-1].Kind.GoesBack() && !line.points[i-1].Ends
		c.Changes(point, "", func(change timeline.Change) {
			before := change.Before
			_, _, isInGit := record.SplitAtGit(change.Path)
			switch {
			case !before.IsHeldFile() || before.Size == 0:
			case (point.Kind.GoesBack() && point.Ends || isUnfinished) && !isPurged[point.ID]:
				add(change.Path, before, point, promised)
			case isInGit && !record.Counts(change, point.Broken), hasLastCopy[change.Path] && change.After.Kind != disk.Absent:
			case !isTight && point.Time >= recent: // it stays whatever it is
				add(change.Path, before, point, between)
			case c.isLost(change, compared):
				lost := lastCopy
				if hasLastCopy[change.Path] { // it was made again, and lost again since
					lost = atTurn
				}
				add(change.Path, before, point, lost)
				hasLastCopy[change.Path] = true
			case point.Time >= recent:
				add(change.Path, before, point, between)
			}
		})
		saved, _ := c.Saved(point)
		for _, item := range saved {
			isOnlyCopy := item.Virtual || point.Imported && item.Fate == event.Deleted
			if item.Node.IsHeldFile() && !point.Purged && isOnlyCopy {
				add(item.Path, &item.Node, point, lastCopy)
			} else if item.Node.IsHeldFile() && !point.Purged && point.Time >= recent {
				add(item.Path, &item.Node, point, between)
			}
		}
	}
}

func (c *choice) isLost(change timeline.Change, compared map[string]int) bool {
	if change.After.Kind != disk.File || change.After.Size*4 < change.Before.Size {
		return true
	}
	if compared[change.Path]++; compared[change.Path] > maxCompared || !c.Collection.Has(change.Before.Content) {
		return false
	}
	if time.Since(c.began) > comparingTime {
		return change.After.Size < change.Before.Size/2
	}
	return history.IsLost(c.Recorder, change.Before, change.After)
}
