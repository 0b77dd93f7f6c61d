package turns

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"rmguard/hook/consent"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/rule"
	"rmguard/hook/timeline"
)

// mayHaveLost is the quick test that spares most calls the reading of a view.
func mayHaveLost(lines []*timeline.Timeline, since int64) bool {
	isLoss := func(c timeline.Change) bool {
		_, inside, isInGit := record.SplitAtGit(c.Path)
		return c.Before.Kind != disk.Absent && (!isInGit || inside == "")
	}
	for _, line := range lines {
		for point := range line.Backward() {
			if point.Time <= since {
				break
			}
			few := point.FewChanges()
			if len(point.Broken) > 0 || point.HasChanges() && len(few) == 0 || slices.ContainsFunc(few, isLoss) {
				return true
			}
		}
	}
	return false
}

// destroyedBy returns the line that tells the model what its call has destroyed without saying so, or "".
func destroyedBy(r *record.Recorder, lines []*timeline.Timeline, begun *timeline.Point) string {
	if !mayHaveLost(lines, begun.Time) {
		return ""
	}
	view := history.Load(r, lines, "", begun.Time-context)
	e := view.Entry(begun.ID)
	if e == nil {
		return ""
	}
	isStated := map[string]bool{}
	for _, item := range e.Saved() {
		isStated[item.Path] = item.Stated
	}
	own, _ := e.Changes()
	unstated := slices.DeleteFunc(history.Net(own), func(c history.Change) bool { return isStated[c.Path] && c.Before.Kind != disk.Absent })
	lost := findLosses(view, unstated, record.LastHead(lines[0], begun.Time))
	if lost.isEmpty() {
		return ""
	}
	namer := namer{r.Setting}
	program := consent.Program(r.Machine, r.Shell())
	line := "rmguard: this call " + namer.deeds(&lost, "that git cannot bring back") + "."
	if len(lost.deleted)+len(lost.replaced)+len(lost.repositories) == 0 {
		return line + " Tell the user before you go on."
	}
	return line + " If that was not meant, do not build on it or make it anew: `" + program + " rewind " + e.ID + " --yes` returns it. Tell the user either way."
}

// maxNamed bounds the files that the model is told of.
const maxNamed = 20

// changedUnderneath tells the model which files a rewind or a restore has changed since its last prompt.
func changedUnderneath(r *record.Recorder, lines []*timeline.Timeline, since time.Time) string {
	if since.IsZero() || len(lines) == 0 {
		return ""
	}
	isGoingBack := func(point *timeline.Point) bool { return point.Kind.GoesBack() && point.Time > since.UnixNano() }
	if !slices.ContainsFunc(lines, func(line *timeline.Timeline) bool {
		return slices.ContainsFunc(line.Since(since.UnixNano()), isGoingBack)
	}) {
		return ""
	}
	var changes []history.Change
	for _, e := range history.Load(r, append(lines, r.Outside()), "", since.UnixNano()).Events() {
		if e.Kind.GoesBack() && e.Time > since.UnixNano() && slices.ContainsFunc(lines, e.IsIn) {
			own, _ := e.Changes()
			changes = append(changes, own...)
		}
	}
	var named []string
	net, namer := history.Net(changes), namer{r.Setting}
	net = slices.DeleteFunc(net, func(c history.Change) bool {
		_, inside, isInGit := record.SplitAtGit(c.Path)
		return isInGit && inside != "" || !isInGit && (c.Before.Kind == disk.Folder || c.After.Kind == disk.Folder)
	})
	for _, c := range net[:min(len(net), maxNamed)] {
		what := "changed"
		if c.Before.Kind == disk.Absent {
			what = "back"
		} else if c.After.Kind == disk.Absent {
			what = "removed"
		}
		named = append(named, fmt.Sprintf("%s (%s)", rule.Printable(namer.shown(c.Path)), what))
	}
	if len(net) > maxNamed {
		named = append(named, fmt.Sprintf("and %d more", len(net)-maxNamed))
	}
	if len(named) == 0 {
		return ""
	}
	return "rmguard: since the last prompt, a " + string(event.Rewind) + " or restore has changed these files, so read them again before you rely on them: " +
		strings.Join(named, ", ") + "."
}
