package history

import (
	"slices"

	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// Change is a path that differs between two points, and whose doing that is.
type Change struct {
	timeline.Change
	// Time is that of the point which shows it.
	Time  int64
	Owner *Entry
	Line  *timeline.Timeline

	suspects []*span
}

// visit is visitOnce, and remembers the changes if they are few.
func (m *moment) visit(do func(Change)) {
	if len(m.point().FewChanges()) == 0 {
		m.visitOnce(do)
		return
	}
	if m.few == nil {
		m.visitOnce(func(c Change) { m.few = append(m.few, c) })
	}
	for _, c := range m.few {
		do(c)
	}
}

// visitOnce passes over git's ordinary work in its own folder, unless the view is of that folder.
func (m *moment) visitOnce(do func(Change)) {
	point, l := m.point(), m.line
	_, _, isAboutGit := record.SplitAtGit(l.within)
	l.Changes(point, l.within, func(found timeline.Change) {
		if !isAboutGit && !point.Imported && !m.isGoingBack() && !record.Counts(found, m.broken) {
			return
		}
		c := Change{Change: found, Time: point.Time, Line: l.Timeline}
		c.Owner, c.suspects = m.ownerOf(&found)
		c.Path = l.Abs(found.Path)
		do(c)
	})
}

func (m *moment) isGoingBack() bool {
	return slices.ContainsFunc(m.active, func(s *span) bool { return s.entry.Kind.GoesBack() })
}
