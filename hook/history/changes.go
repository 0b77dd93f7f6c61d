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

// visit passes over git's ordinary work in its own folder, unless the view is of that folder.
func (m *moment) visit(do func(Change)) {
	if m.few != nil {
		for _, c := range m.few {
			do(c)
		}
		return
	}
	point, l := m.point(), m.line
	_, _, isAboutGit := record.SplitAtGit(l.within)
	isFew := len(point.FewChanges()) > 0
	l.Changes(point, l.within, func(found timeline.Change) {
		if !isAboutGit && !point.Imported && !m.isGoingBack() && !record.Counts(found, m.broken) {
			return
		}
		c := Change{Change: found, Time: point.Time, Line: l.Timeline}
		c.Owner, c.suspects = m.ownerOf(&found)
		c.Path = l.Abs(found.Path)
		if isFew {
			m.few = append(m.few, c)
		}
		do(c)
	})
}

func (m *moment) isGoingBack() bool {
	return slices.ContainsFunc(m.active, func(s *span) bool { return s.entry.Kind.GoesBack() })
}

func (m *moment) changes() (all []Change) {
	m.visit(func(c Change) { all = append(all, c) })
	return all
}
