package history

import (
	"cmp"
	"slices"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/timeline"
)

// group is the turn that an entry is a call of, or else the entry.
func (e *Entry) group() *Entry {
	if e.Parent != nil {
		return e.Parent
	}
	return e
}

// UnseenLosses returns what the hook saved for a call and no point has looked at since, as changes to what is unknown.
func (e *Entry) UnseenLosses() (losses []Change) {
	for _, item := range e.Saved() {
		if item.IsLoss() && !item.Virtual && !item.wasSeenAfterwards() {
			losses = append(losses, item.asChange(e))
		}
	}
	return losses
}

func (i *Item) asChange(of *Entry) Change {
	before, after := i.Node, timeline.Unknown(timeline.NotSeen)
	c := Change{Time: of.Time, Owner: of, Line: i.span.line.Timeline}
	c.Path, c.Before, c.After = i.Path, &before, &after
	return c
}

// work is what one entry did to one path.
type work struct {
	path string
	by   *Entry
}

// savedLoss is what the hook saved for a call, with the work in which a point would show it.
type savedLoss struct {
	work
	item Item
	call *Entry
}

func (v *View) savedLosses() (losses []savedLoss) {
	for _, e := range v.entries {
		if e.Kind != event.Call {
			continue
		}
		by := e
		if e.Begin().Imported {
			by = e.group()
		}
		for _, item := range e.Saved() {
			if item.IsLoss() {
				losses = append(losses, savedLoss{work{item.Path, by}, item, e})
			}
		}
	}
	return losses
}

// Losses returns the changes at or below the view's path, oldest first, with what the hook saved for calls whose work no
// point shows.
func (v *View) Losses() []Change {
	saved := v.savedLosses()
	isUnshown := make(map[work]bool, len(saved))
	for _, loss := range saved {
		isUnshown[loss.work] = true
	}
	changes := v.Changes(0)
	for _, c := range changes {
		delete(isUnshown, work{c.Path, c.Owner})
		delete(isUnshown, work{c.Path, c.Owner.group()})
	}
	count := len(changes)
	for _, loss := range saved {
		if isUnshown[loss.work] && !loss.item.wasSeenAfterwards() && !loss.item.isOnDisk() {
			changes = append(changes, loss.item.asChange(loss.call))
		}
	}
	if len(changes) > count {
		slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Time, b.Time) })
	}
	return changes
}

// isOnDisk reports whether the item is still there untouched, as when its call was declined.
func (i *Item) isOnDisk() bool {
	now, _ := disk.Look(i.Path)
	return now.LooksLike(&i.Node.Stat)
}

// Earlier chooses the state that a restore gives when no moment is named. Each change's Before is what its path should
// hold, and its Owner the entry before which the path held that.
//
// A file is as it was before the last turn that changed it, or its last version if that turn made it. Of a folder it is what
// the last turn changed in it, and a file that is gone comes with its last edit. The person's own changes count only where
// no turn has changed the path, or where they have deleted it since.
func (v *View) Earlier() (earlier []Change) {
	changes := slices.DeleteFunc(v.Losses(), func(c Change) bool { return c.Owner.Kind.GoesBack() })
	for len(changes) > 0 && len(earlier) == 0 {
		last := v.lastToChange(changes)
		var ofLast []Change
		changes = slices.DeleteFunc(changes, func(c Change) bool {
			if c.Owner.group() == last {
				ofLast = append(ofLast, c)
			}
			return c.Owner.group() == last
		})
		SortByPath(ofLast)
		for ofPath := range ByPath(ofLast) {
			if c, found := v.chooseAmong(ofPath); found {
				earlier = append(earlier, c)
			}
		}
	}
	if len(earlier) == 0 {
		return v.lastSaved()
	}
	return earlier
}

// lastSaved returns what the hook last saved there, for a call that then did not change it.
func (v *View) lastSaved() []Change {
	for _, e := range slices.Backward(v.entries) {
		isNoLoss := func(c Change) bool { return c.Before.Kind == disk.Absent }
		if e.Kind != event.Call || e.IsPurged() {
			continue
		}
		if saved := slices.DeleteFunc(e.Before(), isNoLoss); len(saved) > 0 {
			return saved
		}
	}
	return nil
}

func (v *View) lastToChange(changes []Change) *Entry {
	for _, c := range slices.Backward(changes) {
		isStillGone := c.After.Kind == disk.Absent && disk.KindAt(c.Path) == disk.Absent
		if c.Owner.Kind != event.Between || isStillGone {
			return c.Owner.group()
		}
	}
	return changes[len(changes)-1].Owner
}

// chooseAmong picks from one turn's changes to one path.
func (v *View) chooseAmong(changes []Change) (chosen Change, found bool) {
	first, last := changes[0], changes[len(changes)-1]
	isGone := last.After.Kind == disk.Absent
	switch {
	case isGone && (first.Before.Kind == disk.Absent || first.Path != v.Path):
		return last, true
	case first.Before.Kind != disk.Absent:
		return first, !first.Before.Same(last.After) || len(changes) == 1
	case first.Path == v.Path && last.After.Kind != disk.Folder:
		last.Before = last.After
		return last, true
	}
	return first, false
}
