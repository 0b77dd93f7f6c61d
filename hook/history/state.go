package history

import (
	"path"
	"slices"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/timeline"
)

// Moment is a point in the past: just before an entry, or a time.
type Moment struct {
	Entry *Entry
	Time  int64
}

// Before returns the moment just before an entry.
func Before(e *Entry) Moment { return Moment{e, e.Time} }

// State is what a path held at a moment.
type State struct {
	Line *timeline.Timeline
	// Path is canonical.
	Path string
	Node timeline.Node
	// IsLater says that nothing is known of that moment, and that this is the first that was seen after it.
	IsLater bool

	line  *line
	place int
	time  int64
}

// StateAt says what a path held. It asks the timelines in which the moment's entry has points first, and the outside last.
func (v *View) StateAt(at Moment, file string) State {
	lines := slices.Clone(v.lines)
	rank := func(l *line) (rank int) {
		if at.Entry == nil || !at.Entry.IsIn(l.Timeline) {
			rank += 1 << 20
		}
		return rank - len(l.Root)
	}
	slices.SortStableFunc(lines, func(a, b *line) int { return rank(a) - rank(b) })
	best := State{Path: file, Node: timeline.Unknown(timeline.NotSeen)}
	for _, l := range lines {
		relative, isInside := l.Rel(file)
		if !isInside {
			continue
		}
		state := l.stateAt(at, relative)
		isNearer := !best.Node.IsKnown() || best.IsLater && !state.IsLater
		switch {
		case state.Node.IsKnown() && !state.IsLater && state.Node.Seen == 0 && state.Node.Gap != timeline.Elsewhere:
			return state
		case state.Node.IsKnown() && isNearer, best.Line == nil:
			best = state
		}
	}
	return best
}

// placeOf returns the point whose tree is nearest to a moment, or -1, and the moment's time by this timeline's points.
func (l *line) placeOf(at Moment) (place int, time int64) {
	if e := at.Entry; e != nil && e.moment != nil && e.moment.line == l {
		return e.moment.place - 1, 0
	} else if e != nil {
		for _, s := range e.spans {
			if s.line == l {
				return s.begin(), s.began()
			}
		}
	}
	return l.placeAt(at.Time), at.Time
}

func (l *line) stateAt(at Moment, relative string) State {
	state := State{Line: l.Timeline, Path: l.Abs(relative), Node: timeline.Unknown(timeline.NotSeen), line: l}
	if state.place, state.time = l.placeOf(at); state.place >= 0 {
		state.Node = l.Find(l.treeAt(state.place, state.time, relative, at.Entry), relative)
	}
	if !state.Node.IsKnown() && !state.Node.Gap.IsSilent() {
		if later := l.sightingAfter(state.place, relative); later.Kind != disk.Absent {
			state.Node, state.IsLater = later, later.Kind == disk.Folder || later.Changed > state.time
		}
	}
	return state
}

// treeAt returns a point's tree, with those changes at or below a path that later points show and whose times say that they
// had been made by then. So an edit that a person made at noon is there at one, though no point saw it before two.
func (l *line) treeAt(place int, time int64, within string, before *Entry) timeline.Node {
	point := l.points[place]
	var edits timeline.Edits
	if point.Time != time || point.Walked == 0 {
		l.addEarlyChanges(&edits, place, time, within)
	}
	if before != nil {
		for _, item := range before.Saved() {
			if relative, _ := l.Rel(item.Path); item.span.line == l && item.IsLoss() {
				isThere := item.Node.Kind == disk.Folder || !item.Virtual && !item.span.hasSecondBegin()
				if !isThere {
					edits.Set(relative, item.Node)
				}
			}
		}
	}
	if edits.IsEmpty() {
		return point.Root
	}
	root, err := l.Apply(point.Root, &edits)
	if err != nil {
		return timeline.Unknown(timeline.Unwritable)
	}
	return root
}

// hasSecondBegin is true when a look at everything has followed the hook's own point, and may have left out what the hook saved.
func (s *span) hasSecondBegin() bool { return len(s.begins) > 1 }

func (l *line) addEarlyChanges(edits *timeline.Edits, place int, time int64, within string) {
	isDecided := map[string]bool{}
	folders := map[string]timeline.Node{} // that have come, and may have had later names added
	for next := place + 1; next < len(l.points) && !l.points[place].Imported; next++ {
		point := l.points[next]
		l.Changes(point, within, func(c timeline.Change) {
			if isDecided[c.Path] {
				return
			}
			isDecided[c.Path] = true
			after := *c.After
			if after.Kind == disk.Folder && c.Before.Kind == disk.Folder {
				return
			}
			if after.Kind == disk.Folder {
				after.Content = timeline.Nothing.Content
				folders[c.Path] = after
			}
			if !l.wasMadeBy(time, next, &c) {
				return
			}
			edits.Set(c.Path, after)
			for folder := path.Dir(c.Path); folders[folder].Kind == disk.Folder; folder = path.Dir(folder) {
				edits.Set(folder, folders[folder])
			}
		})
		if point.Walked != 0 {
			return
		}
	}
}

// wasMadeBy reports whether a change that a point shows had certainly been made by a time.
func (l *line) wasMadeBy(time int64, place int, c *timeline.Change) bool {
	if m := l.moments[place]; m != nil {
		if owner, _ := m.ownerOf(c); owner.moment == nil && (owner.Time >= time || slices.ContainsFunc(owner.spans, func(s *span) bool { return s.began() >= time })) {
			return false
		}
	}
	if c.After.Kind != disk.Absent {
		return c.After.Changed != 0 && c.After.Changed <= time
	}
	// A name's going moves its folder's time, which only a look at everything has brought up to date.
	point := l.points[place]
	for folder := c.Path; folder != "" && point.Walked != 0; {
		folder = folder[:max(len(folder)-len(path.Base(folder))-1, 0)]
		if node := l.Find(point.Root, folder); node.Kind != disk.Absent {
			return node.Gap == timeline.Held && node.Seen == 0 && node.Changed != 0 && node.Changed <= time
		}
	}
	return false
}

// sightingAfter returns the first that a later point knows of a path.
func (l *line) sightingAfter(place int, relative string) timeline.Node {
	const most = 200
	for next := place + 1; next < len(l.points); next++ {
		if next == place+most {
			next = len(l.points) - 1
		}
		if node := l.Find(l.points[next].Root, relative); node.IsKnown() && node.Gap != timeline.NoTime {
			return node
		}
	}
	return timeline.Unknown(timeline.NotSeen)
}

// Walk visits all that the state holds, each folder before its contents, with canonical paths. Of a file that there was no time
// for, it gives the copy that a later point made of the same bytes.
func (s *State) Walk(visit func(file string, node *timeline.Node) bool) {
	if s.line == nil {
		visit(s.Path, &s.Node)
		return
	}
	relative, _ := s.Line.Rel(s.Path)
	s.Line.Walk(relative, &s.Node, func(file string, node *timeline.Node) bool {
		if node.Kind == disk.File && (node.Gap == timeline.NoTime || node.Gap == timeline.Unwritable) {
			if later := s.line.sightingAfter(s.place, file); later.IsHeldFile() && later.Untouched(&node.Stat) {
				node = &later
			}
		}
		return visit(s.Line.Abs(file), node)
	})
}

// Version is one content that a file has had.
type Version struct {
	Node *timeline.Node
	// Until is the entry before which the file held it, so that --at takes its id.
	Until *Entry
}

// Versions returns the earlier contents of the file that the view is of, newest first, each once.
func (v *View) Versions() (versions []Version) {
	isListed := map[timeline.Node]bool{}
	add := func(node *timeline.Node, until *Entry) {
		key := timeline.Node{Content: node.Content, Stat: disk.Stat{Target: node.Target}}
		if node.Kind != disk.Absent && node.Kind != disk.Folder && node.Gap == timeline.Held && !isListed[key] {
			isListed[key] = true
			versions = append(versions, Version{node, until})
		}
	}
	for e := range v.Backward() {
		if e.Kind == event.Turn && len(e.Calls) > 0 && !e.Begin().Imported {
			continue
		}
		for _, c := range e.Before() {
			if c.Path == v.Path {
				add(c.Before, e)
			}
		}
	}
	return versions
}
