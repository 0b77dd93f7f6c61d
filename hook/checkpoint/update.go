package checkpoint

import (
	"bytes"

	"rmguard/hook/store"
)

// update brings the index up to date with the folders that were visited, and notes what has changed.
type update struct {
	index    *index
	listings map[string]listing
	changes  []Change
	scratch  listing
}

func (u *update) set(folder string, l listing) {
	u.listings[folder] = l
	u.index.set(folder, l)
}

func (u *update) merge(v *visit) {
	known := u.index.listings[v.path]
	before, now := known.decode(nil), v.entries
	for len(before)+len(now) > 0 {
		switch {
		case len(now) == 0 || len(before) > 0 && before[0].name < now[0].name:
			u.note(v, before[0].name, before[0].State, State{})
			before = before[1:]
		case len(before) == 0 || now[0].name < before[0].name:
			u.note(v, now[0].name, State{}, now[0].State)
			now = now[1:]
		default:
			u.note(v, now[0].name, before[0].State, now[0].State)
			before, now = before[1:], now[1:]
		}
	}
	if u.scratch = appendListing(u.scratch[:0], v.stamp, v.entries); !bytes.Equal(u.scratch, known) {
		u.set(v.path, bytes.Clone(u.scratch))
	}
	v.entries = nil // a first checkpoint's would otherwise all be held beside their listings
}

func (u *update) note(in *visit, name string, before, after State) {
	unwatched := before.Kind == Skipped || after.Kind == Skipped
	discovered := in.blind && before.Kind == Absent
	if !unwatched && !discovered && !before.Same(after) {
		u.changes = append(u.changes, Change{join(in.path, name), before, after, in.blind})
	}
	if before.Kind == Folder && after.Kind != Folder {
		folder, inside := &visit{path: join(in.path, name), blind: in.blind}, State{}
		if after.Kind == Skipped {
			inside = after
		}
		for _, e := range u.index.listings[folder.path].decode(nil) {
			u.note(folder, e.name, e.State, inside)
		}
		u.set(folder.path, nil)
	}
}

// superseded is the size of the contents that the changes have taken out of the index.
func (u *update) superseded() (bytes int64) {
	for i := range u.changes {
		if before := &u.changes[i].Before; before.Held {
			bytes += before.Size
		}
	}
	return bytes
}

// refsIn lists the contents of some listings.
func refsIn(listings map[string]listing) (refs []store.Ref) {
	var entries []entry
	for _, l := range listings {
		entries = l.decode(entries[:0])
		for i := range entries {
			if entries[i].Held {
				refs = append(refs, entries[i].Ref)
			}
		}
	}
	return refs
}
