package history

import (
	"math"
	"slices"

	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// Latest is the moment of the last point.
var Latest = Moment{Time: math.MaxInt64}

// Differences returns what differs at or below the view's path between two moments, in order of path. isKnown is false if
// nothing is known of the path at one of them.
func (v *View) Differences(from, to Moment) (changes []Change, isKnown bool) {
	before, after := v.StateAt(from, v.Path), v.StateAt(to, v.Path)
	if !before.Node.IsKnown() || !after.Node.IsKnown() {
		return nil, false
	}
	_, _, isAboutGit := record.SplitAtGit(v.Path)
	before.Line.Diff(v.Path, &before.Node, &after.Node, func(c timeline.Change) bool {
		if isAboutGit || record.Counts(c, nil) {
			changes = append(changes, Change{Change: c, Line: before.Line})
		}
		return true
	})
	SortByPath(changes)
	return changes, true
}

// Done is Before without what other programs wrote meanwhile, and without what the call is seen to have left alone.
func (e *Entry) Done() []Change {
	isUntouched := map[string]bool{}
	for _, item := range e.Saved() {
		isUntouched[item.Path] = item.wasSeenAfterwards()
	}
	return slices.DeleteFunc(e.view.withoutChurn(e.Before()), func(c Change) bool { return !c.After.IsKnown() && isUntouched[c.Path] })
}
