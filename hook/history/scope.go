package history

import (
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

// Project is the timelines that a person in some folder means.
type Project struct {
	*record.Recorder
	// Own is the innermost project around the folder, or nil.
	Own *timeline.Timeline
	// Below are the projects that lie in the folder, nested worktrees apart.
	Below []*timeline.Timeline
	// Top is the project's folder, or the repository or folder that has no timeline yet.
	Top string
}

// ProjectHere finds the project around the recorder's folder.
func ProjectHere(r *record.Recorder) *Project {
	p := &Project{Recorder: r, Top: r.Root}
	isRepository := disk.KindAt(r.Root+"/.git") != disk.Absent
	for _, line := range r.Around(r.Cwd, "") {
		// A workspace such as the home folder does not stand for the repositories in it.
		isAbove := isRepository && !r.Within(line.Root, r.Root)
		isOuter := isAbove && (!r.HoldsFiles(line.Root) || r.WorktreeAround(r.Cwd, line.Root) != "")
		if !isOuter && (r.HoldsFiles(line.Root) || line.Root == r.Cwd) {
			p.Own, p.Top = line, line.Root
			break
		}
	}
	isOwnWalked := p.Own != nil && r.HoldsFiles(p.Own.Root)
	for _, project := range r.Projects() {
		isBelow := r.Within(project.Root, r.Cwd) && project.Root != p.Top && !project.Displaced
		if isBelow && (!isOwnWalked || disk.KindAt(project.Root) == disk.Absent) {
			p.Below = append(p.Below, r.Of(project))
		}
	}
	return p
}

// Lines returns the project's own timeline and those below.
func (p *Project) Lines() []*timeline.Timeline {
	if p.Own == nil {
		return slices.Clone(p.Below)
	}
	return append([]*timeline.Timeline{p.Own}, p.Below...)
}

// Look makes a point of whatever has changed since the last, in the project and outside it.
func (p *Project) Look() error {
	lines := slices.DeleteFunc(p.Lines(), func(line *timeline.Timeline) bool {
		last := line.Last()
		isAtRest := last.Ends && last.Kind != event.Call
		return line != p.Own && isAtRest && disk.KindAt(line.Root) != disk.Absent
	})
	if len(lines) == 0 && p.Outside().Size() == 0 || !p.Settings.Undo {
		return nil
	}
	moment := record.Moment{Lines: lines, Arrived: time.Now(), Limit: lookLimit(p.Recorder), IsOptional: true}
	moment.ID, moment.Kind = event.NewID(), event.Between
	_, err := p.Mark(moment)
	return err
}

// lookLimit is how long a command waits for its look at the disk.
func lookLimit(r *record.Recorder) time.Duration {
	return 5 * time.Duration(r.Settings.Limits.CheckpointMS) * time.Millisecond
}

// View reads the project's entries, with their parts in other timelines.
func (p *Project) View() *View {
	v := Load(p.Recorder, append(p.Lines(), p.Outside()), "", 0)
	v.Widen(p.Has)
	return v
}

// Has reports whether an entry was made in the project, or names something in it.
func (p *Project) Has(e *Entry) bool {
	if slices.ContainsFunc(p.Lines(), e.IsIn) {
		return true
	}
	if e.moment != nil {
		return false
	}
	// In a project's place there may once have been another, whose entries have its folder as theirs.
	isElsewhere := slices.ContainsFunc(e.spans, func(s *span) bool { return !s.line.IsOutside() && p.HoldsFiles(s.line.Root) }) ||
		len(e.Begin().Others) > 0 && e.Kind != event.Call && !e.Kind.GoesBack()
	wentBackHere := e.Kind.GoesBack() && e.Cwd == p.Cwd && p.Own == nil
	ranOnlyHere := !isElsewhere && len(e.Begin().Others) == 0 && p.Within(e.Cwd, p.Top)
	if wentBackHere || ranOnlyHere {
		return true
	}
	return slices.ContainsFunc(e.spans, func(s *span) bool {
		return s.line.IsOutside() && slices.ContainsFunc(s.first().Claims, func(claim string) bool { return p.Within(s.line.Abs(claim), p.Top) })
	})
}

// Spellings returns the paths under which something that a person has named may be known, the likeliest first. Its parent
// may have become a link since, and an edit through a link saves the link's target.
func Spellings(m paths.Machine, typed string) []string {
	spellings := []string{paths.Resolve(m, typed, typed, false).Path, typed, paths.Resolve(m, typed, typed, true).Path}
	return slices.Compact(spellings)
}

// LinesOf returns the timelines that know something of a path, having looked at it.
func LinesOf(r *record.Recorder, file string, looks bool) (lines []*timeline.Timeline, err error) {
	lines = r.Around(file, "")
	for _, project := range r.Projects() {
		if r.Within(project.Root, file) && project.Root != file && !project.Displaced {
			lines = append(lines, r.Of(project))
		}
	}
	// The outside has every project's events, so it is read only for a path that it knows or that no project holds.
	isHeld := slices.ContainsFunc(lines, func(line *timeline.Timeline) bool { return r.Within(file, line.Root) && r.HoldsFiles(line.Root) })
	outside := r.Outside()
	relative, _ := outside.Rel(file)
	known := outside.Find(outside.Last().Root, relative)
	isKnown := known.IsKnown() && known.Gap != timeline.Elsewhere && known.Gap != timeline.Uncovered
	if isKnown || !isHeld {
		lines = append(lines, outside)
	}
	for _, line := range lines {
		if looks && err == nil && r.Settings.Undo {
			err = lookAt(r, line, file)
		}
	}
	return lines, err
}

func lookAt(r *record.Recorder, line *timeline.Timeline, file string) error {
	relative, isInside := line.Rel(file)
	isRelated, hasFiles := isInside || r.Within(line.Root, file), line.IsOutside() || r.HoldsFiles(line.Root)
	if !isRelated || !hasFiles {
		return nil
	}
	if !isInside {
		relative = ""
	}
	now, deadline := time.Now(), time.Now().Add(lookLimit(r))
	known := line.Find(line.Last().Root, relative)
	isWatched := !line.IsOutside() && r.Settings.Checkpoints
	switch {
	case isWatched && relative == "":
		return r.LookAtProject(line, deadline)
	case !isWatched && !known.IsKnown():
		return nil
	}
	point := &timeline.Point{Event: event.Event{ID: event.NewID(), Kind: event.Between}}
	part := r.At(line, point, []string{relative}, deadline)
	if !isWatched {
		part = r.Again(line, point, relative)
	}
	part.IsOptional = true
	return r.Take(part, now, deadline)
}
