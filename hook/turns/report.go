package turns

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"rmguard/hook/consent"
	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/journal"
	"rmguard/hook/record"
	"rmguard/hook/rule"
	"rmguard/hook/timeline"
	"rmguard/hook/turnstate"
)

// largeDelete is the size from which a person would expect a delete to have freed space.
const largeDelete = 100 << 20

// report is what the person should hear of a turn.
type report struct {
	*record.Setting
	losses
	turnID string
	// thinned are the files from which the person's uncommitted lines have gone, and dropped those whose last copy has.
	thinned, dropped []string
	// heldBy is the entry whose large delete has freed no space.
	heldBy string
	// leftOut says what the turn's points do not hold, if the person has not heard of it today.
	leftOut string
	failure error
	// isCovered holds the paths that the points show lost, and have a copy of.
	isCovered map[string]bool
}

// readTurn finds what a turn has lost. Of a turn that another hook has sent back to work, it takes only what is new.
func (p *report) readTurn(r *record.Recorder, lines []*timeline.Timeline, turn turnstate.Turn) {
	lines = append(lines, r.Outside())
	since := cmp.Or(turn.Ended, turn.Began).UnixNano()
	p.noteLeftOut(lines, turn)
	if !mayHaveLost(lines, since) && !hasOthers(lines[0], since) {
		return
	}
	view := history.Load(r, lines, "", turn.Began.UnixNano()-context)
	view.Widen(func(e *history.Entry) bool { return e.Turn == turn.ID })
	e := view.Entry(turn.ID)
	if e == nil {
		return
	}
	own, unsure := e.Changes()
	own = append(own, slices.DeleteFunc(unsure, func(c history.Change) bool { return c.After.Kind != disk.Absent })...)
	for _, call := range e.Calls {
		for _, c := range call.UnseenLosses() {
			if disk.KindAt(c.Path) == disk.Absent && !slices.ContainsFunc(own, func(seen history.Change) bool { return seen.Path == c.Path }) {
				c.After = timeline.Nothing
				own = append(own, c)
			}
		}
	}
	net := history.Net(slices.DeleteFunc(own, func(c history.Change) bool { return c.Time < since }))
	net = slices.DeleteFunc(net, func(c history.Change) bool { return isBack(&c) })
	p.turnID, p.losses = turn.ID, findLosses(view, net, record.LastHead(lines[0], e.Time+1))
	p.thinned = thinnedOut(view, p.edited)
	p.noteHeld(net)
}

func hasOthers(line *timeline.Timeline, since int64) bool {
	return slices.ContainsFunc(line.Since(since), func(point *timeline.Point) bool { return len(point.Others) > 0 })
}

// isBack reports whether a rewind in the same turn has already returned what a change took.
func isBack(c *history.Change) bool {
	if c.Before.Kind == disk.Absent {
		return false
	}
	now, _ := disk.Look(c.Path)
	return now.Kind == c.Before.Kind && now.Size == c.Before.Size && (now.Modified == c.Before.Modified || now.Kind == disk.Folder)
}

func (p *report) noteHeld(changes []history.Change) {
	arrivals, held := arrivalsOf(changes), map[*history.Entry]int64{}
	p.isCovered = map[string]bool{}
	for _, c := range changes {
		p.isCovered[c.Path] = c.Before.Gap == timeline.Held
		if c.Before.IsHeldFile() && c.After.Kind == disk.Absent && !arrivals.has(c.Before, c.After) {
			if held[c.Owner] += c.Before.Size; held[c.Owner] >= largeDelete {
				p.heldBy = c.Owner.ID
			}
		}
	}
}

// noteLeftOut speaks of what is still missing when the turn ends, and of a place that a call named and that was too large.
func (p *report) noteLeftOut(lines []*timeline.Timeline, turn turnstate.Turn) {
	for _, line := range lines {
		points := []*timeline.Point{line.Last()}
		if line.IsOutside() {
			points = line.Since(turn.Began.UnixNano())
		}
		for _, point := range points {
			left := point.LeftOut
			if left.Why == timeline.Held || left.Why == timeline.Unreadable || left.Why == timeline.Restless || point.Session != turn.Session || p.leftOut != "" {
				continue
			}
			left.Example = line.Abs(left.Example)
			key := left.Example
			if left.Why == timeline.NoTime { // whose example is another each time
				key = line.ID
			}
			if p.isNews(key) {
				left.Example = namer{p.Setting}.shown(left.Example)
				p.leftOut = record.DescribeLeftOut(left)
			}
		}
	}
}

// isNews is true of a subject once a day.
func (p *report) isNews(subject string) bool {
	file := p.Layout.Scratch("told")
	data, _ := turnstate.ReadFile(file)
	today := time.Now().Format(time.DateOnly)
	told := strings.Fields(string(data))
	if len(told) == 0 || told[0] != today {
		told = []string{today}
	}
	if slices.Contains(told, turnstate.FileName(subject)) {
		return false
	}
	_ = turnstate.WriteFile(file, []byte(strings.Join(append(told, turnstate.FileName(subject)), " "))) // or it is told again
	return true
}

// readLog notes what the hook has logged of a turn's calls. The log has it even when the store cannot be written.
func (p *report) readLog(turn turnstate.Turn) {
	since := cmp.Or(turn.Ended, turn.Began).Add(-2 * time.Second)
	for _, file := range journal.Files(string(p.Layout)) {
		if stat, _ := disk.Look(file); stat.Modified < since.UnixNano() {
			continue
		}
		text, _ := os.ReadFile(file)
		for line := range strings.Lines(string(text)) {
			var logged journal.Event
			if strings.Contains(line, turn.ID) && json.Unmarshal([]byte(line), &logged) == nil && logged.Turn == turn.ID && !logged.Time.Before(turn.Ended) {
				p.noteLogged(logged)
			}
		}
	}
}

func (p *report) noteLogged(logged journal.Event) {
	path := logged.Path
	if path != "" {
		path = p.Machine.OS().Clean(path)
	}
	cause, isNoPoint := strings.CutPrefix(logged.Reason, noPoint)
	switch {
	case logged.Kind == journal.StillHeld:
		p.heldBy = cmp.Or(p.heldBy, logged.Code)
	case logged.Kind == journal.Dropped:
		p.dropped = append(p.dropped, path)
	case logged.Kind == journal.NotSaved && isNoPoint:
		p.failure = cmp.Or(p.failure, fmt.Errorf("%s", cause))
	// What the hook could not save, an earlier point may have had. Where it could not tell, the points around the call did.
	case logged.Kind == journal.NotSaved && !p.isCovered[path] && !p.isWatched(path):
		p.unsaved = append(p.unsaved, path)
	}
}

// isWatched reports whether the points say all there is to say of a path.
func (p *report) isWatched(path string) bool {
	return p.failure == nil && p.Settings.Checkpoints && p.HoldsFiles(p.Root) && p.Within(path, p.Root)
}

// line words a turn's losses for the person. It is "" when there are none.
func (p *report) line() string {
	namer := namer{p.Setting}
	program := func() string { return consent.Program(p.Machine, p.Shell()) }
	var sentences []string
	unsaved := p.unsaved
	p.unsaved = nil
	if !p.isEmpty() {
		sentences = append(sentences, "this turn "+namer.deeds(&p.losses, "that git does not have")+".")
	}
	if len(p.thinned) > 0 {
		sentences = append(sentences, "this turn dropped your uncommitted lines from "+namer.some(p.thinned)+".")
	}
	hasDeeds := len(sentences) > 0
	if len(unsaved) > 0 {
		sentences = append(sentences, "this turn lost "+namer.some(unsaved)+" with no copy saved.")
	}
	if p.heldBy != "" {
		sentences = append(sentences, "what this turn deleted takes up space until it expires; `"+program()+" undo --purge "+p.heldBy+"` drops that copy.")
	}
	if len(p.dropped) > 0 {
		sentences = append(sentences, "the store is full, so its last copy of "+namer.some(p.dropped)+" was dropped.")
	}
	if p.failure != nil {
		sentences = append(sentences, notCovered(p.failure))
	} else if p.leftOut != "" {
		sentences = append(sentences, "this turn's points "+rule.Printable(p.leftOut)+".")
	}
	if len(sentences) == 0 {
		return ""
	}
	for i := 1; i < len(sentences); i++ {
		sentences[i] = strings.ToUpper(sentences[i][:1]) + sentences[i][1:]
	}
	if hasDeeds {
		sentences = append(sentences, "To look: "+program()+" diff "+p.turnID)
	} else if len(unsaved) > 0 {
		sentences = append(sentences, "To see why: "+program()+" history")
	}
	return "rmguard: " + strings.Join(sentences, " ")
}

// namer names paths as a person in the workspace would.
type namer struct{ *record.Setting }

func (n namer) shown(path string) string {
	system := n.Machine.OS()
	if n.Within(path, n.Root) && len(path) > len(n.Root) && n.Root != n.Places.Home() {
		return system.Native(strings.TrimPrefix(path[len(n.Root):], "/"))
	}
	if home := n.Places.Home(); n.Within(path, home) {
		return system.Native("~" + path[len(home):])
	}
	return system.Native(path)
}

// some names the path that a person is most likely to know, which is the one nearest the top, and counts the others.
func (n namer) some(paths []string) string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	first := slices.MinFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), strings.Compare(a, b))
	})
	name := rule.Printable(cmp.Or(n.shown(first), "files that could not be listed"))
	if len(paths) == 1 {
		return name
	}
	return fmt.Sprintf("%s and %d more", name, len(paths)-1)
}

// deeds words some losses. which says of the files that git lacks them.
func (n namer) deeds(l *losses, which string) string {
	var deeds, files []string
	if len(l.repositories) > 0 {
		deed := "broke or replaced"
		if disk.KindAt(l.repositories[0]) == disk.Absent {
			deed = "deleted"
		}
		deeds = append(deeds, deed+" the repository "+n.some(l.repositories))
	}
	if len(l.deleted) > 0 {
		files = append(files, "deleted "+n.some(l.deleted))
	}
	if len(l.replaced) > 0 {
		files = append(files, "replaced "+n.some(l.replaced))
	}
	if len(files) > 0 {
		deeds = append(deeds, strings.Join(files, " and ")+" "+which)
	}
	if len(l.unsaved) > 0 {
		deeds = append(deeds, "destroyed "+n.some(l.unsaved)+" with no copy saved")
	}
	return strings.Join(deeds, ", and ")
}
