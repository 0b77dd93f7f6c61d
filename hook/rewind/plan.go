// Package rewind chooses the state to go back to, for restore, rewind, redo and undo. Package apply does the rest.
// Its paths are canonical.
package rewind

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"rmguard/hook/agent"
	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/plan"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// ErrNothing means that there is nothing to take back.
var ErrNothing = errors.New("nothing to take back")

// Asker is who asks to go back.
type Asker struct {
	// Agent and Session are set when an agent runs the command, or a person types it as a prompt.
	Agent, Session string
	// IsPerson says that a person is at a terminal.
	IsPerson bool
	// Overrides is asked, with a reason for each path, whether to write what the hook would refuse to an agent. It may be nil.
	Overrides func(reasons []string) bool
}

// AskerOf tells an agent from a person by the environment. Some agents run their commands on a terminal.
func AskerOf(s *record.Setting, hasTerminal bool) Asker {
	name, session, isAgent := agent.Caller(s.Machine)
	return Asker{Agent: string(name), Session: session, IsPerson: hasTerminal && !isAgent}
}

// Plan is a way back, with what a person should know of it.
type Plan struct {
	*apply.Plan
	// Entry is what is taken back, or what the state is from. It is nil for a time.
	Entry *history.Entry
	// Time is that of the state.
	Time int64
	// Workspace is the project that it is about, or "".
	Workspace string
	// Notes are sentences for the person, and Commands would move git's refs back.
	Notes, Commands []string
	// Doubts say why the state may not be exactly what was there.
	Doubts []string
	// Added are the paths that have come since and stay, and Versions the other contents of a file.
	Added    []string
	Versions []history.Version

	// named are the paths that were asked for, and not only lie in a folder that was.
	named []string
	asker Asker
	begin timeline.Point
	home  *timeline.Timeline
	// allProjects reads their list once.
	allProjects func() []timeline.Project
}

func newPlan(r *record.Recorder, projects []*timeline.Timeline, asker Asker, kind event.Kind, command string) *Plan {
	p := &Plan{Plan: apply.New(r, projects), asker: asker, allProjects: sync.OnceValue(r.Projects)}
	p.begin = p.Begin(kind, command)
	p.begin.Agent, p.begin.Session = asker.Agent, asker.Session
	return p
}

// ID is the id of the entry that running the plan makes.
func (p *Plan) ID() string { return p.begin.ID }

// Run carries the plan out.
func (p *Plan) Run(progress func(apply.Progress)) (apply.Report, error) {
	return p.Plan.Run(p.begin, p.home, progress)
}

// IsExact reports whether every path holds, or will hold, what it should.
func (p *Plan) IsExact() bool { return p.Count(apply.Leave) == 0 && len(p.Doubts) == 0 }

const onlyAPerson = "only a person may change it, who answers at a terminal"

// settle first leaves alone what the hook would refuse to an agent, such as settings that may lack the hook.
// mayReturn lets through the files that an agent's own call has deleted, which puts back what the person had.
func (p *Plan) settle(mayReturn bool) {
	p.Sort()
	guard := plan.WriteGuard(p.Machine, p.Cwd)
	var guarded []*apply.Step
	var reasons []string
	for i := range p.Steps {
		s := &p.Steps[i]
		isOnlyMode := s.Want.Kind == disk.Folder && s.Now.Kind == disk.Folder
		returns := mayReturn && s.Action == apply.Restore
		if !s.Action.Acts() || isOnlyMode || returns || !p.mayBeGuarded(s.Path) {
			continue
		}
		if refusal := guard(s.Path); refusal != nil {
			guarded, reasons = append(guarded, s), append(reasons, fmt.Sprintf("[%s] it %s", refusal.Rule, refusal.Why))
		}
	}
	if len(guarded) > 0 && (p.asker.Overrides == nil || !p.asker.Overrides(reasons)) {
		for i, s := range guarded {
			ruleID, _, _ := strings.Cut(reasons[i], " ")
			s.Action, s.Why = apply.Leave, ruleID+" "+onlyAPerson
		}
	}
	p.Settle()
}

// mayBeGuarded spares a project's ordinary files the rules, which look at every folder above a path.
func (p *Plan) mayBeGuarded(file string) bool {
	if len(p.Settings.ReadOnly) > 0 || p.IsOutside(file) || !p.Within(file, p.Root) {
		return true
	}
	inside := file[min(len(p.Root), len(file)):]
	_, _, isInGit := record.SplitAtGit(inside)
	isHiddenOrAtTop := strings.Contains(inside, "/.") || strings.Count(inside, "/") <= 1
	return !isInGit && isHiddenOrAtTop || p.Places.InGuard(file)
}

// isStillThere makes sure that no stranger has taken a project's place, and reads where the project lies now.
func isStillThere(r *record.Recorder, line *timeline.Timeline) error {
	at := event.WorkspaceAt(line.Root)
	now, _ := r.ProjectAt(record.Arrival{Workspace: at})
	isGone := at.Folder == (disk.Identity{}) && !line.Displaced
	if isGone || now != nil && now.ID == line.ID {
		return nil
	}
	return fmt.Errorf("another project is at %s now; run this in the project's own folder, or get its files with `rmguard restore ID --to FOLDER`",
		r.Machine.OS().Native(line.Root))
}
