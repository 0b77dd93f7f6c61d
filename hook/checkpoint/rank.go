package checkpoint

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rmguard/hook/places"
)

// rank orders files by what losing them would cost.
type rank uint8

const (
	onlyCopy rank = iota
	history
	committed
	probablyRegenerable
)

// sizeClass counts all files of one block as equal, so that those of a folder are read together.
func sizeClass(size int64) int64 { return size >> 12 }

// list returns the files to save, most valuable first, and small before large.
func (s *saver) list(visits []*visit) []task {
	count, bytes := 0, int64(0)
	for _, v := range visits {
		for i := range v.entries {
			if file := &v.entries[i]; file.needsSaving() {
				count, bytes = count+1, bytes+file.Size
			}
		}
	}
	var status Uncommitted
	if count > fewFiles || bytes > fewBytes {
		// A large project takes several checkpoints to fill, and git status would use up half of each.
		if s.LeftOut.Files > fewFiles {
			status, _ = s.keptStatus()
		}
		if s.isGuessing = status != nil; !s.isGuessing {
			status = s.Uncommitted(time.Now().Add(time.Until(s.deadline) * 3 / 4))
		}
	}
	tasks := make([]task, 0, count)
	for _, v := range visits {
		for i := range v.entries {
			if file := &v.entries[i]; file.needsSaving() {
				t := task{in: v, file: file}
				t.rank = s.rankOf(&t, status)
				file.Probable = t.rank == probablyRegenerable
				tasks = append(tasks, t)
			}
		}
	}
	slices.SortFunc(tasks, func(a, b task) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(sizeClass(a.file.Size), sizeClass(b.file.Size)))
	})
	return tasks
}

func (s *State) needsSaving() bool { return s.Kind == File && (!s.Held || s.Racy) }

func (s *saver) rankOf(t *task, status Uncommitted) rank {
	switch {
	case t.file.Probable:
		return probablyRegenerable
	case t.in.zone != ordinary:
		return history
	case status == nil, s.isGuessing && t.isFresh():
		return onlyCopy
	}
	switch path := t.path(); status.Of(path) {
	case Clean:
		return committed
	case Ignored:
		// A build folder is walked like any other if git tracks something in it. What git ignores there is still output.
		for name := range strings.SplitSeq(t.in.path, "/") {
			if places.WorthOfName(name, true) != places.Precious {
				return probablyRegenerable
			}
		}
	}
	return onlyCopy
}

// admit gives a file its room. A project may fill half the store, and what exists nowhere else a quarter more, so that
// no one project can push out all the rest.
func (s *saver) admit(t *task) reason {
	keep, size := int64(s.limits.UndoKeepMiB)*mebibyte, t.file.Size
	share := keep/2 - s.released // filling that room at once could push out the very turn that has lost something
	switch {
	case t.file.Held: // it is only read again
		return noTime
	case t.rank == onlyCopy && t.isFresh() && size <= mebibyte: // today's work, beside a data set that has filled the share
		share = keep * 7 / 8
	case t.rank == onlyCopy:
		share = keep * 3 / 4
	}
	switch {
	case size > keep/4, s.TooSlow > 0 && size >= s.TooSlow, t.file.Probable && size > maxProbableFile:
		return tooLarge
	case s.held.all+size > share, t.file.Probable && s.held.probable+size > maxProbableBytes:
		return noRoom
	}
	s.held.add(size, t.file.Probable)
	return noTime
}
