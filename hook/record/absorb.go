package record

import (
	"errors"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/intake"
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
		defer r.Store.UseReserve()() // moving a note in frees more than it takes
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
	defer r.Store.UseReserve()()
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
		if d.added > 0 {
			err = errors.Join(err, d.line.Append(d.points[len(d.points)-d.added:]...))
		}
	}
	if err != nil {
		return err
	}
	return catalog.Unwritable(intake.Remove(r.Layout, notes))
}
