package apply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/timeline"
)

const (
	// alwaysKept is the size up to which a replaced file is promised its room without counting.
	alwaysKept = 1 << 20
	// maxClaims bounds the paths that the first point names. They count only if the second never comes.
	maxClaims = 1000
	noRoom    = "the store has no room to keep it for a redo"
)

// Report is what a run did.
type Report struct {
	Files, Folders, Removed int
	// Unverified counts the files that had no checksum, and Touched names those of them that were written to after they were saved.
	Unverified int
	Touched    []string
	Failed     []error
	// Unrecorded says why the run is no entry, if it only made what was missing and so could go on without.
	Unrecorded error
}

// Run carries the plan out as an entry, and brings the steps up to date. home is the timeline that gets the entry even if
// no path lies in it, or nil. After an error or an interruption, the same request finishes the work.
func (p *Plan) Run(begin timeline.Point, home *timeline.Timeline, progress func(Progress)) (Report, error) {
	// What a person asks for may use the disk's reserve, which is there to leave them room to act.
	p.Store.UseReserve()
	if begin.Rare == nil {
		begin.Rare = new(timeline.Rare)
	}
	begin.Promised = p.promise()
	lines := p.linesInUse(home)
	err := p.saveFirst(&begin, lines)
	if err != nil && slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Displaces() }) {
		return Report{}, fmt.Errorf("nothing was changed, since what is there could not be saved first: %w", err)
	}
	p.Settle()
	w := newWriter(p, progress)
	w.writeAll()
	if err == nil {
		err = p.recordWritten(&begin, lines, w)
	}
	w.report.Unrecorded = err
	return w.report, nil
}

// promise leaves in place the large files that the store could not keep for as long as it keeps any point, and returns the
// size of the others.
func (p *Plan) promise() (promised int64) {
	var large []*Step
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Displaces() && s.Now.Kind == disk.File && s.Now.Size > alwaysKept {
			large = append(large, s)
		}
	}
	if len(large) == 0 {
		return 0
	}
	room := p.Store.Capacity() * 3 / 4
	for _, line := range p.All() {
		for point := range line.Backward() {
			if !point.Purged {
				room -= point.Promised
			}
		}
	}
	slices.SortStableFunc(large, func(a, b *Step) int { return cmp.Compare(a.Now.Size, b.Now.Size) })
	for _, s := range large {
		if cost := p.costOfKeeping(s); promised+cost <= room {
			promised += cost
		} else {
			s.leave(noRoom)
		}
	}
	p.Settle()
	return promised
}

// costOfKeeping leaves out the chunks that a file shares with the version that takes its place, as a database does.
func (p *Plan) costOfKeeping(s *Step) int64 {
	if !s.Now.IsHeldFile() || !s.Want.IsHeldFile() {
		return s.Now.Size
	}
	return s.Now.Size - p.Store.SharedBytes(s.Now.Content, s.Want.Content)
}

// linesInUse returns the places in lines of the timelines that get the entry. The outside always does, so that the entry
// is found from any folder.
func (p *Plan) linesInUse(home *timeline.Timeline) (places []int) {
	isUsed := make([]bool, len(p.lines))
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Action.Acts() {
			place, _ := p.locate(s.Path)
			isUsed[place] = true
		}
	}
	for place, line := range p.lines {
		if isUsed[place] || line.IsOutside() || home != nil && home.ID == line.ID {
			places = append(places, place)
		}
	}
	return places
}

func (p *Plan) stepsIn(place int, visit func(s *Step, relative string)) {
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Action.Acts() {
			if found, relative := p.locate(s.Path); found == place {
				visit(s, relative)
			}
		}
	}
}

// saveFirst makes the point of what is there, and leaves alone what that point does not hold.
func (p *Plan) saveFirst(begin *timeline.Point, lines []int) error {
	for n, place := range lines {
		line, point := p.lines[place], *begin
		if n > 0 {
			point.Rare = &timeline.Rare{TargetTime: begin.TargetTime}
		}
		for _, other := range lines {
			if other != place && !p.lines[other].IsOutside() {
				point.Others = append(point.Others, p.lines[other].ID)
			}
		}
		var unseen []string
		p.stepsIn(place, func(s *Step, relative string) {
			point.Claims = append(point.Claims, relative)
			if known := p.Find(p.heads[place], relative); !p.isAsKnown(s.Now, &known) {
				unseen = append(unseen, relative)
			}
		})
		point.Claims = fewer(point.Claims)
		if err := p.Take(p.Exactly(line, &point, unseen), time.Now(), time.Time{}); err != nil {
			return err
		}
		p.heads[place] = point.Root
		p.stepsIn(place, func(s *Step, relative string) {
			known := p.Find(point.Root, relative)
			switch {
			case p.isAsKnown(s.Now, &known):
			case s.Now.Kind == disk.File && known.Untouched(&s.Now.Stat) && known.IsHeldFile():
			case s.Now.Kind == disk.File && known.Untouched(&s.Now.Stat):
				s.leave(notSavable + ": " + known.Gap.Why())
			case s.Now.Kind != disk.Absent:
				s.leave(ChangedSince)
			}
		})
	}
	return nil
}

// isAsKnown reports whether a tree holds all that a look at the disk has shown.
func (p *Plan) isAsKnown(now, known *timeline.Node) bool {
	if !known.IsKnown() || known.Seen != 0 || now.Kind != disk.File {
		return known.IsKnown() && known.Seen == 0 && known.Same(now)
	}
	return now.IsHeldFile() && known.IsHeldFile() && known.Untouched(&now.Stat) && p.Store.Has(known.Content)
}

// fewer puts the folders at the top of a tree in the place of too many paths.
func fewer(paths []string) []string {
	if len(paths) <= maxClaims {
		slices.Sort(paths)
		return paths
	}
	for i, file := range paths {
		paths[i], _, _ = strings.Cut(file, "/")
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > maxClaims {
		return []string{""}
	}
	return slices.Clone(paths)
}

// recordWritten makes the point of what was written. It reads nothing again, since it knows each content.
func (p *Plan) recordWritten(begin *timeline.Point, lines []int, w *writer) (err error) {
	for _, place := range lines {
		line := p.lines[place]
		point := &timeline.Point{Event: begin.End(0), Failed: len(w.report.Failed) > 0 || p.IsAllOrFailed && p.Count(Leave) > 0}
		part := p.At(line, point, nil, time.Time{})
		part.Edits = new(timeline.Edits)
		p.stepsIn(place, func(s *Step, relative string) { p.noteWritten(part.Edits, place, relative, s) })
		err = errors.Join(err, p.Take(part, time.Now(), time.Time{}))
		if !line.IsOutside() && err == nil {
			err = p.Reclaim(line.Project)
		}
	}
	return err
}

func (p *Plan) noteWritten(edits *timeline.Edits, place int, relative string, s *Step) {
	node := *s.Want
	stat, _ := disk.Look(s.Path)
	isAsWritten := stat.Kind != disk.File || stat.Size == node.Size && stat.Modified/int64(2*time.Second) == node.Modified/int64(2*time.Second)
	node.Stat, node.Seen, node.Racy = stat, 0, stat.Kind == disk.Folder
	switch {
	case stat.Kind == disk.Absent || s.Action == Remove: // whose name in another case may be there now
		node = timeline.Node{}
	case stat.Kind == disk.Folder && s.Now.Kind == disk.Folder:
		node = p.Find(p.heads[place], relative)
		node.Mode = stat.Mode
	case stat.Kind == disk.Folder:
		node.Gap, node.Content = timeline.Held, timeline.Nothing.Content
	case stat.Kind != s.Want.Kind || !isAsWritten:
		node = timeline.Node{Stat: stat, Gap: timeline.NotSeen}
	}
	edits.Set(relative, node)
}

// Begin returns the first point of an entry.
func (p *Plan) Begin(kind event.Kind, command string) timeline.Point {
	return timeline.Point{Event: event.Event{ID: event.NewID(), Kind: kind, Text: command, Cwd: p.Cwd}, Rare: new(timeline.Rare)}
}
