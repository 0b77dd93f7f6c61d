package checkpoint

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rmguard/hook/store"
)

const (
	mebibyte = 1 << 20
	// The bounds on what is probably regenerable: one file, and all of a project's.
	maxProbableFile  = 16 * mebibyte
	maxProbableBytes = 128 * mebibyte
	// Up to these, files are saved without asking git which matter most, since that would take longer.
	fewFiles = 256
	fewBytes = 8 * mebibyte
	// tooSlowFor is how long files as large as one that ran out of time are not tried.
	tooSlowFor = time.Hour
)

// LeftOut describes what a checkpoint does not hold, but for the probably regenerable.
type LeftOut struct {
	Files, Folders int
	// Example is the most valuable of them, and Why is why it was left out.
	Example, Why string
}

// reason says why a file was not saved.
type reason uint8

const (
	noTime reason = iota
	saved
	tooLarge
	noRoom
	unreadable
	unwritable
)

var reasons = [...]string{
	noTime:     "there was no time for it yet",
	tooLarge:   "it is too large",
	noRoom:     "the project has used its share of the store",
	unreadable: "it cannot be read",
	unwritable: "the store cannot be written, or the disk is nearly full",
}

// task is a file to save.
type task struct {
	in      *visit
	file    *entry
	rank    rank
	outcome reason
}

func (t *task) path() string { return join(t.in.path, t.file.name) }

// isFresh reports whether the file, or one beside it, has changed since the last checkpoint.
func (t *task) isFresh() bool { return t.in.touched && !t.in.blind }

// saver puts contents in the store.
type saver struct {
	*Project
	stage    *store.Stage
	limit    time.Duration
	deadline time.Time
	held     tally
	// released is the size of what has left the index since the last checkpoint, and is about to get an entry.
	released int64
	// isGuessing says that files are ranked by an earlier status.
	isGuessing bool
	stuck      atomic.Bool // the store cannot be written
	mutex      sync.Mutex  // for TooSlow
}

// save stores what the visited folders hold that the store does not, and notes the contents in their entries.
func (s *saver) save(visits []*visit) LeftOut {
	if time.Since(s.TooSlowAt) > tooSlowFor {
		s.TooSlow = 0
	}
	tasks := s.list(visits)
	for i := range tasks {
		tasks[i].outcome = s.admit(&tasks[i])
	}
	valuable, _ := slices.BinarySearchFunc(tasks, probablyRegenerable, func(t task, r rank) int { return cmp.Compare(t.rank, r) })
	s.putAll(tasks[:valuable], s.deadline)
	s.putAll(tasks[valuable:], time.Now().Add(min(s.limit/8, time.Until(s.deadline))))
	return describeLeftOut(tasks[:valuable])
}

func (s *saver) putAll(tasks []task, deadline time.Time) {
	var next atomic.Int64
	inParallel(min(len(tasks), 4), func() {
		for time.Now().Before(deadline) {
			i := int(next.Add(1) - 1)
			if i >= len(tasks) {
				return
			}
			if tasks[i].outcome == noTime {
				tasks[i].outcome = s.put(&tasks[i])
			}
		}
	})
}

func (s *saver) put(t *task) reason {
	if s.stuck.Load() {
		return unwritable
	}
	file, began, immutable := t.file, time.Now(), t.in.zone == objects
	ref, err := s.stage.Put(s.Native(t.path()), file.Size, immutable)
	switch {
	case err == nil:
		file.Ref, file.Held, file.Racy = ref, true, !immutable && file.isRacy(began)
		return saved
	case errors.Is(err, store.ErrUnwritable):
		s.stuck.Store(file.Size <= mebibyte) // a large file that does not fit says nothing of the small ones after it
		return unwritable
	case errors.Is(err, store.ErrTooSlow):
		s.noteTooSlow(file.Size, time.Since(began))
		return noTime
	case errors.Is(err, fs.ErrNotExist):
		return noTime
	}
	return unreadable
}

// noteTooSlow keeps a file that cannot be copied within the limit from using it all up at every prompt.
func (s *saver) noteTooSlow(size int64, spent time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if size > fewBytes && spent > s.limit/2 && (s.TooSlow == 0 || size < s.TooSlow) {
		s.TooSlow, s.TooSlowAt = size, time.Now()
	}
}

func describeLeftOut(tasks []task) (left LeftOut) {
	for i := range tasks {
		if t := &tasks[i]; !t.file.Held {
			if left.Files++; left.Files == 1 {
				left.Example, left.Why = t.path(), reasons[t.outcome]
			}
		}
	}
	return left
}
