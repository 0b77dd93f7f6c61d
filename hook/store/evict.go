package store

import (
	"cmp"
	"math/bits"
	"os"
	"slices"
	"time"
)

// victim is something that can be evicted: a large content alone, or a holder with its small ones.
type victim struct {
	rank        rank
	bytes, time int64
	evict       func()
}

func (v victim) isSmall() bool { return v.rank == rankPrecious && v.bytes < mebibyte }

// sizeClass is the same for sizes within a factor of four, and for all under 64 KiB.
func (v victim) sizeClass() int { return (bits.Len64(uint64(v.bytes)>>16) + 1) / 2 }

// evictionOrder goes by rank, then large before small, then old before new.
func evictionOrder(a, b victim) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.sizeClass(), a.sizeClass()), cmp.Compare(a.time, b.time))
}

// rankPins lets checkpoints go before entries, since their files still exist. That is not known of the newest, which may
// be the start of a running turn, nor true of a project that is gone. And a small one would free nothing.
func (l *ledger) rankPins() {
	newest := &holder{}
	for _, h := range l.holders {
		if h.isPin && h.entry.Time.After(newest.entry.Time) {
			newest = h
		}
	}
	for _, h := range l.holders {
		switch {
		case !h.isPin:
		case h == newest || isGone(h.entry.Workspace):
			for _, content := range h.holds {
				content.rank = rankPrecious
			}
		case h.share(false) >= mebibyte:
			h.rank = rankPinned
		}
	}
}

func isGone(workspace string) bool {
	_, err := os.Lstat(workspace)
	return workspace != "" && IsAbsent(err)
}

func (l *ledger) victims(spared string) (victims []victim) {
	for _, h := range l.holders {
		switch {
		case h.entry.file == spared:
			for _, content := range h.holds {
				content.spared = true
			}
		case !h.gone:
			victims = append(victims, victim{h.rank, h.share(false), h.entry.Time.UnixNano(), func() { l.drop(h) }})
		}
	}
	for _, content := range l.contents {
		if content.ref.HasOwnFile() && content.bytes > 0 && !content.spared {
			victims = append(victims, victim{content.rank, content.bytes, content.latest, func() { l.dropLarge(content) }})
		}
	}
	slices.SortFunc(victims, evictionOrder)
	return victims
}

// evict brings the store under its size limit, and down to fitsDisk. Small precious things are not given up for the
// disk's sake, where they would change nothing, nor because the spared entry fills the store by itself.
func (l *ledger) evict(spared string, fitsDisk int64, deadline time.Time) {
	limit := l.store.sizeLimit()
	goal := l.total
	if l.total > limit {
		goal = limit - limit/10
	}
	if l.total <= min(goal, fitsDisk) {
		return
	}
	victims := l.victims(spared)
	var small int64
	for _, v := range victims {
		if v.isSmall() {
			small += v.bytes
		}
	}
	for _, v := range victims {
		if l.total <= min(goal, fitsDisk) || hasPassed(deadline) {
			return
		}
		if v.isSmall() {
			if l.total <= goal || small <= limit/10 {
				return
			}
			small -= v.bytes
		}
		v.evict()
	}
}
