package rewind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// Reasons to leave a path alone.
const (
	conflict  = "it has changed since, in the same lines"
	unsure    = "it may be someone else's change"
	notLost   = "it lies outside the project, and was not lost"
	movedHere = "it was moved here, and may exist nowhere else"
)

// Request says what to take back.
type Request struct {
	Asker
	// ID is a turn's or a call's, or "" for the last turn.
	ID string
	// Everywhere takes back all of the calls' changes outside the project, and not only what they destroyed.
	Everywhere bool
}

// Entry plans to take back a turn or a call: by default the project's last turn that changed anything and has not been
// taken back, and for an agent, the last of its own conversation.
func Entry(project *history.Project, request Request) (*Plan, error) {
	if request.ID != "" {
		e, err := history.FindEntry(project.Recorder, project.Lines(), request.ID)
		if err != nil {
			return nil, fmt.Errorf("no turn has the id %q, and no call; `rmguard history` shows them", request.ID)
		}
		return takeBack(e, request, event.Rewind)
	}
	view := project.View(0)
	isCandidate := func(e *history.Entry) bool {
		isOwn := request.Session == "" || e.Session == request.Session
		isOfAgent := request.Session != "" || request.Agent == "" || e.Agent == request.Agent
		isLoneCall := e.Kind == event.Call && e.Parent == nil && !e.Begin().Imported
		return (e.Kind == event.Turn || isLoneCall) && isOwn && isOfAgent && isHere(project, e) && !e.IsPurged() && e.TakenBackBy() == nil
	}
	request.Session = cmp.Or(request.Session, askingSession(view))
	for _, e := range slices.Backward(view.Events()) {
		if !isCandidate(e) {
			continue
		}
		p, err := takeBack(e, request, event.Rewind)
		if err != nil || p.Acts() || p.Count(apply.Leave)+len(p.Commands) > 0 {
			return p, err
		}
	}
	return nil, ErrNothing
}

// isHere also counts the turn of an agent that entered the project in the middle of it.
func isHere(project *history.Project, e *history.Entry) bool {
	isIn := func(member *history.Entry) bool { return slices.ContainsFunc(project.Lines(), member.IsIn) }
	return isIn(e) || slices.ContainsFunc(e.Calls, isIn)
}

// askingSession finds the conversation of an agent that does not tell its commands: it is in the middle of this very call.
func askingSession(view *history.View) string {
	hasGoneOn := map[string]bool{}
	for _, e := range slices.Backward(view.Events()) {
		if time.Since(time.Unix(0, e.Time)) > 10*time.Minute {
			break
		}
		isOver := e.Ended != 0 || e.Parent != nil && e.Parent.Ended != 0 || hasGoneOn[e.Session]
		if e.Kind == event.Call && !isOver && strings.Contains(e.Text, "rmguard") && strings.Contains(e.Text, "rewind") {
			return e.Session
		}
		hasGoneOn[e.Session] = true
	}
	return ""
}

// Redo plans to take back the project's latest rewind or restore that has not been taken back.
func Redo(project *history.Project, request Request) (*Plan, error) {
	for _, e := range slices.Backward(project.View(0).Events()) {
		isCandidate := (e.Kind == event.Rewind || e.Kind == event.Restore) && (project.Has(e) || e.Cwd == project.Cwd)
		if !isCandidate || e.IsPurged() || e.TakenBackBy() != nil {
			continue
		}
		if own, _ := e.Changes(); len(own) > 0 {
			return takeBack(e, request, event.Redo)
		}
	}
	return nil, ErrNothing
}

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
	for changes := range byPath(own) {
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

// byPath yields the changes of each path, from a list in order of path.
func byPath(changes []history.Change) func(yield func([]history.Change) bool) {
	return func(yield func([]history.Change) bool) {
		for len(changes) > 0 {
			count := 1
			for count < len(changes) && changes[count].Path == changes[0].Path {
				count++
			}
			if !yield(changes[:count]) {
				return
			}
			changes = changes[count:]
		}
	}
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
			return want == now && t.Holds(file, now, node) || want != now && want.SameContent(node)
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
	return t.resumes && now.Kind == disk.Absent || inside == "index" && now.Kind == disk.File && run.After.Kind == disk.File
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
	for changes := range byPath(own) {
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
