package history

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/murmur3"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// Whose change it is follows from the points alone:
//
//	to a path that a readable call named, or anywhere while an unreadable call ran   that call's
//	to a file within two seconds after the agent's edit of it, as by a formatter     that call's
//	while two conversations' unreadable calls ran, or a background job may have      unsure
//	at any other time, in a turn or not                                              the person's
const (
	formatterWithin = int64(2 * time.Second)
	// backgroundFor is how long after a conversation's last event its background jobs are taken to run.
	backgroundFor = int64(time.Hour)
	longestCall   = int64(record.LongestCall)
	never         = math.MaxInt
)

// moment is a point with changes, and who was at work since the one before.
type moment struct {
	line  *line
	place int
	// active are the calls and restores that may have made its changes, latest first.
	active []*span
	// background are the calls that may have left something running.
	background []*span
	broken     []string

	few               []Change // all its changes, unless they are many
	between, doubtful *Entry
}

func (m *moment) point() *timeline.Point { return m.line.points[m.place] }

func (l *line) findMoments(spans []*span) {
	l.moments = make([]*moment, len(l.points))
	var active, background []*span
	var broken []string
	heardFrom := map[string]int64{}
	for i, point := range l.points {
		for ; len(spans) > 0 && spans[0].begins[0] < i; spans = spans[1:] {
			if s := spans[0]; (s.entry.Kind == event.Call || s.entry.Kind.GoesBack()) && !s.first().Imported {
				s.last = s.findLast()
				active = append(active, s)
			} else {
				s.last = min(s.end, len(l.points)-1)
			}
			if spans[0].entry.Background {
				background = append(background, spans[0])
			}
		}
		active = slices.DeleteFunc(active, func(s *span) bool { return s.last < i })
		background = slices.DeleteFunc(background, func(s *span) bool { return l.points[i-1].Time > heardFrom[s.entry.Session]+backgroundFor })
		if point.Session != "" {
			heardFrom[point.Session] = point.Time
		}
		if len(point.Broken) > 0 {
			broken = slices.Concat(broken, point.Broken)
		}
		if l.mayHaveChanges(point) {
			l.moments[i] = &moment{line: l, place: i, active: slices.Clone(active), background: slices.Clone(background), broken: broken}
			slices.Reverse(l.moments[i].active)
		}
		// Once a repository is broken, all that the rest of the turn does to it has to be taken back too.
		if point.Kind == event.Turn || point.Kind.GoesBack() {
			broken = nil
		}
	}
}

func (l *line) mayHaveChanges(point *timeline.Point) bool {
	few := point.FewChanges()
	if len(few) == 0 || l.within == "" {
		return point.HasChanges()
	}
	return slices.ContainsFunc(few, func(c timeline.Change) bool { return timeline.Within(c.Path, l.within) })
}

// findLast returns the first look at everything once the call, and a formatter after it, must be over.
func (s *span) findLast() int {
	points := s.line.points
	from, until := s.end, int64(0)
	switch {
	case s.end != never && (s.entry.Unread || s.entry.Kind.GoesBack()):
		return s.end
	case s.end != never:
		until = points[s.end].Time + formatterWithin
	case s.entry.Kind.GoesBack():
		from = s.begin() + 1
	case s.next != never && points[s.next].Time < s.began()+longestCall:
		if from = s.next; !s.entry.Unread {
			until = points[s.next].Time
		}
	default:
		from, until = s.begin()+1, s.began()+longestCall
	}
	for i := from; i < len(points); i++ {
		isTurnOver := points[i].Kind == event.Turn && points[i].Session == s.entry.Session
		if points[i].Walked != 0 && points[i].Time >= until || isTurnOver {
			return i
		}
	}
	return len(points) - 1
}

// verdict is how a span stands to a change.
type verdict uint8

const (
	notRunning verdict = iota
	justEnded
	mayHaveRun
	running
)

// at says whether the call ran at the time of a change that a point shows. changed is 0 where that time is not known.
func (s *span) at(place int, changed int64, isStale bool) verdict {
	points := s.line.points
	beganUnseen := s.entry.Unread && points[s.begin()].Walked == 0 && !s.first().Bounded
	isStale = isStale || beganUnseen
	switch {
	case place <= s.begin(), isStale && changed != 0 && changed < s.began()-int64(disk.ClockTick):
		return notRunning
	case s.end != never && place <= s.end:
		return running
	case s.end != never:
		return formatted(changed, points[s.end].Time)
	}
	wasInterrupted := s.next == never || points[s.next].Kind == event.Turn && !points[s.next].Ends
	if !wasInterrupted {
		if changed <= points[s.next].Time {
			return running
		}
		return formatted(changed, points[s.next].Time)
	}
	limit := s.began() + longestCall
	if !s.entry.Unread && !s.entry.Kind.GoesBack() {
		limit = s.began() + formatterWithin
	}
	isSeenLate := points[place].Time > s.began()+longestCall && points[place-1].Time > s.began()
	if changed == 0 && isSeenLate || changed > limit {
		return mayHaveRun
	}
	return running
}

func formatted(changed, ended int64) verdict {
	if changed != 0 && changed <= ended+formatterWithin {
		return justEnded
	}
	return notRunning
}

// ownerOf returns the entry whose change it is, and for an unsure one the calls that it may be of.
func (m *moment) ownerOf(c *timeline.Change) (owner *Entry, suspects []*span) {
	point := m.point()
	if point.Imported || point.Ends && point.Kind.GoesBack() {
		if e := m.line.view.byID[point.ID]; e != nil {
			return e, nil
		}
	}
	changed := c.After.Changed
	if c.After.Kind == disk.Folder { // whose time is that of the last name in it
		changed = 0
	}
	var unread, formatter *span
	for _, s := range m.active {
		stands := s.at(m.place, changed, c.Stale)
		isNamed := stands != notRunning && s.claims(c, false)
		reaches := stands >= mayHaveRun && s.entry.Unread && (!s.first().Bounded || s.claims(c, true))
		switch {
		case stands == running && isNamed:
			return s.entry, nil
		case stands == justEnded && isNamed && formatter == nil && !s.entry.Unread && c.Before.Kind == disk.File:
			formatter = s
		case stands == running && reaches && unread == nil:
			unread = s
		case stands == running && reaches && unread.entry.Session != s.entry.Session:
			return m.entry(event.Unsure), m.runningUnread(changed, c.Stale)
		case stands == mayHaveRun && (isNamed || reaches):
			suspects = append(suspects, s)
		}
	}
	switch {
	case unread != nil:
		return unread.entry, nil
	case formatter != nil:
		return formatter.entry, nil
	case len(suspects)+len(m.background) > 0:
		return m.entry(event.Unsure), append(suspects, m.background...)
	}
	return m.entry(event.Between), nil
}

func (m *moment) runningUnread(changed int64, isStale bool) []*span {
	return slices.DeleteFunc(slices.Clone(m.active), func(s *span) bool { return !s.entry.Unread || s.at(m.place, changed, isStale) != running })
}

// idOf gives the changes that no event owns an id which stays the same.
func (m *moment) idOf(kind event.Kind) string {
	return event.IDOf(murmur3.StringSum64(m.line.ID + string(kind) + strconv.FormatInt(m.point().Time, 10)))
}

func (m *moment) entry(kind event.Kind) *Entry {
	slot := &m.between
	if kind == event.Unsure {
		slot = &m.doubtful
	}
	if *slot == nil {
		own := &event.Event{ID: m.idOf(kind), Kind: kind, Time: m.point().Time, Cwd: m.line.Root}
		*slot = &Entry{Event: own, Workspace: m.line.Root, Ended: own.Time, view: m.line.view, moment: m}
	}
	return *slot
}

// ownEntries returns the entries for those of the changes that no event owns.
func (m *moment) ownEntries() (entries []*Entry) {
	m.visit(func(Change) {})
	for _, e := range [...]*Entry{m.doubtful, m.between} {
		if e != nil {
			entries = append(entries, e)
		}
	}
	return entries
}
