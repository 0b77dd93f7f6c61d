package rewind

import (
	"errors"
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

// maxDoubts bounds the paths that are named as uncertain.
const maxDoubts = 20

// Whole plans to take the whole project back to a moment, whoever has changed it since.
func Whole(project *history.Project, at history.At, asker Asker) (*Plan, error) {
	line := project.Own
	if line == nil && len(project.Below) == 1 {
		line = project.Below[0]
	}
	if line == nil || !project.HoldsFiles(line.Root) {
		return nil, ErrNothing
	}
	view := history.Load(project.Recorder, []*timeline.Timeline{line}, "", 0)
	moment, err := view.Moment(at)
	if err != nil {
		return nil, err
	}
	p := newPlan(project.Recorder, []*timeline.Timeline{line}, asker, event.Rewind, "rmguard rewind --at "+project.Shell().Word(at.Text))
	p.Entry, p.Time, p.Workspace, p.home = moment.Entry, moment.Time, line.Root, line
	p.begin.TargetTime = moment.Time
	state := view.StateAt(moment, line.Root)
	if !state.Node.IsKnown() || state.IsLater {
		return nil, fmt.Errorf("%w: this project's first point is later than that", ErrNothing)
	}
	if state.Node.Kind != disk.Folder {
		return nil, errors.New("the project's folder was not there then")
	}
	if !p.wantState(&state, "", true) {
		p.suggestHead(line, record.LastHead(line, moment.Time+1), record.LastHead(line, time.Now().UnixNano()), "Since then HEAD has moved")
	}
	p.settle(false)
	return p, nil
}

// wantState asks for all that a state holds, in its own place or at another path. What has been added since is removed, or
// else named. It reports whether the repository at its top is put back too.
func (p *Plan) wantState(state *history.State, to string, removesAdded bool) (restoresRepository bool) {
	line := state.Line
	relative, _ := line.Rel(state.Path)
	now := line.Find(line.Last().Root, relative)
	since := func(visit func(timeline.Change)) {
		line.Diff(relative, &state.Node, &now, func(c timeline.Change) bool {
			visit(c)
			return true
		})
	}
	// A sound repository stays as it is, unless it is its own folder that is asked for.
	var broken []string
	_, _, takesAll := record.SplitAtGit(state.Path)
	if takesAll = takesAll || to != ""; !takesAll {
		var lost []timeline.LostRef
		broken, lost = p.ExamineRepositories(line, since, time.Time{})
		p.suggestRefs(line, lost)
	}
	staleSince := int64(0)
	state.Walk(func(file string, node *timeline.Node) bool {
		place := file
		if to != "" {
			place = to + file[len(state.Path):]
		}
		current := p.Now(place, node)
		inTree, _ := line.Rel(file)
		if !takesAll && !record.Counts(timeline.Change{Path: inTree, Before: node, After: current}, broken) {
			return true
		}
		if to != "" && p.withholds(file, place, node) {
			return true
		}
		p.Want(place, current, node)
		hasGap := node.Kind == disk.Folder && node.Gap != timeline.Held && !node.Gap.IsSilent()
		isPartial := hasGap && (node.Content.Size > 0 || current.Kind == disk.Folder)
		isSkipped := node.Gap == timeline.Uncovered && file != state.Path && !line.IsOutside()
		if isPartial && !isSkipped {
			p.doubt(file, "only part of it is known: "+node.Gap.Why())
		}
		if node.Seen != 0 && staleSince != node.Seen && !node.Gap.IsSilent() && !isAsItWas(current, node) {
			staleSince = node.Seen
			p.doubt(file, "this is how it was last seen before then, at "+time.Unix(0, node.Seen).Format(time.DateTime))
		}
		return true
	})
	if to == "" {
		p.handleAdded(line, since, broken, takesAll, removesAdded)
	}
	return slices.Contains(broken, timeline.Join(relative, ".git"))
}

// isAsItWas reports whether nothing has touched something from when it was seen until now, and so at any time between.
func isAsItWas(now, seen *timeline.Node) bool {
	return now.Kind == seen.Kind && (now.Kind == disk.Folder || seen.Untouched(&now.Stat))
}

func (p *Plan) handleAdded(line *timeline.Timeline, since func(func(timeline.Change)), broken []string, takesAll, removes bool) {
	var added []history.Change
	since(func(c timeline.Change) {
		if c.After.Kind == disk.Absent && c.Before.Kind != disk.Absent {
			p.NoteGone(line.Abs(c.Path))
		}
		if c.Before.Kind != disk.Absent || !takesAll && !record.Counts(c, broken) {
			return
		}
		c.Path = line.Abs(c.Path)
		// A part of one repository in another would break it, and so would a later log beside a database.
		_, _, isInGit := record.SplitAtGit(c.Path)
		isInRestored := !removes && isInGit && !strings.HasSuffix(c.Path, "/.git") && p.replacesRepository(c.Path, broken, line)
		if removes || isInRestored || p.isCompanionOfWanted(c.Path) {
			p.Want(c.Path, p.Now(c.Path, c.After), timeline.Nothing)
		} else {
			added = append(added, history.Change{Change: c})
		}
	})
	p.Added = append(p.Added, history.Tops(added)...)
}

// replacesRepository reports whether a path lies in a .git that was there before and is put back whole.
func (p *Plan) replacesRepository(file string, broken []string, line *timeline.Timeline) bool {
	gitDir, _, _ := record.SplitAtGit(file)
	relative, _ := line.Rel(gitDir)
	return slices.Contains(broken, relative) && slices.ContainsFunc(p.Steps, func(s apply.Step) bool { return p.Within(s.Path, gitDir) && s.Want.Kind != disk.Absent })
}

func (p *Plan) doubt(file, why string) {
	if len(p.Doubts) < maxDoubts {
		p.Doubts = append(p.Doubts, p.Machine.OS().Native(file)+": "+why)
	}
}
