package store

import (
	"bytes"
	"slices"

	"rmguard/hook/store/catalog"
)

// mark is what a collection has learnt of a record.
type mark uint8

const (
	kept   mark = 1 << iota // as a content or a chunk
	base                    // of a kept delta
	banned                  // its bytes must leave the disk, unless it is kept
)

func (m mark) stays() bool { return m&kept != 0 || m == base }

// Collection chooses what stays in a store that is held alone. All else goes with Sweep.
type Collection struct {
	store   *Store
	entries []catalog.Entry // in order of ID
	marks   []mark
	bases   map[int]int // the place of each delta's base, as far as that has been read
	unread  map[string]int64
	staying map[string]bool // among unread
	// Bytes is the size of what is kept so far.
	Bytes int64
}

// Collect begins a collection, in which nothing is kept yet.
func (s *Store) Collect() (*Collection, error) {
	if err := s.Unsealable(); err != nil {
		return nil, err
	}
	entries, err := s.catalog.All()
	if err != nil {
		s.mendIndex()
		entries, err = s.catalog.All()
	}
	return &Collection{
		store: s, entries: entries, marks: make([]mark, len(entries)), bases: map[int]int{},
		unread: s.unreadFiles(), staying: map[string]bool{},
	}, err
}

func (c *Collection) place(id catalog.ID) (int, bool) {
	return slices.BinarySearchFunc(c.entries, id, func(e catalog.Entry, id catalog.ID) int { return bytes.Compare(e.ID[:], id[:]) })
}

// parts returns the places of a content's own record and its chunks, or nil if any is missing.
func (c *Collection) parts(ref Ref) []int {
	own, found := c.place(ref.ID)
	if !found {
		return nil
	}
	places := []int{own}
	if c.entries[own].Form&catalog.Chunked == 0 || c.marks[own]&kept != 0 {
		return places
	}
	chunks, err := c.store.Chunks(ref)
	if err != nil {
		return nil
	}
	for _, chunk := range chunks {
		place, found := c.place(chunk.ID)
		if !found {
			return nil
		}
		places = append(places, place)
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func (c *Collection) baseOf(place int) (int, bool) {
	if c.entries[place].Form&catalog.Delta == 0 {
		return 0, false
	}
	found, isKnown := c.bases[place]
	if !isKnown {
		found = -1
		if record, err := c.store.catalog.Read(c.entries[place], nil); err == nil {
			if at, isThere := c.place(record.Base); isThere {
				found = at
			}
		}
		c.bases[place] = found
	}
	return found, found >= 0
}

// Has reports whether the store still has a content, kept or not.
func (c *Collection) Has(ref Ref) bool {
	if ref.Unread {
		_, found := c.unread[ref.ID.String()]
		return found
	}
	_, found := c.place(ref.ID)
	return found
}

// IsKept reports whether Keep has taken a content.
func (c *Collection) IsKept(ref Ref) bool {
	if ref.Unread {
		return c.staying[ref.ID.String()]
	}
	place, found := c.place(ref.ID)
	return found && c.marks[place]&kept != 0
}

// Keep keeps a content if that adds no more than most bytes, and reports whether it is kept.
func (c *Collection) Keep(ref Ref, most int64) bool {
	if ref.Size == 0 || c.IsKept(ref) {
		return true
	}
	if ref.Unread {
		size, found := c.unread[ref.ID.String()]
		if found && size <= most {
			c.staying[ref.ID.String()] = true
			c.Bytes += size
		}
		return c.IsKept(ref)
	}
	type undo struct {
		place int
		was   mark
	}
	var marked []undo
	cost := int64(0)
	add := func(place int, more mark) {
		if c.marks[place]&(kept|base) == 0 {
			cost += int64(c.entries[place].Length)
		}
		marked = append(marked, undo{place, c.marks[place]})
		c.marks[place] |= more
	}
	for _, place := range c.parts(ref) {
		if c.marks[place]&kept != 0 || cost > most {
			continue
		}
		add(place, kept)
		for next, isDelta := c.baseOf(place); isDelta; next, isDelta = c.baseOf(next) {
			add(next, base)
		}
	}
	if cost > most {
		for _, step := range slices.Backward(marked) {
			c.marks[step.place] = step.was
		}
		return false
	}
	c.Bytes += cost
	return c.IsKept(ref)
}

// Ban makes sure that no byte of a content stays on the disk, but for the chunks that a kept one shares.
func (c *Collection) Ban(ref Ref) {
	if ref.Unread {
		return
	}
	for _, place := range c.parts(ref) {
		c.marks[place] |= banned
		if next, isDelta := c.baseOf(place); isDelta {
			c.marks[next] |= banned
		}
	}
}
