package rewind

import (
	"cmp"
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
	"rmguard/hook/secrets"
	"rmguard/hook/steady"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

// ErrNothingSaved matches the error for a path of which there is no earlier state.
var ErrNothingSaved = errors.New("nothing is saved of")

// ErrDidNotExist matches the error for a path that was not there at the moment asked for.
var ErrDidNotExist = errors.New("did not exist then")

// Wish is some paths to restore.
type Wish struct {
	Asker
	// Views has a view of each path.
	Views []*history.View
	// At has no text for the state before the last turn that changed each path.
	At history.At
	// To, if set, is the folder to put them in.
	To      string
	Command string
}

// Restore plans to put back some files and folders.
func Restore(r *record.Recorder, wish Wish) (*Plan, error) {
	var projects []*timeline.Timeline
	var tops []string
	for _, view := range wish.Views {
		projects, tops = append(projects, view.Timelines()...), append(tops, view.Path)
	}
	p := newRestore(r, projects, wish)
	p.named = tops
	relocate := p.relocation(tops, wish.To)
	for _, view := range wish.Views {
		var err error
		if wish.At.Text == "" {
			err = p.wantEarlier(view, relocate)
		} else {
			err = p.wantAt(view, wish.At, relocate)
		}
		if err != nil {
			return nil, err
		}
	}
	p.settle(false)
	return p, nil
}

func newRestore(r *record.Recorder, projects []*timeline.Timeline, wish Wish) *Plan {
	around := r.Around(r.Cwd, "")
	if wish.To != "" {
		projects = slices.Concat(projects, r.Around(wish.To, ""))
	}
	p := newPlan(r, slices.Concat(projects, around), wish.Asker, event.Restore, wish.Command)
	if len(around) > 0 {
		p.home = around[0]
	}
	return p
}

// relocation returns the function that says where a path goes: into a folder, without the part that some paths have in common.
// It gives "" for a path's own place.
func (p *Plan) relocation(tops []string, to string) func(file string) string {
	if to == "" || len(tops) == 0 {
		return func(string) string { return "" }
	}
	system := p.Machine.OS()
	to = strings.TrimSuffix(paths.Resolve(p.Machine, to, to, true).Path, "/")
	common := system.Parent(tops[0])
	for _, top := range tops {
		for common != "" && (!p.Within(top, common) || top == common && !system.IsRoot(top)) {
			if system.IsRoot(common) {
				common = "" // they lie on different drives
			} else {
				common = system.Parent(common)
			}
		}
	}
	return func(file string) string {
		return to + "/" + strings.TrimLeft(strings.Replace(file[len(common):], ":/", "/", 1), "/")
	}
}

// withholds keeps a credential from going anywhere but to its own place, unless a person asks. A script's copy of a project
// has its .env and the keys of its tests, as any other copy of it would. An agent's has not.
func (p *Plan) withholds(file, place string, node *timeline.Node) bool {
	if p.asker.IsPerson || !node.IsHeldFile() || place == file {
		return false
	}
	isScripts := p.asker.Agent == "" && p.isInAnyProject(file)
	if isScripts && !slices.Contains(p.named, file) {
		return false
	}
	sample := ""
	if node.Size <= 64<<10 || secrets.OfPath(p.Home(), file) == secrets.Masked {
		sample = p.Sample(node.Content)
	}
	level := secrets.Of(p.Home(), file, sample)
	isSecret := level == secrets.Withheld || level == secrets.Masked && !isScripts && secrets.Mask(file, sample) != sample
	if isSecret {
		p.Note(place, timeline.Nothing, node, apply.Leave, secrets.OnlyAtTerminal)
	}
	return isSecret
}

func (p *Plan) isInAnyProject(file string) bool {
	if !p.IsOutside(file) {
		return true
	}
	return slices.ContainsFunc(p.allProjects(), func(project timeline.Project) bool { return p.Within(file, project.Root) && p.HoldsFiles(project.Root) })
}

// wantNode asks for one name, in its own place unless another is given.
func (p *Plan) wantNode(file, place string, node *timeline.Node) *apply.Step {
	place = cmp.Or(place, file)
	if p.withholds(file, place, node) {
		return nil
	}
	return p.Want(place, p.Now(place, node), node)
}

func (p *Plan) wantAt(view *history.View, at history.At, relocate func(string) string) error {
	moment, err := view.Moment(at)
	if err != nil {
		return err
	}
	p.Entry, p.Time = moment.Entry, moment.Time
	state := view.StateAt(moment, view.Path)
	native := p.Machine.OS().Native(view.Path)
	hasProjects := (state.Line == nil || state.Line.IsOutside()) && p.wantProjectsIn(view, moment, relocate)
	switch {
	case hasProjects && (!state.Node.IsKnown() || state.IsLater):
		p.doubt(view.Path, "only the projects in it are known")
		return nil
	case state.Node.IsAbsent():
		return fmt.Errorf("%s %w", native, ErrDidNotExist)
	case !state.Node.IsKnown() || state.Node.Gap.IsSilent() && state.Node.Content.Size == 0:
		return fmt.Errorf("%w %s from then: %s", ErrNothingSaved, native, state.Node.Gap.Why())
	case state.IsLater:
		p.doubt(view.Path, "nothing is known of it from then, so this is the first that was saved afterwards")
	}
	p.wantState(&state, relocate(view.Path), false)
	p.wantCompanions(view.Path, moment, relocate)
	return nil
}

// wantProjectsIn asks for the projects that lie in a folder outside all, and reports whether there were any at the moment.
func (p *Plan) wantProjectsIn(view *history.View, moment history.Moment, relocate func(string) string) (found bool) {
	for _, line := range view.Timelines() {
		if !p.Within(line.Root, view.Path) || !p.HoldsFiles(line.Root) {
			continue
		}
		if state := view.StateAt(moment, line.Root); state.Node.Kind == disk.Folder && !state.IsLater {
			p.wantState(&state, relocate(line.Root), false)
			found = true
		}
	}
	return found
}

// wantCompanions adds the other files of a database, as they were at the same moment.
func (p *Plan) wantCompanions(file string, moment history.Moment, relocate func(string) string) {
	database := steady.DatabaseOf(file)
	isCompanion := database != file
	if !isCompanion && !p.isWantedDatabase(cmp.Or(relocate(file), file)) && !apply.IsDatabase(file) {
		return
	}
	for _, other := range steady.FilesOf(database) {
		if other == file {
			continue
		}
		lines, _ := history.LinesOf(p.Recorder, other, false)
		view := history.Load(p.Recorder, lines, other, 0)
		if moment.Entry != nil && view.Entry(moment.Entry.ID) != nil {
			moment = history.Before(view.Entry(moment.Entry.ID))
		}
		state := view.StateAt(moment, other)
		if other == database && !strings.HasPrefix(p.Sample(state.Node.Content), steady.DatabaseHeader) {
			return
		}
		if state.IsLater || !state.Node.IsKnown() { // a database is read with its companions, so one that is not known was not there
			state.Node = timeline.Node{}
		}
		p.wantNode(other, relocate(other), &state.Node)
	}
}

func (p *Plan) isWantedDatabase(file string) bool {
	for _, s := range slices.Backward(p.Steps) {
		if s.Path == file && s.Want.IsHeldFile() {
			return p.IsStoredDatabase(s.Want.Content)
		}
	}
	return false
}

func (p *Plan) isCompanionOfWanted(file string) bool {
	database := steady.DatabaseOf(file)
	return database != file && (apply.IsDatabase(database) || p.isWantedDatabase(database))
}

// wantEarlier asks for a path as it was before the last turn that changed it.
func (p *Plan) wantEarlier(view *history.View, relocate func(string) string) error {
	earlier := view.Earlier()
	if len(earlier) == 0 {
		return fmt.Errorf("%w %s", ErrNothingSaved, p.Machine.OS().Native(view.Path))
	}
	for _, c := range earlier {
		p.wantNode(c.Path, relocate(c.Path), c.Before)
		if c.Before.Seen != 0 && c.Before.Kind == disk.File {
			p.Notes = append(p.Notes, p.Machine.OS().Native(c.Path)+" is as it was last seen, at "+time.Unix(0, c.Before.Seen).Format(time.DateTime)+".")
		}
		if c.Before.Kind == disk.File && (c.Path == view.Path || c.Before.Size%512 == 0) {
			p.wantCompanions(c.Path, history.Before(c.Owner), relocate)
		}
	}
	p.Entry = earlier[0].Owner
	p.Time = p.Entry.Time
	if only := earlier[0]; len(earlier) == 1 && only.Path == view.Path && only.Before.Kind != disk.Folder {
		p.Versions = slices.DeleteFunc(view.Versions(), func(v history.Version) bool { return v.Node.SameContent(only.Before) })
		if only.Before.Gap != timeline.Held && len(p.Versions) > 0 {
			p.Notes = append(p.Notes, "There is no copy of its last version, but there are earlier ones.")
		}
	}
	return nil
}

// RestoreEntry plans to put back all that an entry changed or deleted. What it made stays.
func RestoreEntry(e *history.Entry, wish Wish) (*Plan, error) {
	p, before, err := restoreOf(e, e.Done(), wish)
	if err != nil {
		return nil, err
	}
	p.named = history.Tops(before)
	relocate := p.relocation(p.named, wish.To)
	for _, c := range before {
		p.wantNode(c.Path, relocate(c.Path), c.Before)
	}
	p.settle(false)
	return p, nil
}

func restoreOf(e *history.Entry, changes []history.Change, wish Wish) (p *Plan, before []history.Change, err error) {
	r := e.View().Recorder
	if problem := e.Begin().Problem; problem != "" {
		return nil, nil, fmt.Errorf("%s: %s", e.ID, problem)
	}
	for _, line := range e.Projects() {
		if err := isStillThere(r, line); err != nil && wish.To == "" {
			return nil, nil, err
		}
	}
	p = newRestore(r, e.Projects(), wish)
	p.Entry, p.Time, p.Workspace = e, e.Time, e.Workspace
	for _, loss := range e.Unsaved() {
		p.Notes = append(p.Notes, "Not saved when the command ran: "+cmp.Or(r.Machine.OS().Native(loss.Path), "something")+" ("+loss.Why+")")
	}
	isNoLoss := func(c history.Change) bool { return c.Before.Kind == disk.Absent || e.View().IsChurn(&c) }
	return p, slices.DeleteFunc(changes, isNoLoss), nil
}
