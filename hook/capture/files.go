package capture

import (
	"strings"
	"time"

	"rmguard/hook/atomicfile"
	"rmguard/hook/disk"
	"rmguard/hook/places"
	"rmguard/hook/steady"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

const (
	// restlessRewrites is how many changes, each soon after the last, show that a program keeps writing a file.
	restlessRewrites = 3
	// calmAfter is how old the copy of such a file may get, where the area calms it and it is over calmSize.
	calmAfter, calmSize = 10 * time.Minute, 64 << 10
	// A change within rewriteWithin of the last one counts as a rewrite.
	rewriteWithin = 12 * time.Hour
)

// isTransient names the files that mean nothing once their program has gone on.
func isTransient(name string) bool {
	isIndexOfLog := strings.HasSuffix(name, "-shm") && strings.Contains(name, ".")
	return isIndexOfLog || atomicfile.IsDraft(name)
}

func isSettingsName(name string) bool {
	return strings.HasPrefix(name, ".env") && !strings.HasSuffix(name, ".example") && !strings.HasSuffix(name, ".sample")
}

// takeFile adds a file, with a task if it has to be read.
func (v *visitor) takeFile(was *timeline.Node, node timeline.Node) {
	j := v.job
	v.found.bytes += node.Size
	if isSettingsName(node.Name) && j.build == nil {
		v.found.settings = append(v.found.settings, timeline.Join(j.path, node.Name))
	}
	if was.Untouched(&node.Stat) {
		v.takeUntouched(was)
		return
	}
	age := time.Duration(node.Changed - was.Changed)
	if was.Kind == disk.File && age < rewriteWithin {
		node.Rewrites = min(was.Rewrites+1, restlessRewrites)
	}
	isCalmed := j.area.Calms && was.Rewrites == restlessRewrites && was.IsHeldFile() && age < calmAfter
	if isCalmed && node.Size > calmSize && node.Size > was.Size/2 {
		v.keepUnseen(node.Name, was, timeline.Restless)
		return
	}
	node.Probable = j.build != nil || j.area.HasBuilds && j.zone == ordinary &&
		places.WorthOfName(node.Name, false) == places.ProbablyRegenerable && !v.isTracked(node.Name)
	node.Gap = timeline.NoTime
	v.addTask(task{earlier: was.Content, isNew: true, isFresh: was.IsKnown()}, &node)
	v.add(was, node)
}

func (v *visitor) takeUntouched(was *timeline.Node) {
	node := *was
	node.Seen = 0
	switch {
	case node.Gap == timeline.Held && v.Verifies && !v.Timeline.Store.Has(node.Content):
		node.Gap, node.Content = timeline.NoTime, store.Ref{}
		v.addTask(task{}, &node)
	case node.Gap == timeline.Held && !node.Racy:
	case node.Gap == timeline.Erased, node.Gap == timeline.Output && !v.job.area.Exact:
	default:
		v.addTask(task{earlier: node.Content}, &node)
	}
	v.add(was, node)
}

// addTask is for the Node that is added next.
func (v *visitor) addTask(t task, node *timeline.Node) {
	if node.Size == 0 {
		node.Gap, node.Content, node.Racy = timeline.Held, store.Ref{}, false // a write would change its size
	} else {
		t.place = int32(len(v.listing))
		v.tasks = append(v.tasks, t)
	}
}

// addDatabases has a database read again when only its log has changed, since the two are one thing.
func (v *visit) addDatabases() {
	for i := range len(v.tasks) {
		name := v.listing[v.tasks[i].place].Name
		place, isThere := timeline.Search(v.listing, steady.DatabaseOf(name))
		if !isThere || v.listing[place].Name == name || v.listing[place].Kind != disk.File {
			continue
		}
		v.tasks[i].isCompanion = true
		if !v.hasTask(place) && v.listing[place].Gap == timeline.Held {
			v.tasks = append(v.tasks, task{place: int32(place), earlier: v.listing[place].Content})
		}
	}
}

func (v *visit) hasTask(place int) bool {
	for i := range v.tasks {
		if int(v.tasks[i].place) == place {
			return true
		}
	}
	return false
}
