package store

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
)

// Goal says how much of what is not kept has to leave the disk now. Packs that are mostly garbage always do.
type Goal struct {
	// Bytes is the size to get down to.
	Bytes int64
	// Deadline ends the copying. The next collection goes on with it.
	Deadline time.Time
}

// packState is one pack's part in a sweep.
type packState struct {
	number     uint32
	size, live int64
	mustGo     bool
	staying    []int
}

func (p *packState) garbage() float64 { return 1 - float64(p.live)/float64(max(p.size, 1)) }

// Sweep drops all that is not kept. Whatever stays is in the new index before an old pack is removed.
func (c *Collection) Sweep(goal Goal) error {
	s := c.store
	s.mutex.Lock()
	s.batch = batch{}
	s.mutex.Unlock()
	unreadBytes, err := c.sweepUnread()
	if err != nil {
		return err
	}
	covers := s.catalog.Coverage
	covers.Epoch = rand.Uint64()
	covers.End = s.packLimit() // what is copied goes to new packs
	var emptied []*packState
	size := covers.Bytes + unreadBytes
	for _, pack := range c.packs() {
		isWanted := size > goal.Bytes && pack.live < pack.size || pack.garbage() > 0.25
		hasTime := pack.live == 0 || !catalog.HasPassed(goal.Deadline)
		if !pack.mustGo && (!isWanted || !hasTime) {
			continue
		}
		// On a full disk, what has been emptied so far makes the room to go on.
		if len(emptied) > 0 && s.Room().Bytes() < 2*int64(s.packLimit()) {
			if err := c.commit(&covers, emptied); err != nil {
				return err
			}
			emptied = nil
		}
		if err = c.copyOut(pack, &covers); err != nil {
			break
		}
		emptied = append(emptied, pack)
		size -= pack.size - pack.live
	}
	return errors.Join(err, c.commit(&covers, emptied))
}

func (c *Collection) sweepUnread() (left int64, err error) {
	for name, size := range c.unread {
		if c.staying[name] {
			left += size
			continue
		}
		folder := c.store.Layout.Unread()
		err = errors.Join(err, disk.InFolder(folder, func() error { return os.Remove(filepath.Join(folder, name)) }))
	}
	return left, err
}

// packs returns those with the most garbage first.
func (c *Collection) packs() []*packState {
	states := map[uint32]*packState{}
	for number, size := range c.store.packSizes() {
		states[number] = &packState{number: number, size: size}
	}
	isBanning := slices.ContainsFunc(c.marks, func(m mark) bool { return m&banned != 0 })
	for place, entry := range c.entries {
		pack := states[entry.Pack]
		if pack == nil || !c.marks[place].stays() {
			continue
		}
		pack.live += int64(entry.Length)
		pack.staying = append(pack.staying, place)
		pack.mustGo = pack.mustGo || c.hasBannedBase(place)
	}
	for _, pack := range states {
		// Bytes that the index no longer names may be an earlier copy of what is banned.
		pack.mustGo = pack.mustGo || isBanning && pack.live < pack.size
	}
	return slices.SortedFunc(maps.Values(states), func(a, b *packState) int {
		return cmp.Or(cmp.Compare(b.garbage(), a.garbage()), cmp.Compare(a.number, b.number))
	})
}

func (c *Collection) hasBannedBase(place int) bool {
	next, isDelta := c.baseOf(place)
	return isDelta && !c.marks[next].stays()
}

// copyOut appends what stays of a pack to the newest one.
func (c *Collection) copyOut(pack *packState, end *catalog.Coverage) error {
	s, b := c.store, &c.store.batch
	defer b.reset()
	slices.SortFunc(pack.staying, func(x, y int) int { return catalog.ComparePlaces(c.entries[x], c.entries[y]) })
	var copied []int
	for _, place := range pack.staying {
		record, err := s.catalog.Read(c.entries[place], nil)
		if err == nil && c.hasBannedBase(place) {
			record, err = s.withoutBase(record)
		}
		if errors.Is(err, catalog.ErrDamaged) || errors.Is(err, ErrGone) {
			c.marks[place] = 0
			continue
		}
		if err != nil {
			return err
		}
		b.add(record.Label, record.Raw)
		copied = append(copied, place)
	}
	if len(copied) == 0 {
		return nil
	}
	if err := s.writeBatch(end); err != nil {
		return catalog.Unwritable(err)
	}
	for i, place := range copied {
		c.entries[place] = b.entries[i]
	}
	return nil
}

func (s *Store) withoutBase(delta catalog.Record) (catalog.Record, error) {
	data, err := s.bytesOf(delta)
	if err != nil {
		return catalog.Record{}, err
	}
	raw, err := s.seal(compressed(catalog.Label{ID: delta.ID, Form: delta.Form & catalog.Chunked}, data))
	if err != nil {
		return catalog.Record{}, err
	}
	return catalog.ParseRecord(raw)
}

// commit writes the index of what stays, and then removes the emptied packs.
func (c *Collection) commit(covers *catalog.Coverage, emptied []*packState) error {
	s := c.store
	sizes := s.packSizes()
	for _, pack := range emptied {
		delete(sizes, pack.number)
	}
	written := catalog.Coverage{Epoch: covers.Epoch, Pack: covers.Pack + 1} // a number is never used again
	for _, size := range sizes {
		written.Bytes += size
	}
	if size, isThere := sizes[covers.Pack]; isThere {
		written.Pack, written.End = covers.Pack, uint32(size)
	}
	var staying []catalog.Entry
	for place, entry := range c.entries {
		// A banned base stays until its deltas have been rewritten.
		if _, isThere := sizes[entry.Pack]; isThere && c.marks[place]&(kept|base) != 0 {
			staying = append(staying, entry)
		}
	}
	s.catalog.ClosePacks()
	replace := func() error { return s.catalog.Replace(staying, written) }
	err := replace()
	// With no room even for an index, packs that hold nothing of worth can go first: a crash only costs a rebuild.
	if catalog.IsOutOfRoom(err) {
		isEmpty := func(pack *packState) bool { return pack.live == 0 }
		err = errors.Join(s.removePacks(emptied, isEmpty), replace())
	}
	if err != nil {
		return catalog.Unwritable(err)
	}
	return s.removePacks(emptied, func(*packState) bool { return true })
}

func (s *Store) removePacks(packs []*packState, goes func(*packState) bool) error {
	if len(packs) == 0 {
		return nil
	}
	return disk.InFolder(s.Layout.Packs(), func() (err error) {
		for _, pack := range packs {
			if goes(pack) {
				err = errors.Join(err, os.RemoveAll(s.Layout.Pack(pack.number)))
			}
		}
		return err
	})
}
