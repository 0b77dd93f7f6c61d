package record

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"rmguard/hook/capture"
	"rmguard/hook/disk"
	"rmguard/hook/git"
	"rmguard/hook/outside"
	"rmguard/hook/steady"
	"rmguard/hook/timeline"
)

// span is the time that a look may take. The zero span has no end.
type span struct{ start, end time.Time }

// part returns the moment at which a share of the time is over.
func (s span) part(percent time.Duration) time.Time {
	if s.end.IsZero() {
		return time.Time{}
	}
	return s.start.Add(s.end.Sub(s.start) * percent / 100)
}

// bound stops the walk early so that something is saved, and the saving so that there is time to write the trees.
func (s span) bound(request *capture.Request) {
	request.WalkEnd, request.SaveEnd = s.part(60), s.part(85)
}

// projectArea lets a project fill most of the store with what exists nowhere else, and half of it with the rest.
func (r *Recorder) projectArea(line *timeline.Timeline) *capture.Area {
	capacity := r.Store.Capacity()
	area := &capture.Area{MaxFile: capacity / 4, MaxBytes: capacity * 7 / 8, HasBuilds: true, Tells: true}
	if len(r.Settings.Skip) > 0 {
		home := r.Home()
		area.LeavesOut = func(folder, name string, _ bool) timeline.Gap {
			if home.IsSkipped(line.Abs(timeline.Join(folder, name))) {
				return timeline.Uncovered
			}
			return timeline.Held
		}
	}
	return area
}

func (r *Recorder) projectRequest(line *timeline.Timeline, h *hints, paths []string) capture.Request {
	request := capture.Request{Tracked: map[string]bool{}, Committed: r.committedIn(line)}
	request.Own, _ = line.Rel(r.Places.Guard())
	request.IsWorktree = func(path string) bool {
		folders, isSound := git.FoldersOf(r.Machine, line.Abs(path))
		return isSound && folders.IsLinked()
	}
	for _, path := range h.tracked {
		request.Tracked[path] = true
	}
	area := r.projectArea(line)
	for _, path := range paths {
		request.Places = append(request.Places, capture.Place{Path: path, Area: area})
	}
	return request
}

// withCompanions adds the other files that each path would have if it were a database's.
func withCompanions(line *timeline.Timeline, paths []string) []string {
	const most = 64
	if len(paths) > most {
		return paths
	}
	all, last := slices.Clone(paths), line.Last().Root
	for _, path := range paths {
		for _, other := range steady.FilesOf(steady.DatabaseOf(path)) {
			if other == path || path == "" {
				continue
			}
			if line.Find(last, other).Kind == disk.File || disk.KindAt(line.Abs(other)) == disk.File {
				all = append(all, other)
			}
		}
	}
	return all
}

// lookAt is the request for some paths of a tree alone.
func (r *Recorder) lookAt(line *timeline.Timeline, paths []string, deadline time.Time) (request capture.Request) {
	paths = withCompanions(line, paths)
	if line.IsOutside() {
		survey := r.Home().Survey(line, nil, false)
		for _, path := range paths {
			survey.Add(line.Abs(path), outside.Named)
		}
		request.Places = survey.Places
		request.Own, _ = line.Rel(r.Places.Guard())
	} else {
		request = r.projectRequest(line, r.hintsOf(line), paths)
	}
	span{time.Now(), deadline}.bound(&request)
	return request
}

// At is the part that looks at some paths of a tree alone.
func (r *Recorder) At(line *timeline.Timeline, point *timeline.Point, paths []string, deadline time.Time) *Part {
	part := &Part{Line: line, Point: point}
	if len(paths) > 0 {
		part.Look = func(*timeline.Point) capture.Request { return r.lookAt(line, paths, deadline) }
	}
	return part
}

// Exactly is the part that saves some names whatever they are called, and however long that takes.
func (r *Recorder) Exactly(line *timeline.Timeline, point *timeline.Point, paths []string) *Part {
	area := &capture.Area{MaxFile: r.Store.Capacity(), MaxBytes: math.MaxInt64, Exact: true}
	return &Part{Line: line, Point: point, Look: func(*timeline.Point) (request capture.Request) {
		for _, path := range paths {
			request.Places = append(request.Places, capture.Place{Path: path, Area: area})
		}
		return request
	}}
}

// Again is the part that looks at the names which a tree already holds at or below a path, and at no others.
func (r *Recorder) Again(line *timeline.Timeline, point *timeline.Point, path string) *Part {
	var paths []string
	known := line.Find(line.Last().Root, path)
	line.Walk(path, &known, func(path string, node *timeline.Node) bool {
		isFolder := disk.KindAt(line.Abs(path)) == disk.Folder
		isLostFolder := node.Kind == disk.Folder && node.Content.Size > 0 && !isFolder
		if node.Gap == timeline.Held || isLostFolder {
			paths = append(paths, path)
		}
		return isFolder
	})
	return r.Exactly(line, point, withCompanions(line, paths))
}

// likelyPoints is how far back a walk looks for where change is likeliest.
const likelyPoints = 20

// whole is the part that looks at all of a project.
func (r *Recorder) whole(line *timeline.Timeline, point *timeline.Point, h *hints, allow func() span, catchesUp bool, named []string) *Part {
	return &Part{Line: line, Point: point, IsWhole: true, Look: func(last *timeline.Point) capture.Request {
		within := allow()
		if hasMoved := r.readGit(line.Root, h, within.part(30)); hasMoved || catchesUp {
			point.Head = h.head
		}
		request := r.projectRequest(line, h, []string{""})
		request.CatchesUp = catchesUp
		if last.LeftOut.Folders > 0 || last.Walked == 0 {
			request.Likely = r.likelyIn(line, named)
		}
		within.bound(&request)
		return request
	}}
}

// likelyIn returns where the agent stands, what its call names, and what has changed lately.
func (r *Recorder) likelyIn(line *timeline.Timeline, named []string) (likely []string) {
	for _, absolute := range append([]string{r.Cwd}, named...) {
		if path, isInside := line.Rel(absolute); isInside {
			likely = append(likely, path)
		}
	}
	count := 0
	for earlier := range line.Backward() {
		likely = append(likely, earlier.Claims...)
		for _, c := range earlier.FewChanges() {
			likely = append(likely, c.Path)
		}
		if count++; count == likelyPoints {
			break
		}
	}
	return likely
}

const (
	maxLeads = 64
	// thoroughEvery is how often a prompt looks at all that is kept outside, and at the checkouts beside the project.
	thoroughEvery = 30 * time.Minute
	maxSiblings   = 8
	siblingsTime  = 250 * time.Millisecond
)

// leadsOf returns the places outside a project that its links and its .env files name.
func (r *Recorder) leadsOf(line *timeline.Timeline, found *capture.Result) (leads []string) {
	add := func(from, typed string) {
		if rest, isInHome := strings.CutPrefix(typed, "~"); isInHome {
			typed = r.Places.Home() + rest
		}
		place := r.resolve(from, typed)
		isApart := !r.Within(place, line.Root) && !r.Within(line.Root, place)
		if isApart && len(leads) < maxLeads && !slices.Contains(leads, place) && r.Home().MayKeep(place, false) {
			leads = append(leads, place)
		}
	}
	slices.Sort(found.Settings)
	slices.Sort(found.Links)
	for _, path := range found.Settings[:min(len(found.Settings), maxLeads)] {
		file := line.Abs(path)
		for _, typed := range outside.PathsIn(sampleFile(file)) {
			add(r.Machine.OS().Parent(file), typed)
		}
	}
	for _, path := range found.Links[:min(len(found.Links), 4*maxLeads)] {
		add(line.Root, line.Abs(path))
	}
	return leads
}

// siblingsOf returns the uncommitted work in the checkouts beside a project that were used last.
func (r *Recorder) siblingsOf(root string, deadline time.Time) (work []string) {
	system := r.Machine.OS()
	type sibling struct {
		top  string
		used int64
	}
	var siblings []sibling
	entries, _ := r.Machine.List(system.Parent(root), 500)
	for _, entry := range entries {
		top := system.Join(system.Parent(root), entry.Name)
		if top == root || strings.HasPrefix(entry.Name, ".") || r.Places.IsStandard(top) {
			continue
		}
		if index, _ := disk.Look(top + "/.git/index"); index.Kind == disk.File && r.Home().MayKeep(top, true) {
			siblings = append(siblings, sibling{top, index.Modified})
		}
	}
	slices.SortFunc(siblings, func(a, b sibling) int { return cmp.Compare(b.used, a.used) })
	for _, s := range siblings[:min(len(siblings), maxSiblings)] {
		work = append(work, r.workIn(s.top, deadline)...)
	}
	return work[:min(len(work), 4*maxLeads)]
}

// workIn returns some of what a checkout has not committed.
func (r *Recorder) workIn(top string, deadline time.Time) (work []string) {
	names, _ := r.uncommitted(top, false, deadline)
	for _, name := range names[:min(len(names), maxLeads)] {
		work = append(work, top+"/"+name)
	}
	for _, ignored := range [...]string{top + "/.env", top + "/.env.local"} {
		if disk.KindAt(ignored) == disk.File {
			work = append(work, ignored)
		}
	}
	return work
}
