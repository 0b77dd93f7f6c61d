package record

import (
	"errors"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/places"
	"rmguard/hook/store"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

const (
	// maxLinkedRead is how much of one note's hard links and clones is read into the store. The rest stay as they are.
	maxLinkedRead = 256 << 20
	// echoWithin is how soon a second entry of the agent's fires for the same call.
	echoWithin = 5 * time.Second
)

// Absorb makes points of the hook's notes.
func (r *Recorder) Absorb() error {
	if intake.Count(r.Layout, 0) == 0 {
		return nil
	}
	return r.appending(func() error { return nil })
}

// appending runs change as the only process that appends to timelines, once all notes are in theirs. So a call's point
// always comes before any that shows what the call has done.
func (r *Recorder) appending(change func() error) error {
	// The contents are stored first, so that others need not wait for that.
	stored := map[string][]timeline.Item{}
	store := func(notes []*intake.Note) error {
		reserve := r.Store.Limits.UndoReserveMiB
		r.Store.Limits.UndoReserveMiB = 0 // moving a note in frees more than it takes
		defer func() { r.Store.Limits.UndoReserveMiB = reserve }()
		for _, note := range notes {
			if _, isStored := stored[note.ID]; !isStored {
				stored[note.ID] = r.storeItems(note)
			}
		}
		return r.Store.Flush()
	}
	if err := store(intake.Waiting(r.Layout)); err != nil {
		return err
	}
	unlock, err := r.Layout.Lock(timeline.AppendLock, catalog.Alone, time.Time{})
	if err != nil {
		return err
	}
	defer unlock()
	r.Store.Refresh()
	notes := intake.Waiting(r.Layout)
	if err := store(notes); err != nil {
		return err
	}
	if err := r.appendNotes(notes, stored); err != nil {
		return err
	}
	return change()
}

// storeItems returns a note's items as a tree holds them, with canonical paths. One whose content is lost gets a gap.
func (r *Recorder) storeItems(note *intake.Note) []timeline.Item {
	contents, openErr := note.Open()
	if openErr == nil {
		defer contents.Close()
	}
	earlier := r.earlierVersions(note)
	linkedRead := int64(0)
	items := make([]timeline.Item, len(note.Items))
	for i := range note.Items {
		item := &note.Items[i]
		node := timeline.Node{Stat: item.Stat, Content: item.Content, Racy: item.Racy, Probable: item.Probable}
		var err error
		switch was := earlier(item); {
		case item.Inline && openErr != nil:
			err = openErr
		case item.Inline:
			node.Content, err = r.Store.Put(contents.Of(item), item.Size, store.Hint{Earlier: was.Content})
			if err == nil && node.Content != item.Content { // a power cut has torn the note
				err = catalog.ErrDamaged
			}
		case item.Content.Unread && was.IsHeldFile() && !was.Racy && was.Untouched(&item.Stat) && r.Store.Has(was.Content):
			node.Content = was.Content
		case item.Content.Unread:
			linkedRead += item.Size
			node.Content, err = r.storeLinked(note.LinkOf(item.Content), item, was.Content, linkedRead <= maxLinkedRead)
		}
		if err != nil {
			node.Content, node.Gap = store.Ref{}, timeline.Unreadable
		}
		items[i] = timeline.Item{Path: item.Path, Node: node, Fate: item.Fate, Traits: item.Traits}
	}
	return items
}

// earlierVersions finds what the last trees hold of a note's files. That is only a hint, so a path is enough to know a project by.
func (r *Recorder) earlierVersions(note *intake.Note) func(*intake.Item) timeline.Node {
	var lines []*timeline.Timeline
	var roots []timeline.Node
	return func(item *intake.Item) timeline.Node {
		if !item.Inline && !item.Content.Unread {
			return timeline.Node{}
		}
		if lines == nil {
			lines = slices.DeleteFunc(r.All(), func(line *timeline.Timeline) bool {
				isNamed := slices.ContainsFunc(note.Workspaces, func(w event.Workspace) bool { return w.Root == line.Root })
				return !line.IsOutside() && (line.Displaced || !isNamed)
			})
			for _, line := range lines {
				roots = append(roots, line.Last().Root)
			}
		}
		for i, line := range lines {
			if path, isInside := line.Rel(item.Path); isInside {
				if node := r.Find(roots[i], path); node.Kind == disk.File {
					return node
				}
			}
		}
		return timeline.Node{}
	}
}

// storeLinked makes a true copy of a hard link if it may, and if nothing has written to the file since.
func (r *Recorder) storeLinked(link string, item *intake.Item, earlier store.Ref, mayRead bool) (store.Ref, error) {
	file, stat, err := disk.Open(link)
	if err == nil {
		defer file.Close()
		isAsSaved := func(now disk.Stat) bool { return now.Size == item.Size && now.Modified == item.Modified }
		if mayRead && isAsSaved(stat) && r.Store.Room().Bytes() > 2*item.Size {
			ref, err := r.Store.Put(file, item.Size, store.Hint{Earlier: earlier})
			if stat, _ = disk.StatOf(file); err == nil && isAsSaved(stat) {
				return ref, nil
			}
		}
	}
	return item.Content, r.Store.Adopt(link, item.Content)
}

func (r *Recorder) appendNotes(notes []*intake.Note, stored map[string][]timeline.Item) error {
	if len(notes) == 0 {
		return nil
	}
	reserve := r.Store.Limits.UndoReserveMiB
	r.Store.Limits.UndoReserveMiB = 0
	defer func() { r.Store.Limits.UndoReserveMiB = reserve }()
	var drafts []*draft
	for _, note := range notes {
		shares, err := r.divide(note, stored[note.ID])
		if err != nil {
			return err
		}
		for _, share := range shares {
			place := slices.IndexFunc(drafts, func(d *draft) bool { return d.line.ID == share.line.ID })
			if place < 0 {
				place = len(drafts)
				drafts = append(drafts, &draft{line: share.line, points: share.line.Since(notes[0].Time - int64(echoWithin))})
			}
			if err := drafts[place].add(note, share, shares); err != nil {
				return err
			}
		}
	}
	var err error
	for _, d := range drafts {
		err = errors.Join(err, d.line.Append(d.points[len(d.points)-d.added:]...))
	}
	if err != nil {
		return err
	}
	return catalog.Unwritable(intake.Remove(r.Layout, notes))
}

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

func (d *draft) add(note *intake.Note, s *share, all []*share) (err error) {
	last := &timeline.Point{Root: timeline.Unknown(timeline.NotSeen)}
	if len(d.points) > 0 {
		last = d.points[len(d.points)-1]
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
	if point.Root, err = d.line.Apply(last.Root, s.edits(last)); err != nil {
		return err
	}
	d.line.Compare(point, last.Root)
	d.points, d.added = append(d.points, point), d.added+1
	return d.line.SetSaved(point, s.items)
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
	return p.ID == note.ID || isSame && !hasEnded && p.Text == note.Text && note.Time-p.Time < int64(echoWithin)
}

// edits looks again, in the last tree, at the paths that the hook has saved.
func (s *share) edits(last *timeline.Point) *timeline.Edits {
	edits := new(timeline.Edits)
	for i, item := range s.items {
		node, was := item.Node, s.line.Find(last.Root, item.Path)
		switch {
		case item.Virtual:
		case node.Kind == disk.Folder && item.Racy:
			node.Gap, node.Seen = timeline.NotSeen, 0
			edits.Set(item.Path, node)
		case node.Kind == disk.Folder:
			node.Racy = true
			edits.SetListing(item.Path, node, s.listing(&was, s.names[i], last.Time))
		case was.Seen == 0 && was.Gap == timeline.Held && was.Untouched(&node.Stat) && was.Content == node.Content:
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
