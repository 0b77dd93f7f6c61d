package capture

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/steady"
	"rmguard/hook/store"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

const (
	// Up to these, new files are saved without asking git which matter most, since that would take longer.
	fewFiles, fewBytes = 4000, 64 * mebibyte
	// Over leastUnread, a file is linked or cloned where that is safe, instead of waiting for its turn to be read.
	leastUnread = mebibyte
	// roomForTrees is left of the disk's room for the listings and the point.
	roomForTrees = 256 << 10
)

// worth orders files by what losing them would cost.
type worth uint8

const (
	onlyCopy worth = iota
	history
	committed
	probablyRegenerable
)

// task is a file to read.
type task struct {
	in      *visit
	earlier store.Ref
	place   int32 // in the visit's listing
	worth   worth
	// isNew says that the tree has not seen it in this state, and isFresh that it saw the state before.
	isNew, isFresh bool
	// isCompanion says that it may be a database's log, which is read with the database.
	isCompanion bool
	isDone      bool
	// differs says that reading it has changed its Node.
	differs bool
}

func (t *task) node() *timeline.Node { return &t.in.listing[t.place] }

func (t *task) path() string { return timeline.Join(t.in.job.path, t.node().Name) }

// companion is a database's log or journal, as it was read with the database.
type companion struct {
	path string
	node timeline.Node
}

func (w *walk) save() {
	var tasks []*task
	for _, v := range w.visits {
		v.addDatabases()
		for i := range v.tasks {
			v.tasks[i].in = v
			tasks = append(tasks, &v.tasks[i])
		}
	}
	w.rank(tasks)
	w.admit(tasks)
	w.readAll(tasks, false)
	w.readAll(tasks, true)
	for _, t := range tasks {
		w.account(t)
	}
}

// rank puts the most valuable first, and small before large.
func (w *walk) rank(tasks []*task) {
	files, bytes := 0, int64(0)
	for _, t := range tasks {
		if t.isNew && t.in.job.zone == ordinary && !t.node().Probable {
			files, bytes = files+1, bytes+t.node().Size
		}
	}
	var isCommitted func(path string) bool
	if w.Committed != nil && (files > fewFiles || bytes > fewBytes) && !w.SaveEnd.IsZero() {
		isCommitted = w.Committed(w.repositories, time.Now().Add(time.Until(w.SaveEnd)/2))
	}
	for _, t := range tasks {
		node := t.node()
		if t.isNew && isCommitted != nil {
			node.Committed = isCommitted(t.path())
		}
		switch {
		case node.Probable:
			t.worth = probablyRegenerable
		case t.in.job.zone != ordinary:
			t.worth = history
		case node.Committed:
			t.worth = committed
		}
	}
	// All files of a few blocks count as equal, so that those of a folder are read together.
	sizeClass := func(t *task) int64 { return t.node().Size >> 16 }
	slices.SortStableFunc(tasks, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.worth, b.worth), cmp.Compare(a.in.job.area.Rank, b.in.job.area.Rank), cmp.Compare(sizeClass(a), sizeClass(b)))
	})
}

// admit gives each file its room, or says in its Node why it has none.
func (w *walk) admit(tasks []*task) {
	room := w.Timeline.Store.Room().Bytes() - roomForTrees
	for _, t := range tasks {
		node, j := t.node(), t.in.job
		area := j.area
		if node.Probable && !area.Exact {
			area = w.builds
		}
		why := timeline.Held
		switch {
		case node.Gap == timeline.Held: // it is only read again
			continue
		case node.Size > area.MaxFile:
			why = timeline.TooLarge
		case area.Exact && node.Size <= room:
		case j.build != nil && !j.build.takes(node, area.MaxBytes), j.build == nil && node.Probable && node.Size > largeOutput:
			why = timeline.Output
		case area.bytes.Load()+node.Size > t.share(area):
			why = timeline.NoRoom
		case node.Size > room:
			why = timeline.Unwritable
		}
		if why != timeline.Held {
			t.leaveOut(why)
			continue
		}
		room -= node.Size
		area.bytes.Add(node.Size)
	}
}

// share keeps part of an area's room for what exists nowhere else, and the last of it for today's small work.
func (t *task) share(area *Area) int64 {
	switch {
	case !area.HasBuilds:
		return area.MaxBytes
	case t.worth != onlyCopy:
		return area.MaxBytes * 4 / 7
	case t.isFresh && t.node().Size <= mebibyte:
		return area.MaxBytes
	}
	return area.MaxBytes * 6 / 7
}

func (t *task) leaveOut(why timeline.Gap) {
	node := *t.node()
	node.Gap, node.Content, node.Racy = why, store.Ref{}, false
	t.finish(node)
}

func (t *task) finish(node timeline.Node) {
	was := t.node()
	was.Racy = node.Racy
	t.differs, t.isDone = *was != node, true
	*was = node
}

func (w *walk) readAll(tasks []*task, companions bool) {
	if companions {
		for _, t := range tasks {
			isRead := func(c companion) bool { return c.path == t.path() }
			t.isDone = t.isDone || t.isCompanion && slices.ContainsFunc(w.companions, isRead)
		}
	}
	waiting := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.isDone || t.isCompanion != companions })
	var next atomic.Int64
	inParallel(min(len(waiting), 8), func() {
		for i := int(next.Add(1) - 1); i < len(waiting); i = int(next.Add(1) - 1) {
			w.read(waiting[i])
		}
	})
}

func (w *walk) read(t *task) {
	s, node := w.Timeline.Store, *t.node()
	isLate := catalog.HasPassed(w.SaveEnd)
	if isLate && (node.Size <= leastUnread || node.Gap == timeline.Held) {
		return
	}
	path, isConstant := w.Timeline.Abs(t.path()), t.in.job.zone == objects
	isSpare := node.Probable && !t.in.job.area.Exact || t.in.job.area.Calms
	if isSpare && node.Size > smallOutput && isCompiledFile(path) {
		t.leaveOut(timeline.Output)
		return
	}
	isLinked := isConstant && node.Size > leastUnread && w.keepUnread(t, path, s.LinkConstant)
	if isLinked || isLate {
		w.cloneIfLate(t, path)
		return
	}
	versions, err := steady.Read(path, w.SaveEnd, func(file steady.Version, from io.ReaderAt) (store.Ref, error) {
		hint := store.Hint{Earlier: t.earlier, Dense: isConstant, Deadline: w.SaveEnd}
		if file.Suffix != "" {
			hint = store.Hint{Earlier: w.Timeline.Find(w.Base, t.path()+file.Suffix).Content}
		} else if node.Gap == timeline.NoTime && node.Untouched(&file.Stat) && !node.Racy {
			hint.Begun = node.Content
		}
		return s.Put(from, file.Size, hint)
	})
	switch {
	case err == nil:
		w.noteRead(t, versions, isConstant)
	case errors.Is(err, catalog.ErrTooSlow) && node.Gap == timeline.Held:
	case errors.Is(err, catalog.ErrTooSlow):
		node.Stat, node.Gap, node.Racy = versions[0].Stat, timeline.NoTime, versions[0].Racy
		node.Content = versions[0].Content
		t.finish(node)
		w.cloneIfLate(t, path)
	case errors.Is(err, catalog.ErrUnwritable):
		t.leaveOut(timeline.Unwritable)
	case disk.IsAbsent(err) && node.Gap == timeline.Held: // it went before it could be read again, and its copy stands
	case errors.Is(err, steady.ErrRestless), errors.Is(err, disk.ErrNoFile), disk.IsAbsent(err):
		t.leaveOut(timeline.Restless)
	default:
		t.leaveOut(timeline.Unreadable)
	}
}

func (w *walk) noteRead(t *task, versions []steady.Version, isConstant bool) {
	node := *t.node()
	fill := func(node *timeline.Node, v *steady.Version) {
		node.Stat, node.Content, node.Gap, node.Racy = v.Stat, v.Content, timeline.Held, v.Racy && !isConstant
	}
	fill(&node, &versions[0])
	t.finish(node)
	for _, version := range versions[1:] {
		c := companion{path: t.path() + version.Suffix, node: timeline.Node{Name: node.Name + version.Suffix}}
		if version.Kind != disk.Absent {
			c.node.Probable = node.Probable
			fill(&c.node, &version)
		}
		_, isListed := timeline.Search(t.in.listing, c.node.Name)
		if version.Kind != disk.Absent || isListed || t.in.job.isPlace && !isAbsentIn(w, c.path) {
			w.mutex.Lock()
			w.companions = append(w.companions, c)
			w.mutex.Unlock()
		}
	}
}

func isAbsentIn(w *walk, path string) bool {
	node := w.Timeline.Find(w.Base, path)
	return node.IsAbsent()
}

// cloneIfLate keeps a large file that there was no time to read, where the volume can. A database in use needs its log.
func (w *walk) cloneIfLate(t *task, path string) {
	hasCompanion := func(suffix string) bool { return disk.KindAt(path+suffix) != disk.Absent }
	if t.node().Gap != timeline.Held && !slices.ContainsFunc(steady.Companions[:], hasCompanion) {
		w.keepUnread(t, path, w.Timeline.Store.Clone)
	}
}

func (w *walk) keepUnread(t *task, path string, keep func(path string, stat *disk.Stat) (store.Ref, error)) bool {
	node := *t.node()
	ref, err := keep(path, &node.Stat)
	if err != nil {
		return false
	}
	now, _ := disk.Look(path) // a link moves its ctime
	if now.Size != node.Size || now.Modified != node.Modified || now.Inode != node.Inode {
		return false
	}
	node.Stat, node.Content, node.Gap, node.Racy = now, ref, timeline.Held, false
	t.finish(node)
	return true
}

// account adds what became of a task to its visit and to the result.
func (w *walk) account(t *task) {
	node := t.node()
	t.in.differs = t.in.differs || t.differs
	if t.isDone && !t.differs && node.Gap == timeline.Held && !node.Racy {
		t.in.readAgain += node.Size + 4<<10 // opening a file costs as much as a block
	}
	isRead := t.isCompanion && t.isDone && node.Gap == timeline.NoTime
	if node.Gap == timeline.Held || isRead {
		return
	}
	w.result.IsComplete = w.result.IsComplete && node.Gap != timeline.NoTime
	if t.in.job.area.Tells && !node.Probable {
		w.result.LeftOut.Files++
		if w.result.LeftOut.Files == 1 {
			w.result.LeftOut.Example, w.result.LeftOut.Why = t.path(), node.Gap
		}
	}
}
