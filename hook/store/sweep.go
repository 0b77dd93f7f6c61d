package store

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// removeLeftovers removes what killed processes left. The lock is held alone, so no part is still being written, unless
// by a release that took no lock.
func (s Store) removeLeftovers(deadline time.Time) {
	const abandonedAfter = time.Hour
	for _, folder := range [...]string{largeFolder, packsFolder, entriesFolder, pinsFolder, ""} {
		names, _ := s.names(folder) // the ledger reports it
		for _, name := range names {
			if !strings.HasSuffix(name, partSuffix) || hasPassed(deadline) {
				continue
			}
			if old, isOld := s.parseFormat1Name(name); folder != "" || isOld && time.Since(old.Time) > abandonedAfter {
				_ = os.RemoveAll(s.path(folder, name))
			}
		}
	}
}

func (l *ledger) isHeld(ref Ref) bool {
	content := l.contents[ref]
	return content != nil && content.holders > 0
}

// sweep removes what nothing holds, and writes the index anew. Unless it is thorough, it leaves a little of that in new
// packs, and returns how much.
func (l *ledger) sweep(locked *index, thorough bool, deadline time.Time) (slack int64, err error) {
	if l.unknown {
		return 0, nil
	}
	if err := errors.Join(l.sweepLarge(), l.sweepMarks()); err != nil {
		return 0, err
	}
	ids, err := l.store.packIDs()
	if err != nil {
		return 0, err
	}
	var table tableImage
	var damaged []uint64
	for _, id := range ids {
		if hasPassed(deadline) {
			return 0, ErrTooSlow
		}
		left, err := l.sweepPack(id, thorough)
		if errors.Is(err, ErrDamaged) {
			damaged = append(damaged, id)
		} else if err != nil {
			return 0, err
		}
		for _, content := range left {
			table.add(content.ref, content.at)
			if l.isHeld(content.ref) {
				l.contents[content.ref].inPack = true
			} else {
				slack += content.ref.Size
			}
		}
	}
	if err := l.salvage(damaged, locked, &table); err != nil {
		return 0, err
	}
	l.dropBrokenPins()
	return slack, locked.replaceTable(table)
}

func (l *ledger) sweepLarge() error {
	names, err := l.store.names(largeFolder)
	for _, name := range names {
		if ref, ok := parseRefName(strings.TrimSuffix(name, evictedSuffix)); ok && !l.isHeld(ref) {
			_ = os.Remove(l.store.path(largeFolder, name)) // the next sweep tries again
		}
	}
	return err
}

func (l *ledger) sweepMarks() error {
	names, err := l.store.names(entriesFolder)
	for _, name := range names {
		if entry, _, isMark := strings.Cut(name, "."); isMark {
			if _, err := os.Lstat(l.store.path(entriesFolder, entry)); IsAbsent(err) {
				_ = os.Remove(l.store.path(entriesFolder, name))
			}
		}
	}
	return err
}

// sweepPack returns what the pack holds afterwards.
func (l *ledger) sweepPack(id uint64, thorough bool) ([]packedContent, error) {
	path := l.store.packPath(id)
	contents, err := l.store.listPack(id)
	if err != nil {
		return nil, err
	}
	var held []packedContent
	var heldBytes, slack int64
	for _, content := range contents {
		if l.isHeld(content.ref) {
			held, heldBytes = append(held, content), heldBytes+content.ref.Size
		} else {
			slack += content.ref.Size
		}
	}
	switch {
	case len(held) == 0:
		return nil, os.Remove(path)
	case slack == 0:
		return contents, nil
	case !thorough && slack < heldBytes/20:
		// It is not worth a copy for the space. But an expired secret must go, so it waits a day at most.
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) < day {
			return contents, nil
		}
	}
	if err = l.store.rewritePack(id, held); err == nil || thorough {
		return held, err
	}
	return contents, nil // on a full disk, other packs may still go whole
}

// rewritePack replaces a pack by one with only the given contents, and updates their places.
func (s Store) rewritePack(id uint64, contents []packedContent) error {
	pack, err := s.newPack(id)
	if err != nil {
		return err
	}
	old, data := openPacks{store: s}, make([]byte, largestPacked)
	for i, content := range contents {
		if err = io.ErrUnexpectedEOF; old.read(content.at, data[:content.ref.Size]) {
			contents[i].at, err = pack.add(content.ref, data[:content.ref.Size])
		}
		if err != nil {
			break
		}
	}
	old.close()
	// The only copy of older entries' files is about to be replaced, and must survive a power cut as it would have.
	if err == nil {
		pack.durable = true
		return pack.commit()
	}
	pack.abort()
	return err
}

// salvage rewrites the packs that have lost their list, with the held contents that the old index still finds in them.
func (l *ledger) salvage(damaged []uint64, locked *index, table *tableImage) error {
	if len(damaged) == 0 {
		return nil
	}
	found, packs := map[uint64][]packedContent{}, openPacks{store: l.store}
	for ref, content := range l.contents {
		if ref.form != packed || content.holders == 0 || content.inPack {
			continue
		}
		data := make([]byte, ref.Size)
		content.inPack, _ = probe(locked, ref, func(at place) bool {
			isWhole := packs.read(at, data) && sumOf(data) == ref.sum
			if isWhole {
				found[at.pack] = append(found[at.pack], packedContent{ref, at})
			}
			return isWhole
		})
	}
	packs.close()
	for _, id := range damaged {
		if err := l.store.rewritePack(id, found[id]); err != nil {
			return err
		}
		for _, content := range found[id] {
			table.add(content.ref, content.at)
		}
	}
	return nil
}

// dropBrokenPins makes the next checkpoint read its files again, rather than go on naming contents that are lost.
func (l *ledger) dropBrokenPins() {
	isLost := func(content *holding) bool { return content.ref.form == packed && !content.inPack }
	for _, h := range l.holders {
		if h.isPin && (h.entry.Problem != nil || slices.ContainsFunc(h.holds, isLost)) {
			l.drop(h)
		}
	}
}
