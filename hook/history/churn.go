package history

import (
	"path"
	"slices"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/outside"
	"rmguard/hook/timeline"
)

// churnWindow is how many points on each side of a change show whether some other program keeps writing there.
const churnWindow = 40

// IsStated reports whether the call's own text names the path of a change.
func (c *Change) IsStated() bool {
	relative := c.Change
	relative.Path, _ = c.Line.Rel(c.Path)
	return c.Owner.Kind != event.Call || slices.ContainsFunc(c.Owner.spans, func(s *span) bool {
		return s.line.ID == c.Line.ID && s.claims(&relative, false)
	})
}

// IsChurn reports whether a change outside the projects is most likely the routine of a browser, an editor or the agent
// itself: it falls in a call's time, but the file or its folder also changes when no call runs.
func (v *View) IsChurn(c *Change) bool {
	if !c.Line.IsOutside() || c.Owner.Kind == event.Between {
		return false
	}
	if c.Owner.Kind != event.Unsure && c.IsStated() {
		return false
	}
	// A folder that is gone as a whole is nobody's routine, and nor is the loss of one of the home's own files.
	sort := v.Home().SortOf(c.Path)
	isDeleted := c.After.Kind == disk.Absent
	isProgramsPlace := sort == outside.AppData || sort == outside.AgentSettings
	switch {
	case isDeleted && (!isProgramsPlace || v.isFolderGone(c)):
		return false
	case outside.IsRoutine(c.Path) && !isDeleted:
		return true
	}
	idle := v.idleChanges(c)
	file, _ := c.Line.Rel(c.Path)
	if sort == outside.AppData {
		return idle[file] >= 1 && c.Before.Rewrites >= 1 || idle[path.Dir(file)+"/"] >= 2
	}
	return idle[file] >= 3
}

func (v *View) isFolderGone(c *Change) bool {
	l := v.lineWithID(c.Line.ID)
	folder, _ := l.Rel(path.Dir(c.Path))
	node := l.Find(l.points[l.placeAt(c.Time)].Root, folder)
	return node.IsAbsent() || c.Before.Kind == disk.Folder
}

// placeAt returns the last point that is no later than a time, or -1.
func (l *line) placeAt(time int64) int {
	place := len(l.points) - 1
	for place >= 0 && l.points[place].Time > time {
		place--
	}
	return place
}

// idleChanges counts the points near a change at which each file, and each folder with a slash after it, was found changed
// while no call ran.
func (v *View) idleChanges(c *Change) map[string]int {
	l := v.lineWithID(c.Line.ID)
	place := l.placeAt(c.Time)
	if counts := l.idle[place/churnWindow]; counts != nil {
		return counts
	}
	counts := map[string]int{}
	start := place / churnWindow * churnWindow
	for _, m := range l.moments[max(start-churnWindow, 0):min(start+2*churnWindow, len(l.moments))] {
		if m == nil {
			continue
		}
		seen := map[string]bool{}
		m.visit(func(other Change) {
			if file, _ := l.Rel(other.Path); other.Owner.Kind == event.Between && other.Before.Kind != disk.Folder {
				seen[file], seen[path.Dir(file)+"/"] = true, true
			}
		})
		for file := range seen {
			counts[file]++
		}
	}
	if l.idle == nil {
		l.idle = map[int]map[string]int{}
	}
	l.idle[place/churnWindow] = counts
	return counts
}

// withoutChurn leaves it in for a view of one path, which is what the person asks about.
func (v *View) withoutChurn(changes []Change) []Change {
	if v.Path != "" {
		return changes
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return v.IsChurn(&c) })
}

// IsOutside reports whether an entry is only of what no agent did outside the projects.
func (e *Entry) IsOutside() bool { return e.moment != nil && e.moment.line.ID == timeline.OutsideID }
