package store

import (
	"errors"
	"time"
)

const day = 24 * time.Hour

func (s Store) sizeLimit() int64 { return int64(s.limits.UndoKeepMiB) * mebibyte }

func (s Store) isExpired(saved time.Time) bool {
	return time.Since(saved).Hours() > 24*float64(s.limits.UndoKeepDays)
}

// isPruningDue goes by the account alone, so that a save need not list the store. Pruning reads every entry, so it runs
// seldom: it frees a tenth more than it must, and lets what has expired gather for an hour.
func (s Store) isPruningDue(a account, room int64) bool {
	since := time.Since(time.Unix(0, a.pruned)).Abs()
	switch {
	case since > day:
		return true
	case since > time.Hour && s.isExpired(time.Unix(0, a.oldest)):
		return true
	case a.left+a.added > s.sizeLimit() && a.left <= s.sizeLimit():
		return true
	case a.left > s.sizeLimit() || room < mebibyte:
		// The last pruning may have done all it could, and is not to be repeated for each edit.
		return a.added > mebibyte || since > time.Minute
	}
	return false
}

// Prune drops what is too old or too much, if that is due and nobody else is using the store.
func (s Store) Prune(deadline time.Time) error {
	locked, err := s.lockToRead(deadline)
	if locked == nil {
		return err
	}
	due := s.isPruningDue(locked.account(), s.room())
	if _ = locked.Close(); !due {
		return nil
	}
	return s.tryPrune("", deadline)
}

// tryPrune spares the entry in the given file. If the store is in use, the last one to leave it prunes.
func (s Store) tryPrune(spared string, deadline time.Time) error {
	// Others wait for the lock, and their deadlines run.
	const longest = 2 * time.Second
	if limit := time.Now().Add(longest); deadline.IsZero() || deadline.After(limit) {
		deadline = limit
	}
	locked, err := s.lockIndex(true, time.Unix(1, 0))
	if errors.Is(err, ErrTooSlow) {
		return nil
	}
	if err != nil {
		return err
	}
	defer locked.Close()
	return s.prune(locked, spared, deadline)
}

func (s Store) prune(locked *index, spared string, deadline time.Time) error {
	// A pruning that does not finish leaves an account by which the next is due in a minute.
	now := time.Now()
	locked.setAccount(account{pruned: now.UnixNano(), oldest: now.UnixNano(), left: s.sizeLimit() + 1})
	s.removeLeftovers(deadline)
	s.removeLongExpired(deadline)
	l, err := s.readLedger(deadline)
	if err != nil {
		// The store is too slow to read, which a minute will not change. By this account it is tried in an hour.
		locked.setAccount(account{pruned: now.UnixNano()})
		return err
	}
	fitsDisk := l.total - s.roomWanted()
	for _, h := range l.holders {
		if s.isExpired(h.entry.Time) && !hasPassed(deadline) {
			l.drop(h)
		}
	}
	l.evict(spared, fitsDisk, deadline)
	slack, err := l.sweep(locked, false, deadline)
	if err != nil {
		return err
	}
	done := account{pruned: now.UnixNano(), oldest: now.UnixNano(), left: l.total + slack}
	for _, h := range l.holders {
		if !h.gone {
			done.oldest = min(done.oldest, h.entry.Time.UnixNano())
		}
	}
	locked.setAccount(done)
	return nil
}

// removeLongExpired goes by the entries' names, so that a store too large to read in time still gets smaller.
func (s Store) removeLongExpired(deadline time.Time) {
	entries, _ := s.list() // the ledger reports it
	for _, entry := range entries {
		if s.isExpired(entry.Time.Add(time.Hour)) && !hasPassed(deadline) {
			_ = entry.remove()
		}
	}
}

// roomWanted is how much must be freed for the disk to have its reserve, and a quarter as much again for new saves.
func (s Store) roomWanted() int64 {
	free, reserve := s.disk()
	return max(reserve+reserve/4-free, 0)
}
