package record

import (
	"errors"
	"slices"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/places"
	"rmguard/hook/timeline"
)

// share is one timeline's part of a note, with paths in its tree.
type share struct {
	line    *timeline.Timeline
	claims  []string
	items   []timeline.Item
	names   [][]string // of each item
	unsaved []event.Unsaved
}

// divide gives each path to the timeline that it belongs in. The first share is the workspace's, even if it has no path.
func (r *Recorder) divide(note *intake.Note, items []timeline.Item) (shares []*share, err error) {
	byRoot := map[string]*share{}
	shareOf := func(at event.Workspace) *share {
		if byRoot[at.Root] == nil {
			line := r.Outside()
			if at.Root != "" {
				var failure error
				line, failure = r.projectWhileLocked(Arrival{Workspace: at, Session: note.Session, Creates: true})
				err = errors.Join(err, failure)
			}
			byRoot[at.Root] = &share{line: line}
			shares = append(shares, byRoot[at.Root])
		}
		return byRoot[at.Root]
	}
	route := r.router(note.Workspaces)
	place := func(path string) (*share, string) {
		at := route(path)
		if at.Root == "" {
			relative, _ := r.Outside().Rel(path)
			return shareOf(at), relative
		}
		return shareOf(at), path[min(len(at.Root)+1, len(path)):]
	}
	first := shareOf(append(note.Workspaces, event.Workspace{})[0])
	first.unsaved = note.Unsaved
	for _, claim := range note.Claims {
		s, path := place(claim)
		s.claims = append(s.claims, path)
	}
	for i, item := range items {
		s, path := place(item.Path)
		item.Path = path
		s.items, s.names = append(s.items, item), append(s.names, note.Items[i].Names)
	}
	return shares, err
}

// router returns the function that gives the workspace whose timeline holds a path, or the zero one for the outside.
func (r *Recorder) router(workspaces []event.Workspace) func(path string) event.Workspace {
	workspaces = slices.DeleteFunc(slices.Clone(workspaces), func(w event.Workspace) bool { return !r.HoldsFiles(w.Root) })
	byFolder := map[string]event.Workspace{}
	return func(path string) event.Workspace {
		if place := slices.IndexFunc(workspaces, func(w event.Workspace) bool { return w.Root == path }); place >= 0 {
			return workspaces[place]
		}
		folder := r.Machine.OS().Parent(path)
		found, isKnown := byFolder[folder]
		if isKnown {
			return found
		}
		for _, workspace := range workspaces {
			if top := r.WorktreeAround(folder, workspace.Root); top != "" {
				found = event.WorkspaceAt(top)
				break
			}
		}
		// Of two that lie in each other and are one project, the first holds the path.
		for _, workspace := range workspaces {
			if found.Root == "" && r.Within(folder, workspace.Root) {
				found = workspace
			}
		}
		byFolder[folder] = found
		return found
	}
}

// draft is a timeline's recent points, and then those that are to be added.
type draft struct {
	line   *timeline.Timeline
	points []*timeline.Point
	added  int
}

func (d *draft) add(note *intake.Note, s *share, all []*share) error {
	last := &timeline.Point{Root: timeline.Unknown(timeline.NotSeen)}
	if len(d.points) > 0 {
		last = d.points[len(d.points)-1]
	}
	if note.Ends {
		return d.addEnd(note, s, last)
	}
	slices.Sort(s.claims)
	point := &timeline.Point{Event: note.Event, Claims: s.claims, Unsaved: s.unsaved, Epoch: last.Epoch}
	point.Time = max(note.Time, last.Time+1)
	for _, other := range all {
		if other != s {
			point.Others = append(point.Others, other.line.ID)
		}
	}
	if slices.ContainsFunc(d.points, func(p *timeline.Point) bool { return d.isEcho(p, note, s) }) {
		return nil
	}
	if err := d.line.SetSaved(point, s.items); err != nil {
		return err
	}
	return d.append(point, last, s.edits(last))
}

func (d *draft) append(point, last *timeline.Point, edits *timeline.Edits) (err error) {
	if point.Root, err = d.line.Apply(last.Root, edits); err == nil {
		d.line.Compare(point, last.Root)
		d.points, d.added = append(d.points, point), d.added+1
	}
	return err
}

// isEcho reports whether a point already says what a note does: its process was killed before it removed the note, or two
// of the agent's entries have fired for one call.
func (d *draft) isEcho(p *timeline.Point, note *intake.Note, s *share) bool {
	if p.Kind != event.Call || p.Ends || p.Walked != 0 || p.CallKey != note.CallKey || p.Session != note.Session {
		return false
	}
	hasEnded := slices.ContainsFunc(d.points, func(other *timeline.Point) bool { return other.ID == p.ID && other.Ends })
	saved, _ := d.line.Saved(p)
	isSame := slices.EqualFunc(saved, s.items, func(a, b timeline.Item) bool { return a.Path == b.Path && a.Node.Stat == b.Node.Stat })
	isSecondFiring := isSame && !hasEnded && p.Text == note.Text && note.Time-p.Time < int64(echoWithin)
	return p.ID == note.ID || isSecondFiring
}

// edits looks again, in the last tree, at the paths that the hook has saved.
func (s *share) edits(last *timeline.Point) *timeline.Edits {
	edits, hasListings := new(timeline.Edits), false
	for i, item := range s.items {
		node, was := item.Node, s.line.Find(last.Root, item.Path)
		switch {
		case item.Virtual:
		case node.Kind == disk.Folder && item.Racy:
			node.Gap, node.Seen = timeline.NotSeen, 0
			edits.Set(item.Path, node)
		case node.Kind == disk.Folder:
			node.Racy, hasListings = true, true
			edits.SetListing(item.Path, node, s.listing(&was, s.names[i], last.Time))
		case !hasListings && was.Seen == 0 && was.Gap == timeline.Held && was.Untouched(&node.Stat) && was.Content == node.Content:
		default:
			edits.Set(item.Path, node)
		}
	}
	return edits
}

// listing has each name as the last tree had it, marked as unseen. Those that the hook has saved are set afterwards.
func (s *share) listing(was *timeline.Node, names []string, seen int64) []timeline.Node {
	earlier, _ := s.line.List(was) // what cannot be read was not seen
	slices.Sort(names)
	listing := make([]timeline.Node, len(names))
	for i, name := range names {
		node := timeline.Unknown(timeline.NotSeen)
		if place, isListed := timeline.Search(earlier, name); isListed && earlier[place].Kind != disk.Absent {
			node = earlier[place]
			if node.Seen == 0 && !node.Gap.IsSilent() {
				node.Seen = max(was.Seen, seen, 1)
			}
		} else if places.WorthOfName(name, true) == places.Regenerable || places.WorthOfName(name, false) == places.Regenerable {
			node.Gap = timeline.Regenerable
		}
		node.Name = name
		listing[i] = node
	}
	return listing
}
