package capture

import (
	"slices"
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/places"
	"rmguard/hook/timeline"
)

// gapOf says why a name in the folder in hand is left out, if it is.
func (v *visitor) gapOf(name string, isFolder bool) timeline.Gap {
	j := v.job
	isAskedFor := j.isPlace && (name == "" || v.Timeline.IsOutside())
	switch {
	case isFolder && v.Own != "" && strings.HasSuffix(v.Own, name) && v.Own == timeline.Join(j.path, name):
		return timeline.Elsewhere
	case j.zone != ordinary || j.area.Exact || isAskedFor:
		return timeline.Held
	case isTransient(name) && !isFolder:
		return timeline.Regenerable
	case places.WorthOfName(name, isFolder) == places.Regenerable && !v.isTracked(name):
		return timeline.Regenerable
	case j.build != nil && isObjectName(name, isFolder):
		return timeline.Output
	case j.area.LeavesOut != nil:
		return j.area.LeavesOut(j.path, name, isFolder)
	}
	return timeline.Held
}

func (v *visitor) isTracked(name string) bool { return v.Tracked[timeline.Join(v.job.path, name)] }

// gapOfFolder says why the folder in hand is left out for the names that it holds, if it is.
func (v *visitor) gapOfFolder(folder disk.Listing) timeline.Gap {
	j := v.job
	has := func(name string) bool {
		_, found := slices.BinarySearch(v.names, name)
		return found
	}
	var dotGit disk.Stat
	switch {
	case j.path == "" || j.zone != ordinary:
		return timeline.Held
	case has(places.CacheTag) && !v.Tracked[j.path]:
		return timeline.Regenerable
	case v.IsWorktree != nil && has(".git"):
		if _, err := folder.Look(".git", &dotGit); err == nil && dotGit.Kind == disk.File && v.IsWorktree(j.path) {
			return timeline.Elsewhere
		}
	case j.area.LeavesOutFolder != nil:
		return j.area.LeavesOutFolder(v.names)
	}
	return timeline.Held
}

func (v *visitor) childJob(name string, was *timeline.Node) *job {
	j := v.job
	child := &job{path: timeline.Join(j.path, name), was: *was, area: j.area, build: j.build, seenAbove: j.seenAbove}
	child.zone = j.zone.below(j.path, name)
	if j.was.Seen != 0 {
		child.seenAbove = j.was.Seen
	}
	if j.area.Below != nil && !j.isPlace {
		child.area = j.area.Below
	}
	mayBeBuild := j.area.HasBuilds && j.zone == ordinary && j.build == nil
	if mayBeBuild && places.WorthOfName(name, true) == places.ProbablyRegenerable && !v.Tracked[child.path] {
		child.area, child.build = v.builds, &buildFolder{path: child.path, isHeavy: was.Heavy}
	}
	return child
}
