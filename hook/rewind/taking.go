package rewind

import (
	"cmp"
	"fmt"
	"slices"

	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// taking is the work on one entry.
type taking struct {
	*Plan
	request Request
	// resumes says that an earlier run was cut short, and may have left paths between their two states.
	resumes bool
	// mayMerge is false when the entry has been taken back before, since a merge is not sure to come out the same twice.
	mayMerge bool
	// isLost holds the files outside the project that the entry destroyed, and the folders above them.
	isLost map[string]bool
}

func takeBack(e *history.Entry, request Request, kind event.Kind) (*Plan, error) {
	view := e.View()
	if problem := e.Begin().Problem; problem != "" {
		return nil, fmt.Errorf("%s: %s", e.ID, problem)
	}
	projects := e.Projects()
	for _, line := range projects {
		if err := isStillThere(view.Recorder, line); err != nil {
			return nil, err
		}
	}
	command := "rmguard redo"
	if kind == event.Rewind {
		command = "rmguard rewind " + e.ID
	}
	t := taking{Plan: newPlan(view.Recorder, projects, request.Asker, kind, command), request: request, mayMerge: e.TakenBackBy() == nil}
	t.Entry, t.Time, t.Workspace, t.begin.Target = e, e.Time, e.Workspace, e.ID
	if place := slices.IndexFunc(projects, func(line *timeline.Timeline) bool { return line.Root == e.Workspace }); place >= 0 {
		t.home = projects[place]
	}
	t.resume()

	own, doubtful := e.Changes()
	own = append(own, t.unseenLosses(own)...)
	history.SortByPath(own)
	t.findLostOutside(own, doubtful)
	for changes := range history.ByPath(own) {
		t.takePath(changes)
	}
	t.Sort()
	t.keepMoved(own)
	t.noteUnsure(doubtful)
	t.explain(own)
	t.settle(e.Kind == event.Call || e.Kind == event.Turn)
	return t.Plan, nil
}

// resume goes on with the entry of a run that did not finish, so that one redo takes back all of it.
func (t *taking) resume() {
	for _, earlier := range slices.Backward(t.Entry.View().Events()) {
		if earlier.Kind == t.begin.Kind && earlier.Target == t.Entry.ID {
			if t.resumes = (earlier.Ended == 0 || earlier.Failed) && earlier.TakenBackBy() == nil; t.resumes {
				t.begin.ID = earlier.ID
			}
			return
		}
	}
}

// unseenLosses returns what the hook saved in places that no point has looked at since, as far as it is missing now.
func (t *taking) unseenLosses(own []history.Change) (losses []history.Change) {
	var isSeen map[string]bool
	for _, call := range append([]*history.Entry{t.Entry}, t.Entry.Calls...) {
		for _, c := range call.UnseenLosses() {
			if isSeen == nil {
				isSeen = make(map[string]bool, len(own))
				for _, seen := range own {
					isSeen[seen.Path] = true
				}
			}
			if !isSeen[c.Path] && disk.KindAt(c.Path) == disk.Absent {
				isSeen[c.Path] = true
				c.After = timeline.Nothing
				losses = append(losses, c)
			}
		}
	}
	return losses
}

// runsOf joins the changes of a path that follow each other with nobody else's between.
func runsOf(changes []history.Change) []timeline.Change {
	runs := []timeline.Change{changes[0].Change}
	for _, c := range changes[1:] {
		last := &runs[len(runs)-1]
		_, _, isInGit := record.SplitAtGit(c.Path)
		if last.After.Same(c.Before) || isInGit {
			last.After = c.After
		} else {
			runs = append(runs, c.Change)
		}
	}
	return runs
}

// takePath takes each of the entry's own runs of changes out of a path, the last first.
func (t *taking) takePath(changes []history.Change) {
	file, runs := changes[0].Path, runsOf(changes)
	first, last := runs[0].Before, runs[len(runs)-1].After
	now := t.Now(file, last)
	if t.Is(file, now, first) {
		if last.Kind == disk.Absent && first.Kind != disk.Absent {
			t.NoteGone(file)
		}
		return
	}
	if t.isSpared(changes) {
		if !slices.ContainsFunc(changes, func(c history.Change) bool { return t.Entry.View().IsChurn(&c) }) {
			t.Note(file, now, first, apply.Spare, notLost)
		}
		return
	}
	want, isMerged := now, false
	for _, run := range slices.Backward(runs) {
		holds := func(node *timeline.Node) bool {
			if want == now {
				return t.Holds(file, now, node)
			}
			return want.SameContent(node)
		}
		switch {
		case run.Before.SameContent(run.After): // only the mode
			want = withMode(want, run, want)
		case holds(run.After), want == now && t.isHalfDone(file, now, run):
			want = withMode(run.Before, run, want)
		case holds(run.Before):
		default:
			merged, why := t.merge(file, want, now, run)
			if merged == nil {
				t.Note(file, now, first, apply.Leave, why)
				return
			}
			want, isMerged = withMode(merged, run, want), true
		}
	}
	if step := t.Want(file, now, want); step != nil && isMerged && step.Action == apply.Replace {
		step.Action = apply.Merge
	}
}

// withMode gives a Node the mode from before a run, unless someone has set another since.
func withMode(node *timeline.Node, run timeline.Change, current *timeline.Node) *timeline.Node {
	mode := run.Before.Mode
	if current.Kind == run.After.Kind && current.Mode != run.After.Mode && run.After.Mode != 0 && current.Kind == node.Kind {
		mode = current.Mode
	}
	if node.Mode == mode || node.Kind != run.Before.Kind {
		return node
	}
	changed := *node
	changed.Mode = mode
	return &changed
}

// isHalfDone also lets git's index count as unchanged, since git status rewrites it.
func (t *taking) isHalfDone(file string, now *timeline.Node, run timeline.Change) bool {
	_, inside, _ := record.SplitAtGit(file)
	isIndex := inside == "index" && now.Kind == disk.File && run.After.Kind == disk.File
	return t.resumes && now.Kind == disk.Absent || isIndex
}

// findLostOutside finds what unreadable calls have deleted or wholly replaced outside the projects. Other programs write
// there all day, so that is all that a rewind puts back there.
func (t *taking) findLostOutside(own, doubtful []history.Change) {
	t.isLost = map[string]bool{}
	view := t.Entry.View()
	note := func(before, after *timeline.Node, c *history.Change) {
		isGone := before.Kind != disk.Absent && after.Kind != before.Kind
		if c.Line.IsOutside() && (isGone || history.IsLost(t.Recorder, before, after)) && !view.IsChurn(c) {
			t.isLost[c.Path] = true
		}
	}
	for changes := range history.ByPath(own) {
		note(changes[0].Before, changes[len(changes)-1].After, &changes[len(changes)-1])
	}
	for i := range doubtful {
		if c := &doubtful[i]; c.After.Kind == disk.Absent {
			note(c.Before, c.After, c)
		}
	}
}

func (t *taking) isSpared(changes []history.Change) bool {
	c := &changes[0]
	if !c.Line.IsOutside() || t.request.Everywhere || t.isLost[c.Path] {
		return false
	}
	return slices.ContainsFunc(changes, func(c history.Change) bool { return !c.IsStated() }) && !t.isOfLostDatabase(c.Path)
}

// noteUnsure names what may be the entry's. Outside the project, what went during an agent's calls comes back whoever took it.
func (t *taking) noteUnsure(doubtful []history.Change) {
	sorted := len(t.Steps)
	for _, c := range history.Net(doubtful) {
		now := t.Now(c.Path, c.After)
		_, hasStep := slices.BinarySearchFunc(t.Steps[:sorted], c.Path, func(s apply.Step, file string) int { return cmp.Compare(s.Path, file) })
		switch {
		case hasStep || t.Is(c.Path, now, c.Before):
		case !c.Line.IsOutside():
			t.Note(c.Path, now, c.Before, apply.Leave, unsure)
		case t.isLost[c.Path] && now.Kind == disk.Absent:
			t.Want(c.Path, now, c.Before)
		}
	}
}
