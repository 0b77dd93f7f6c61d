package turns

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
)

// Action is what taking something back does with a path.
type Action string

// The actions.
const (
	Restore Action = "restore" // it is gone, and comes back
	Replace Action = "replace"
	Remove  Action = "remove"
	Leave   Action = "leave"
)

// Step is one path of a Plan. A .git folder is one step, whatever happens inside it.
type Step struct {
	Action Action
	// Path is relative to the workspace if it lies there. A folder's ends in a separator.
	Path string
	// Why says why it is left alone.
	Why string
	// Restorable says of what is left alone that the store has its earlier version.
	Restorable bool
}

// Plan is what a rewind or a redo would do. Making one changes none of the person's files.
type Plan struct {
	// ID, Time, Agent and What describe what is taken back: What is a prompt's first line, or a command.
	ID          string
	Time        time.Time
	Agent, What string
	Workspace   string
	Steps       []Step
	// Notes are sentences for the person, and Commands would move git's refs back.
	Notes, Commands []string
	// Files and Bytes are how much there is to write.
	Files int
	Bytes int64

	host    *host
	request Request
	meta    store.Meta
	// changes is sorted by path. sources holds the entries that they come from.
	changes []checkpoint.Change
	sources []store.Entry
	// underway holds the paths that a run which was cut short may have left between their two states.
	underway map[string]bool
	// began is when the turn began, if that is known.
	began  time.Time
	finish func() error
	listed []verdict
}

// resume finds what the earlier runs of the same plan had set out to change, if the last of them did not finish.
func (p *Plan) resume(entries []store.Entry) {
	p.meta.CallID, p.underway = p.ID, map[string]bool{}
	if !p.sources[0].Marked(begunMark) {
		return
	}
	for _, e := range entries {
		if e.Kind == p.meta.Kind && e.CallID == p.ID && !e.Marked(redoneMark) {
			for _, item := range e.Items {
				p.underway[item.Path] = true
			}
		}
	}
}

// list decides what to do with each change, and fills in the steps.
func (p *Plan) list(r *store.Reader) {
	p.listed = p.judge(r)
	p.Steps, p.Files, p.Bytes = nil, 0, 0
	repositories := p.repositoryActions()
	inGit := map[Step]bool{}
	for i, v := range p.listed {
		c := &p.changes[i]
		if v.action == "" || v.unlisted {
			continue
		}
		if v.acts() && isMovable(c.Before) {
			p.Files, p.Bytes = p.Files+1, p.Bytes+c.Before.Size
		}
		step := Step{Action: v.action, Path: p.host.shown(c.Path, p.Workspace), Why: v.why}
		step.Restorable = v.action == Leave && !v.noCopy && !isUnsaved(c.Before) && c.Before.Kind != checkpoint.Absent
		isFolder := c.Before.Kind == checkpoint.Folder || c.Before.Kind == checkpoint.Absent && c.After.Kind == checkpoint.Folder
		gitDir, inside, found := splitAtGit(filepath.ToSlash(c.Path))
		isPart := found && (!isWrittenByPeople(inside) || v.acts() && repositories[gitDir] != "")
		if isPart {
			step = Step{Action: v.action, Path: p.host.shown(filepath.FromSlash(gitDir), p.Workspace), Why: v.why}
			isFolder = isFolder || inside != ""
			if v.acts() {
				step.Action = repositories[gitDir]
			}
		}
		if isFolder {
			step.Path += string(filepath.Separator)
		}
		if !inGit[step] {
			p.Steps = append(p.Steps, step)
		}
		if isPart {
			inGit[step] = true
		}
	}
}

// repositoryActions sums up what is done to git's own files in each .git.
func (p *Plan) repositoryActions() map[string]Action {
	actions := map[string]Action{}
	for i, v := range p.listed {
		gitDir, inside, found := splitAtGit(filepath.ToSlash(p.changes[i].Path))
		switch {
		case !found || !v.acts() || isWrittenByPeople(inside):
		case actions[gitDir] == "":
			actions[gitDir] = v.action
		case actions[gitDir] != v.action:
			actions[gitDir] = Replace
		}
	}
	return actions
}

// Apply carries the plan out, having saved what it replaces and removes so that it can be taken back in turn. It
// judges each path again, since a person may have taken a while to agree, and brings Steps up to date. After an error
// or an interruption, the same request finishes the work.
func (p *Plan) Apply(progress func(files int, bytes int64)) error {
	r, err := p.host.store.Read()
	if err != nil {
		return err
	}
	defer r.Close()
	agreed := p.listed
	p.list(r)
	var items []store.Item
	for i, v := range p.listed {
		if v.acts() && agreed[i].acts() {
			items = append(items, itemOf(p.changes[i].Path, p.changes[i].Before))
		}
	}
	if err := p.sources[0].Mark(begunMark); err != nil {
		return err
	}
	report := r.Revert(items, p.meta, func(done store.Progress) { progress(done.Files, done.Bytes) })
	for _, path := range report.Kept {
		p.Steps = append(p.Steps, Step{Action: Leave, Path: p.host.shown(path, p.Workspace), Why: changedAgain})
	}
	for _, path := range report.Changed {
		p.Notes = append(p.Notes, p.host.shown(path, p.Workspace)+" was written to after it was saved, and holds what was written.")
	}
	if len(report.Failed) > 0 {
		return errors.Join(report.Failed...)
	}
	return errors.Join(p.finish(), p.sources[0].Unmark(begunMark))
}

// Acts reports whether the plan would change anything.
func (p *Plan) Acts() bool { return slices.ContainsFunc(p.listed, verdict.acts) }
