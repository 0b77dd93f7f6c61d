// Package history reads the timelines as entries: turns, calls, restores and the person's own changes, each with what it
// changed. It only presents the answers to two questions: what did this path hold at this point, and what differs between
// two points? Its paths are canonical.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"rmguard/hook/event"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// View is some timelines, read at one moment.
type View struct {
	*record.Recorder
	// Path, if set, narrows every entry to what lies at or below it.
	Path string

	lines   []*line
	entries []*Entry // of events, oldest first
	byID    map[string]*Entry
	since   int64
}

// line is one timeline's points, with who was at work at each.
type line struct {
	*timeline.Timeline
	view   *View
	points []*timeline.Point
	// within is the view's Path in this tree.
	within string
	// moments holds something only for the points that have changes.
	moments []*moment
	// idle holds what idleChanges has counted.
	idle map[int]map[string]int
}

// Load reads the points of some timelines from a time on.
func Load(r *record.Recorder, lines []*timeline.Timeline, path string, since int64) *View {
	v := &View{Recorder: r, Path: path, byID: map[string]*Entry{}, since: since}
	for _, t := range lines {
		v.load(t)
	}
	v.link()
	return v
}

func (v *View) load(t *timeline.Timeline) {
	if v.lineWithID(t.ID) != nil {
		return
	}
	l := &line{Timeline: t, view: v}
	if v.Path != "" && !v.Within(t.Root, v.Path) {
		var isInside bool
		if l.within, isInside = t.Rel(v.Path); !isInside {
			return
		}
	}
	l.points = t.Since(v.since)
	v.lines = append(v.lines, l)
	l.findSpans()
}

func (v *View) lineWithID(id string) *line {
	for _, l := range v.lines {
		if l.ID == id {
			return l
		}
	}
	return nil
}

// Widen also reads the other timelines in which the entries of those that were read have points.
func (v *View) Widen(isWanted func(*Entry) bool) {
	others := map[string]bool{}
	for _, e := range v.entries {
		for _, s := range e.spans {
			for _, id := range s.first().Others {
				others[id] = others[id] || isWanted(e)
			}
		}
	}
	count := len(v.lines)
	for _, t := range v.All() {
		if others[t.ID] {
			v.load(t)
		}
	}
	if len(v.lines) > count {
		v.link()
	}
}

// link puts the entries in order, and each call under its turn.
func (v *View) link() {
	slices.SortStableFunc(v.entries, func(a, b *Entry) int { return cmp.Compare(a.Time, b.Time) })
	for _, e := range v.entries {
		e.Calls = nil
	}
	for _, e := range v.entries {
		if turn := v.byID[e.Turn]; turn != nil && e.Kind == event.Call && turn.Kind == event.Turn {
			e.Parent, turn.Calls = turn, append(turn.Calls, e)
		}
	}
}

// entryOf returns the entry that a point begins.
func (v *View) entryOf(l *line, point *timeline.Point) *Entry {
	e := v.byID[point.ID]
	if e == nil {
		e = &Entry{Event: &point.Event, view: v}
		v.byID[point.ID], v.entries = e, append(v.entries, e)
	}
	ranHere := !l.IsOutside() && !point.Bounded && v.Within(e.Cwd, l.Root)
	if e.Workspace == "" || ranHere && !v.Within(e.Cwd, e.Workspace) {
		e.Workspace = l.Root
	}
	return e
}

// Events returns the entries of events, oldest first.
func (v *View) Events() []*Entry { return v.entries }

// Backward yields the entries, newest first, with the changes that no event owns. Many of them have changed nothing.
func (v *View) Backward() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		moments, events := v.momentsSince(0), v.entries
		for len(events)+len(moments) > 0 {
			// What a point finds changed was changed before the event that the point begins.
			isEventNext := len(moments) == 0 || len(events) > 0 && events[len(events)-1].Time >= moments[len(moments)-1].point().Time
			if isEventNext {
				if !yield(events[len(events)-1]) {
					return
				}
				events = events[:len(events)-1]
				continue
			}
			for _, e := range moments[len(moments)-1].ownEntries() {
				if !yield(e) {
					return
				}
			}
			moments = moments[:len(moments)-1]
		}
	}
}

// Entry returns the entry with an id, or nil.
func (v *View) Entry(id string) *Entry {
	id = strings.ToLower(id)
	if e := v.byID[id]; e != nil {
		return e
	}
	for _, l := range v.lines {
		for _, m := range l.moments {
			for _, kind := range [...]event.Kind{event.Between, event.Unsure} {
				if m != nil && m.idOf(kind) == id {
					return m.entry(kind)
				}
			}
		}
	}
	return nil
}

// Checkpoint returns the newest checkpoint with a name, whatever its case, or nil.
func (v *View) Checkpoint(name string) *Entry {
	for _, e := range slices.Backward(v.entries) {
		if e.Kind == event.Checkpoint && strings.EqualFold(e.Text, name) {
			return e
		}
	}
	return nil
}

// Changes returns every change that a point shows from a time on, oldest first.
func (v *View) Changes(since int64) (all []Change) {
	moments, count := v.momentsSince(since), 0
	for _, m := range moments {
		count += len(m.point().FewChanges())
	}
	if v.Path == "" {
		all = make([]Change, 0, count)
	}
	for _, m := range moments {
		m.visitOnce(func(c Change) { all = append(all, c) })
	}
	return all
}

func (v *View) momentsSince(since int64) (moments []*moment) {
	for _, l := range v.lines {
		for _, m := range l.moments {
			if m != nil && m.point().Time >= since {
				moments = append(moments, m)
			}
		}
	}
	slices.SortStableFunc(moments, func(a, b *moment) int { return cmp.Compare(a.point().Time, b.point().Time) })
	return moments
}

// Timelines returns those that were read.
func (v *View) Timelines() (lines []*timeline.Timeline) {
	for _, l := range v.lines {
		lines = append(lines, l.Timeline)
	}
	return lines
}

// At names a moment as a person has typed it: an id, a checkpoint's name, or a time.
type At struct {
	Text string
	// Time is zero if the text is no time.
	Time time.Time
}

// ErrNoEntry matches the error for an id that no entry has.
var ErrNoEntry = errors.New("nothing saved has the id")

// Moment finds what a person has named. An entry that the view lacks stands for its time.
func (v *View) Moment(at At) (Moment, error) {
	e := v.Entry(at.Text)
	if e == nil {
		e = v.Checkpoint(at.Text)
	}
	switch {
	case e != nil:
		return Before(e), nil
	case !at.Time.IsZero():
		return Moment{Time: at.Time.UnixNano()}, nil
	}
	everything := Load(v.Recorder, v.All(), "", 0)
	if e = cmp.Or(everything.Entry(at.Text), everything.Checkpoint(at.Text)); e != nil && e.moment != nil {
		return Moment{Time: e.moment.line.points[max(e.moment.place-1, 0)].Time}, nil
	} else if e != nil {
		return Moment{Time: e.Time}, nil
	}
	if event.IsID(at.Text) {
		return Moment{}, fmt.Errorf("%w %q", ErrNoEntry, at.Text)
	}
	return Moment{}, fmt.Errorf("%q is not an id from `rmguard history`, a checkpoint's name, or a time such as 2h, 08:55 or yesterday", at.Text)
}

// FindEntry looks for an id in the likely timelines first, and then in all. It returns the entry with all its parts.
func FindEntry(r *record.Recorder, likely []*timeline.Timeline, id string) (*Entry, error) {
	for _, lines := range [...][]*timeline.Timeline{append(likely, r.Outside()), r.All()} {
		v := Load(r, lines, "", 0)
		if e := v.Entry(id); e != nil {
			v.Widen(e.holds)
			return e, nil
		}
	}
	return nil, fmt.Errorf("%w %q", ErrNoEntry, id)
}
