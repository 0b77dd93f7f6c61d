package history

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/timeline"
)

// Entry is a turn, a call, a checkpoint, a restore, or the changes that one point shows and no event owns.
type Entry struct {
	*event.Event
	// Workspace is "" for an entry that has points only outside the projects.
	Workspace string
	// Parent is a call's turn, if that is in the view, and Calls are a turn's.
	Parent *Entry
	Calls  []*Entry
	// Ended is 0 while it runs, and if it was interrupted.
	Ended int64
	// Failed says of a restore that some path was not put back.
	Failed bool

	view   *View
	spans  []*span
	moment *moment
}

func (e *Entry) noteEnd(point *timeline.Point) {
	e.Ended, e.Failed = max(e.Ended, point.Time), point.Failed
	if point.Background && !e.Background {
		begun := *e.Event
		begun.Background = true
		e.Event = &begun
	}
}

// Begin returns the entry's first point.
func (e *Entry) Begin() *timeline.Point {
	if e.moment != nil {
		return e.moment.point()
	}
	return e.spans[0].first()
}

// IsIn reports whether the entry has a point in a timeline, other than for the repository of a worktree.
func (e *Entry) IsIn(line *timeline.Timeline) bool {
	if e.moment != nil {
		return e.moment.line.ID == line.ID
	}
	return slices.ContainsFunc(e.spans, func(s *span) bool { return s.line.ID == line.ID && !s.first().Bounded })
}

// Points visits the points at which the entry begins or ends.
func (e *Entry) Points(visit func(line *timeline.Timeline, point *timeline.Point)) {
	for _, s := range e.spans {
		for _, place := range s.begins {
			visit(s.line.Timeline, s.line.points[place])
		}
		if s.end != never {
			visit(s.line.Timeline, s.line.points[s.end])
		}
	}
}

// visitMoments visits what the points show that may hold the entry's changes, each once.
func (e *Entry) visitMoments(visit func(Change)) {
	if e.moment != nil {
		e.moment.visit(visit)
		return
	}
	for _, l := range e.view.lines {
		var places []int
		for _, member := range append([]*Entry{e}, e.Calls...) {
			for _, s := range member.spans {
				for place := s.begins[0] + 1; s.line == l && place <= s.last; place++ {
					if l.moments[place] != nil {
						places = append(places, place)
					}
				}
			}
		}
		slices.Sort(places)
		for _, place := range slices.Compact(places) {
			l.moments[place].visit(visit)
		}
	}
}

func (e *Entry) holds(other *Entry) bool { return other == e || other.Parent == e }

// Changes returns the entry's own changes, oldest first, and those that may be its own.
func (e *Entry) Changes() (own, unsure []Change) {
	e.visitMoments(func(c Change) {
		isSuspect := func(s *span) bool {
			isEarlierJob := e.Kind == event.Turn && s.entry.Background && s.entry.Session == e.Session
			return e.holds(s.entry) || isEarlierJob
		}
		if e.holds(c.Owner) {
			own = append(own, c)
		} else if slices.ContainsFunc(c.suspects, isSuspect) {
			unsure = append(unsure, c)
		}
	})
	if len(e.view.lines) > 1 {
		slices.SortStableFunc(own, func(a, b Change) int { return cmp.Compare(a.Time, b.Time) })
	}
	return own, unsure
}

// ByPath yields the changes of each path, from a list in order of path.
func ByPath(changes []Change) iter.Seq[[]Change] {
	return func(yield func([]Change) bool) {
		for len(changes) > 0 {
			count := 1
			for count < len(changes) && changes[count].Path == changes[0].Path {
				count++
			}
			if !yield(changes[:count]) {
				return
			}
			changes = changes[count:]
		}
	}
}

// SortByPath puts changes in order of path, and those of one path oldest first.
func SortByPath(changes []Change) {
	byPath := func(a, b Change) int { return strings.Compare(a.Path, b.Path) }
	if !slices.IsSortedFunc(changes, byPath) {
		slices.SortStableFunc(changes, byPath)
	}
}

// Net joins changes, oldest first, into one for each path that differs in the end. It uses up their list.
func Net(changes []Change) []Change {
	SortByPath(changes)
	net := changes[:0]
	for _, c := range changes {
		if last := len(net) - 1; last >= 0 && net[last].Path == c.Path {
			net[last].After, net[last].Owner, net[last].Time = c.After, c.Owner, c.Time
		} else {
			net = append(net, c)
		}
	}
	return slices.DeleteFunc(net, func(c Change) bool { return c.Before.Same(c.After) })
}

// Item is a name as the hook saved it.
type Item struct {
	timeline.Item
	span *span
}

// Saved returns what the hook saved for a call, as far as it lies in the view, with canonical paths.
func (e *Entry) Saved() (items []Item) {
	for _, s := range e.spans {
		for _, place := range s.begins {
			point, l := s.line.points[place], s.line
			isNear := slices.ContainsFunc(point.Claims, func(claim string) bool { return timeline.Overlap(claim, l.within) })
			if !point.HasSaved() || !isNear {
				continue
			}
			saved := l.SavedWithin(point, l.within)
			for _, item := range saved {
				item.Path = l.Abs(item.Path)
				items = append(items, Item{item, s})
			}
		}
	}
	return items
}

// IsLoss reports whether the call was about to destroy something there.
func (i *Item) IsLoss() bool { return i.Fate != event.Touched && i.Node.Kind != disk.Absent }

// wasSeenAfterwards reports whether the call's end has looked at the item, so that any change to it is among the call's.
func (i *Item) wasSeenAfterwards() bool {
	s := i.span
	if s.end == never || i.Virtual {
		return false
	}
	path, _ := s.line.Rel(i.Path)
	after := s.line.Find(s.line.points[s.end].Root, path)
	return after.IsKnown() && after.Seen == 0
}

// Unsaved returns the losses of which the hook had no copy, as far as they lie in the view.
func (e *Entry) Unsaved() (unsaved []event.Unsaved) {
	v := e.view
	e.Points(func(_ *timeline.Timeline, point *timeline.Point) {
		for _, loss := range point.Unsaved {
			if v.Path == "" || v.Within(loss.Path, v.Path) || v.Within(v.Path, loss.Path) {
				unsaved = append(unsaved, loss)
			}
		}
	})
	return unsaved
}

// Before returns each path that the entry changed or saved, as it was before, in order of path. What the hook saved and
// no point has seen since is given as a change to what is unknown.
func (e *Entry) Before() []Change {
	own, _ := e.Changes()
	net := Net(own)
	count := len(net)
	for _, item := range e.Saved() {
		_, isChanged := slices.BinarySearchFunc(net[:count], item.Path, func(c Change, path string) int { return strings.Compare(c.Path, path) })
		if item.IsLoss() && !isChanged {
			net = append(net, item.asChange(e))
		}
	}
	SortByPath(net)
	return net
}

// Prompt is the first line of the prompt of the entry's turn.
func (e *Entry) Prompt() string {
	if turn := e.view.byID[e.Turn]; turn != nil {
		return turn.Text
	}
	return ""
}

// IsPurged reports whether the person has erased the entry's copies.
func (e *Entry) IsPurged() bool { return e.moment == nil && e.Begin().Purged }

// TakenBackBy returns the rewind or redo that has taken the entry back, and has not been taken back in turn, or nil.
func (e *Entry) TakenBackBy() *Entry {
	for _, later := range slices.Backward(e.view.entries) {
		if later.Time < e.Time {
			break
		}
		takesBack := later.Kind == event.Rewind || later.Kind == event.Redo
		if !takesBack || later.Ended == 0 || later.Failed || later == e {
			continue
		}
		targetTime := later.Begin().TargetTime
		isPassed := targetTime != 0 && targetTime <= e.Time && e.Kind == event.Turn && later.Workspace == e.Workspace
		isTarget := later.Target == e.ID && targetTime == 0
		if (isTarget || isPassed) && later.TakenBackBy() == nil {
			return later
		}
	}
	return nil
}

// View is the view that the entry was read in.
func (e *Entry) View() *View { return e.view }

// Projects returns the timelines of the projects in which the entry, or a call of its, has points.
func (e *Entry) Projects() (lines []*timeline.Timeline) {
	for _, l := range e.view.lines {
		hasPoints := func(member *Entry) bool {
			return member.moment != nil && member.moment.line == l || slices.ContainsFunc(member.spans, func(s *span) bool { return s.line == l })
		}
		if !l.IsOutside() && (hasPoints(e) || slices.ContainsFunc(e.Calls, hasPoints)) {
			lines = append(lines, l.Timeline)
		}
	}
	return lines
}

// PointsDuring visits a project's points from the entry's beginning to the last that may show its work.
func (e *Entry) PointsDuring(project *timeline.Timeline, visit func(*timeline.Point)) {
	l := e.view.lineWithID(project.ID)
	first, last := len(l.points), -1
	for _, member := range append([]*Entry{e}, e.Calls...) {
		for _, s := range member.spans {
			if s.line == l && (s.end != never || member.Kind != event.Turn) {
				last = max(last, s.last)
			}
			if s.line == l {
				first = min(first, s.begins[0])
			}
		}
	}
	for place := first; place <= max(last, first) && place < len(l.points); place++ {
		visit(l.points[place])
	}
}
