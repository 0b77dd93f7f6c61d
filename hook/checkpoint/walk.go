package checkpoint

import (
	"path"
	"slices"
	"sync"
	"time"
)

// The most names that one checkpoint looks at.
const (
	// maxProbableNames bounds the time spent in build folders, which git status does not enter at all.
	maxProbableNames = 4000
	// maxNames bounds the memory, at about 200 bytes for a name that is new.
	maxNames = 1_000_000
)

// zone is the sort of place that a folder lies in.
type zone uint8

const (
	ordinary zone = iota
	inGit         // a .git folder
	objects       // git's objects, which never change
)

// job is a folder to visit.
type job struct {
	path     string
	stamp    folderStamp
	zone     zone
	probable bool
	// blind says that the last checkpoint did not see into it, so a name that the index lacks need not be new.
	blind bool
}

// The queues, in the order in which they are served.
const (
	overdue = iota // on the way to what the last checkpoint did not reach
	usual
	probable
	queues
)

// walk visits a workspace's folders on several threads.
type walk struct {
	tree     *tree
	root     string
	index    *index
	deadline time.Time
	started  time.Time
	// isHeld says whether the store still has a content.
	isHeld func(*State) bool
	// tracked holds the paths that git tracks although their names say regenerable.
	tracked map[string]bool
	// guard is rmguard's own folder, if that lies in the workspace.
	guard string
	// missed holds the folders that the last checkpoint did not reach, and towardsMissed those and their parents.
	missed, towardsMissed map[string]bool

	mutex   sync.Mutex
	wake    sync.Cond
	waiting [queues][]job
	busy    int
	survey
}

// survey is what a walk has found.
type survey struct {
	top State
	// visits holds only the folders that differ from the index, or that have files still to save.
	visits []*visit
	// unreached holds the folders that were not seen into, and unseen those of them that are not probably regenerable.
	unreached, unseen []string
	// repositories holds the folders that have a .git.
	repositories []string
	held, names  tally
	// late says that the time ran out before all but the probably regenerable had been seen.
	late bool
}

// tally counts all of something, and the part of it that is probably regenerable.
type tally struct{ all, probable int64 }

func (t *tally) add(n int64, isProbable bool) {
	if t.all += n; isProbable {
		t.probable += n
	}
}

func (w *walk) setMissed(folders []string) {
	w.missed, w.towardsMissed = map[string]bool{}, map[string]bool{}
	for _, folder := range folders {
		w.missed[folder] = true
		for ; !w.towardsMissed[folder]; folder = path.Dir(folder) {
			w.towardsMissed[folder] = true
		}
	}
}

// stampOf returns a folder's stamp, which is zero where its times cannot be relied on.
func (w *walk) stampOf(folder *sighting) folderStamp {
	if !folder.dated || folder.isRacy(w.started) {
		return folderStamp{}
	}
	return folderStamp{folder.Modified, folder.Changed, folder.Inode}
}

func (w *walk) run(root sighting) {
	w.wake.L = &w.mutex
	w.waiting[usual] = append(w.waiting[usual], job{path: ".", stamp: w.stampOf(&root), blind: w.missed["."]})
	inParallel(8, w.work)
	slices.Sort(w.unreached)
	slices.SortFunc(w.repositories, ComparePaths)
}

func (w *walk) work() {
	v := visitor{walk: w}
	w.mutex.Lock()
	for {
		next, found := w.take()
		if !found && w.busy == 0 {
			w.wake.Broadcast()
			w.mutex.Unlock()
			return
		}
		if !found {
			w.wake.Wait()
			continue
		}
		room := maxNames - w.names.all
		if next.probable {
			room = min(room, maxProbableNames-w.names.probable)
		}
		w.busy++
		w.mutex.Unlock()
		outcome := v.visit(next, int(max(room, 0)))
		w.mutex.Lock()
		w.busy--
		w.gather(next, outcome)
	}
}

// take serves each queue from its front, so that a walk that is cut short has seen the folders near the top.
func (w *walk) take() (next job, found bool) {
	for i, queue := range &w.waiting {
		if len(queue) > 0 {
			w.waiting[i] = queue[1:]
			return queue[0], true
		}
	}
	return job{}, false
}

func (w *walk) gather(visited job, o outcome) {
	if !o.reached {
		w.unreached = append(w.unreached, visited.path)
		if !visited.probable {
			w.unseen = append(w.unseen, visited.path)
			w.late = w.late || time.Now().After(w.deadline)
		}
		return
	}
	if o.visit != nil {
		w.visits = append(w.visits, o.visit)
	}
	if o.isRepository {
		w.repositories = append(w.repositories, visited.path)
	}
	w.names.add(int64(o.names), visited.probable)
	w.held.all += o.held.all
	w.held.probable += o.held.probable
	for _, child := range o.folders {
		queue := usual
		if child.probable {
			queue = probable
		} else if child.blind || w.towardsMissed[child.path] {
			queue = overdue
		}
		w.waiting[queue] = append(w.waiting[queue], child)
		w.wake.Signal()
	}
}
