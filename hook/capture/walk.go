package capture

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/timeline"
)

// maxNames bounds the memory of a capture, at about 200 bytes for a name that is new.
const maxNames = 1_000_000

// job is a folder to visit.
type job struct {
	path string
	// was is the folder in the earlier tree, and now is what its parent has just seen of it.
	was timeline.Node
	now disk.Stat
	// seenAbove is the Seen of the folders above it.
	seenAbove int64
	area      *Area
	build     *buildFolder
	zone      zone
	// isDated says that its times change whenever a name in it comes or goes.
	isDated bool
	// isPlace marks the stand-in for a place's parent, which is not listed.
	isPlace bool
}

func (j *job) isStale() bool {
	return j.was.Seen != 0 || j.seenAbove != 0 || j.was.Gap == timeline.NoTime
}

// hasMoved reports whether a name has come or gone in a folder that was seen before.
func (j *job) hasMoved() bool { return j.was.Modified != 0 && j.was.Modified != j.now.Modified }

// queue serves the folders near the top breadth first, and the deeper ones depth first. So a walk that is cut short has
// seen the top, and leaves few and large gaps.
type queue struct{ shallow, deep []*job }

func (q *queue) push(j *job) {
	if strings.Count(j.path, "/") < 2 {
		q.shallow = append(q.shallow, j)
	} else {
		q.deep = append(q.deep, j)
	}
}

func (q *queue) pop() (j *job) {
	if len(q.shallow) > 0 {
		j, q.shallow = q.shallow[0], q.shallow[1:]
	} else if last := len(q.deep) - 1; last >= 0 {
		j, q.deep = q.deep[last], q.deep[:last]
	}
	return j
}

// The queues, in the order in which they are served.
const (
	likely = iota
	sooner
	later
	queues
)

// walk is one capture.
type walk struct {
	*Request
	started time.Time
	builds  *Area
	isPlace map[string]bool
	// ways holds the folders above the places, and listedWays those of them that were listed in their own right.
	ways       map[string]disk.Stat
	listedWays map[string]bool
	isLikely   map[string]bool

	mutex   sync.Mutex
	wake    sync.Cond
	waiting [queues]queue
	bounded map[*Area][]*job
	busy    int

	// visits holds only the folders that differ from the earlier tree, or that have files to read.
	visits       []*visit
	repositories []string
	companions   []companion
	result       Result
}

func newWalk(request *Request) *walk {
	w := &walk{
		Request: request, started: time.Now(), builds: newBuildArea(request.Timeline.Store.Capacity()),
		isPlace: map[string]bool{}, ways: map[string]disk.Stat{}, listedWays: map[string]bool{}, isLikely: map[string]bool{},
		bounded: map[*Area][]*job{}, result: Result{IsComplete: true},
	}
	w.wake.L = &w.mutex
	for _, path := range request.Likely {
		for ; path != "" && !w.isLikely[path]; path, _ = timeline.Split(path) {
			w.isLikely[path] = true
		}
	}
	return w
}

func inParallel(most int, work func()) {
	var helpers sync.WaitGroup
	for range min(most, runtime.GOMAXPROCS(0), runtime.NumCPU()) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

func (w *walk) run() {
	w.enterPlaces()
	w.Timeline.Store.MapPacks(true)
	defer w.Timeline.Store.MapPacks(false)
	v := visitor{walk: w}
	defer v.parent.close()
	for {
		if slices.ContainsFunc(w.waiting[:], func(q queue) bool { return len(q.shallow)+len(q.deep) > 0 }) {
			inParallel(8, w.work)
		}
		area := w.nextBounded()
		if area == nil {
			return
		}
		for len(w.bounded[area]) > 0 {
			next := w.bounded[area][0]
			w.bounded[area] = w.bounded[area][1:]
			w.gather(v.visit(next, roomFor(next)))
		}
		delete(w.bounded, area)
	}
}

func (w *walk) nextBounded() (first *Area) {
	for area, jobs := range w.bounded {
		if first == nil || cmp.Or(cmp.Compare(area.Rank, first.Rank), strings.Compare(jobs[0].path, w.bounded[first][0].path)) < 0 {
			first = area
		}
	}
	return first
}

// roomFor lets a folder in which something has come or gone be looked at even past the budget.
func roomFor(j *job) int {
	room := j.area.MaxNames - j.area.names
	if j.build != nil {
		room = min(room, j.build.room())
	}
	if j.hasMoved() && j.was.Gap == timeline.Held {
		room += j.area.MaxNames / 2
	}
	return max(room, 0)
}

func (w *walk) work() {
	v := visitor{walk: w}
	defer v.parent.close()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for {
		next := w.next()
		if next == nil && w.busy == 0 {
			w.wake.Broadcast()
			return
		}
		if next == nil {
			w.wake.Wait()
			continue
		}
		room := max(maxNames-w.result.Names, 0)
		w.busy++
		w.mutex.Unlock()
		found := v.visit(next, room)
		w.mutex.Lock()
		w.busy--
		w.gather(found)
	}
}

func (w *walk) next() *job {
	for i := range w.waiting {
		if next := w.waiting[i].pop(); next != nil {
			return next
		}
	}
	return nil
}

func (w *walk) enqueue(j *job) {
	switch {
	case j.area.MaxNames > 0:
		w.bounded[j.area] = append(w.bounded[j.area], j)
		return
	case w.isLikely[j.path] || j.hasMoved():
		w.waiting[likely].push(j)
	case j.isStale() == w.CatchesUp:
		w.waiting[sooner].push(j)
	default:
		w.waiting[later].push(j)
	}
	w.wake.Signal()
}

func (w *walk) gather(o outcome) {
	if o.job == nil {
		return
	}
	j := o.job
	if o.visit != nil {
		w.visits = append(w.visits, o.visit)
	}
	if o.missed != timeline.Held {
		w.noteMissed(j, o.missed)
		return
	}
	if _, isWay := w.ways[j.path]; isWay && o.isListed {
		w.listedWays[j.path] = true
	}
	j.area.names += o.names
	if j.build != nil {
		j.build.names += o.names
		j.build.bytes += o.bytes
	}
	w.result.Names += o.names
	w.result.Links = append(w.result.Links, o.links...)
	w.result.Settings = append(w.result.Settings, o.settings...)
	if o.isRepository {
		w.repositories = append(w.repositories, j.path)
	}
	if o.isWorktree {
		w.result.Worktrees = append(w.result.Worktrees, j.path)
	}
	for _, child := range o.folders {
		w.enqueue(child)
	}
}

func (w *walk) noteMissed(j *job, why timeline.Gap) {
	w.result.IsComplete = w.result.IsComplete && why != timeline.NoTime
	if why == timeline.TooMany && j.build != nil {
		j.build.overflows = true
	}
	if j.area.Tells {
		w.result.LeftOut.Folders++
		w.noteExample(j.path, why)
	}
}

func (w *walk) noteExample(path string, why timeline.Gap) {
	if left := &w.result.LeftOut; left.Why == timeline.Held {
		left.Example, left.Why = path, why
	}
}

// A few folders' new times, and a few files that have only been read again, cost less to look at again than to write down.
// Git status alone moves the times of .git.
const (
	fewFolders    = 16
	fewBytesAgain = 256 << 10
)

func (w *walk) isWorthStoring() bool {
	again := int64(0)
	for _, v := range w.visits {
		if v.differs {
			return true
		}
		again += v.readAgain
	}
	moved := 0
	for _, v := range w.visits {
		if v.hasNewTimes {
			moved++
		}
	}
	return moved > fewFolders || again > fewBytesAgain || len(w.companions) > 0
}

func (w *walk) assemble() (timeline.Node, error) {
	w.markHeavyBuilds()
	if !w.isWorthStoring() {
		return w.Base, nil
	}
	var edits timeline.Edits
	// A place comes before the visit of the folder that it is, which knows more.
	for _, v := range w.visits {
		switch {
		case v.job.isPlace:
			edits.Set(timeline.Join(v.job.path, v.listing[0].Name), v.listing[0])
		case v.isListed:
			edits.SetListing(v.job.path, v.folder, v.listing)
		default:
			edits.Set(v.job.path, v.folder)
		}
	}
	for _, c := range w.companions {
		edits.Set(c.path, c.node)
	}
	for path, stat := range w.ways {
		edits.NoteWay(path, stat)
	}
	w.visits = nil
	return w.Timeline.Apply(w.Base, &edits)
}
