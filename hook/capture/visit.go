package capture

import (
	"os"
	"slices"
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

// visit is a folder as it is now.
type visit struct {
	job      *job
	folder   timeline.Node
	listing  []timeline.Node
	isListed bool
	tasks    []task
	// differs says that the tree has to be stored. New times and files that were read again do not say so.
	differs, hasNewTimes bool
	readAgain            int64
}

// outcome is what one folder adds to the walk.
type outcome struct {
	job   *job
	visit *visit
	// missed says why the folder was not looked into.
	missed                             timeline.Gap
	isListed, isRepository, isWorktree bool
	folders                            []*job
	names                              int
	bytes                              int64
	links, settings                    []string
}

// visitor is one thread of a walk, with buffers that serve folder after folder.
type visitor struct {
	*walk
	before, listing []timeline.Node
	names           []string
	// buffer holds the names of before. It is given up with any outcome that may point into it.
	buffer []byte
	parent parent

	// Of the folder in hand:
	job     *job
	found   outcome
	tasks   []task
	differs bool
	held    int64
}

func (v *visitor) begin(j job) { v.beginAt(&j) }

func (v *visitor) beginAt(j *job) {
	v.job, v.found = j, outcome{job: j, folders: v.found.folders[:0]}
	v.listing, v.tasks, v.differs, v.held = v.listing[:0], v.tasks[:0], false, 0
}

// visit compares a folder with the earlier tree. A folder with more than room names is missed.
func (v *visitor) visit(j *job, room int) outcome {
	found := v.compare(j, room)
	if found.visit != nil || len(found.folders)+len(found.links)+len(found.settings) > 0 {
		v.buffer = nil
	}
	return found
}

func (v *visitor) compare(j *job, room int) outcome {
	const recordOverhead = 100
	v.beginAt(j)
	isUntouched := j.isDated && !j.was.Racy && j.was.Untouched(&j.now)
	switch {
	case catalog.HasPassed(v.WalkEnd):
		return v.miss(timeline.NoTime)
	case isUntouched && j.was.Gap != timeline.Held && j.was.Content.Size == 0 && j.was.Gap != timeline.NotSeen:
		return v.leaveOutFolder(j.was.Gap)
	case room == 0:
		return v.miss(timeline.TooMany)
	}
	var err error
	v.buffer = slices.Grow(v.buffer, int(j.was.Content.Size)+recordOverhead)
	v.before, err = v.Timeline.ListThrough(&j.was, v.before, v.buffer)
	hasSameNames := isUntouched && j.was.Gap == timeline.Held && err == nil
	if v.differs = err != nil; hasSameNames { // so each Node can take the place of its earlier self
		defer func(spare []timeline.Node) { v.listing = spare }(v.listing)
		v.listing = v.before[:0]
	}
	if hasSameNames && j.zone == objects && !v.Verifies && !slices.ContainsFunc(v.before, isUnfinished) {
		for i := range v.before {
			v.add(&v.before[i], v.before[i])
		}
	} else if instead, hasEnded := v.lookInside(hasSameNames, room); hasEnded {
		return instead
	}
	v.differs = v.differs || len(v.listing) != len(v.before)
	v.found.isListed = true
	return v.end(timeline.Node{Stat: j.now, Racy: j.now.IsRacy(v.started), Heavy: j.was.Heavy, Probable: j.build != nil}, true)
}

func isUnfinished(n timeline.Node) bool {
	return n.Kind != disk.File || n.Gap != timeline.Held || n.Seen != 0
}

// lookInside fills in the folder's listing, or ends the visit without one.
func (v *visitor) lookInside(hasSameNames bool, room int) (instead outcome, hasEnded bool) {
	folder, err := v.open(hasSameNames)
	if err != nil {
		return v.miss(timeline.Unreadable), true
	}
	defer folder.Close()
	most := room
	if v.job.area.MaxFolder > 0 {
		most = v.job.area.MaxFolder
	}
	if v.names = v.names[:0]; hasSameNames {
		for i := range v.before {
			v.names = append(v.names, v.before[i].Name)
		}
	} else if v.names, err = folder.Names(most); err != nil {
		return v.miss(timeline.Unreadable), true
	} else {
		slices.Sort(v.names)
	}
	why := v.gapOfFolder(folder)
	if why == timeline.Held && v.job.area.MaxFolder > 0 && len(v.names) > most {
		why = timeline.TooMany
	}
	if why != timeline.Held {
		return v.leaveOutFolder(why), true
	}
	if len(v.names) > room {
		return v.miss(timeline.TooMany), true
	}
	if why := v.lookAtNames(folder); why != timeline.Held {
		return v.miss(why), true
	}
	return outcome{}, false
}

func (v *visitor) lookAtNames(folder disk.Listing) timeline.Gap {
	_, holdsPlaces := v.ways[v.job.path]
	unlisted, before := v.job.was.Unlisted(), v.before
	unlisted.Seen = 0
	var now disk.Stat
	for i, name := range v.names {
		if i%1024 == 1023 && catalog.HasPassed(v.WalkEnd) {
			return timeline.NoTime
		}
		for len(before) > 0 && before[0].Name < name {
			before = before[1:]
		}
		was := &unlisted
		if len(before) > 0 && before[0].Name == name {
			was = &before[0]
		}
		if holdsPlaces && v.isPlace[timeline.Join(v.job.path, name)] { // which has been looked at by itself
			if was != &unlisted {
				v.listing = append(v.listing, *was)
			}
			continue
		}
		isDated, err := folder.Look(name, &now)
		switch {
		case disk.IsAbsent(err):
		case err != nil:
			v.keepUnseen(name, was, timeline.Unreadable)
		case v.isAsBefore(was, &now):
			v.listing, v.held, v.found.bytes = append(v.listing, *was), v.held+was.Size, v.found.bytes+was.Size
		default:
			v.take(name, was, now, isDated)
		}
	}
	return timeline.Held
}

// isAsBefore is the short way through take, for nearly all files.
func (v *visitor) isAsBefore(was *timeline.Node, now *disk.Stat) bool {
	isSettled := was.IsHeldFile() && !was.Racy && was.Seen == 0 && !v.Verifies
	return isSettled && was.Untouched(now) && v.job.area.LeavesOut == nil && was.Name[0] != '.'
}

// take adds a name that is there.
func (v *visitor) take(name string, was *timeline.Node, now disk.Stat, isDated bool) {
	v.found.isRepository = v.found.isRepository || name == ".git" && v.job.zone == ordinary
	if why := v.gapOf(name, now.Kind == disk.Folder); why != timeline.Held {
		v.leaveOut(name, was, now.Kind, why)
		return
	}
	node := timeline.Node{Name: name, Stat: now}
	switch now.Kind {
	case disk.File:
		v.takeFile(was, node)
	case disk.Folder:
		v.takeFolder(was, node, isDated)
	case disk.Link, disk.Junction:
		v.takeLink(was, node)
	case disk.InCloud:
		v.add(was, timeline.Node{Name: name, Stat: disk.Stat{Kind: disk.InCloud}, Gap: timeline.InCloud})
	default:
		v.add(was, timeline.Node{Name: name, Stat: disk.Stat{Kind: now.Kind, Mode: now.Mode, Owner: now.Owner}})
	}
}

func (v *visitor) add(was *timeline.Node, node timeline.Node) {
	isStillNothing := was.IsAbsent() && node.IsAbsent() && was.Seen == 0
	v.differs = v.differs || *was != node && !isStillNothing
	v.listing = append(v.listing, node)
	if node.IsHeldFile() {
		v.held += node.Size
	}
}

// takeFolder leaves the folder's own Node to its visit.
func (v *visitor) takeFolder(was *timeline.Node, node timeline.Node, isDated bool) {
	child := v.childJob(node.Name, was)
	child.now, child.isDated = node.Stat, isDated
	v.found.folders = append(v.found.folders, child)
	if was.Kind != disk.Folder {
		child.was = timeline.Node{Name: node.Name, Stat: disk.Stat{Kind: disk.Folder, Mode: node.Mode}, Gap: timeline.NoTime}
	}
	v.add(was, child.was)
}

func (v *visitor) takeLink(was *timeline.Node, node timeline.Node) {
	if node.Target = was.Target; !was.Untouched(&node.Stat) || was.Racy {
		target, err := os.Readlink(v.Timeline.Abs(timeline.Join(v.job.path, node.Name)))
		if err != nil {
			v.keepUnseen(node.Name, was, timeline.Unreadable)
			return
		}
		node.Target = target
		node.Racy = node.IsRacy(v.started) || was.Racy && was.Target == target
	}
	v.add(was, node)
	mayLeave := strings.Contains(node.Target, "..") || strings.ContainsAny(node.Target[:min(len(node.Target), 2)], `/\:`)
	if mayLeave && v.job.zone == ordinary && v.job.build == nil {
		v.found.links = append(v.found.links, timeline.Join(v.job.path, node.Name))
	}
}

// leaveOut notes only that a name is there. What the tree knows of it from a call that named it stays, as unseen.
func (v *visitor) leaveOut(name string, was *timeline.Node, kind disk.Kind, why timeline.Gap) {
	_, holdsPlaces := v.ways[timeline.Join(v.job.path, name)]
	holdsSomething := was.Kind == kind && was.Content.Size > 0
	switch {
	case holdsPlaces && was.Kind == kind:
		v.add(was, *was)
	case holdsSomething && (was.Seen == 0 || was.Seen >= v.Expiry) && v.Timeline.IsOutside():
		v.keepUnseen(name, was, why)
	default:
		v.add(was, timeline.Node{Name: name, Stat: disk.Stat{Kind: kind}, Gap: why})
	}
}

// unseen is what the tree says of something that could not be looked at: what it said before, marked as such.
func (v *visitor) unseen(was *timeline.Node, why timeline.Gap) timeline.Node {
	if was.Kind == disk.Absent {
		return timeline.Unknown(why)
	}
	node := *was
	if node.IsUnlistedFolder() {
		node.Gap, node.Modified, node.Changed = why, 0, 0
	} else if node.Seen == 0 {
		node.Seen = max(v.BaseTime, 1)
		if v.job.seenAbove != 0 {
			node.Seen = v.job.seenAbove
		}
	}
	return node
}

func (v *visitor) keepUnseen(name string, was *timeline.Node, why timeline.Gap) {
	node := v.unseen(was, why)
	node.Name = name
	v.add(was, node)
}

func (v *visitor) miss(why timeline.Gap) outcome {
	j := v.job
	if why == timeline.TooMany && j.area.MaxNames > 0 && j.build == nil { // so that no more folders are listed in vain
		j.area.names = max(j.area.names, j.area.MaxNames)
	}
	missed := outcome{job: j, missed: why}
	if node := v.unseen(&j.was, why); node != j.was {
		missed.visit = &visit{job: j, folder: node, differs: true}
	}
	return missed
}

// leaveOutFolder keeps the folder's times, so that it is not listed again until they move.
func (v *visitor) leaveOutFolder(why timeline.Gap) outcome {
	j := v.job
	v.beginAt(j)
	if why == timeline.TooMany && j.was.Content.Size > 0 {
		return v.miss(why)
	}
	v.found.isWorktree = why == timeline.Elsewhere
	found := v.end(timeline.Node{Stat: j.now, Gap: why, Racy: j.now.IsRacy(v.started)}, false)
	if why == timeline.TooMany {
		found.missed = why
	}
	return found
}

// end returns what has been found, with a visit if the tree may have to change.
func (v *visitor) end(folder timeline.Node, isListed bool) outcome {
	j, was := v.job, &v.job.was
	j.area.bytes.Add(v.held)
	v.found.names = len(v.listing)
	hasNewTimes := false
	if !j.isPlace {
		v.differs = v.differs || was.Gap != folder.Gap || was.Seen != 0 || was.Mode != folder.Mode
		hasNewTimes = j.isDated && (!was.Untouched(&folder.Stat) || was.Racy && !folder.Racy)
	}
	if v.differs || hasNewTimes || len(v.tasks) > 0 {
		v.found.visit = &visit{
			job: j, folder: folder, listing: slices.Clone(v.listing), isListed: isListed, tasks: slices.Clone(v.tasks),
			differs: v.differs, hasNewTimes: hasNewTimes,
		}
	}
	return v.found
}
