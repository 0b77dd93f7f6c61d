package rewind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rmguard/hook/apply"
	"rmguard/hook/event"
	"rmguard/hook/history"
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
	view := project.View()
	isCandidate := func(e *history.Entry) bool {
		isOwn := request.Session == "" || e.Session == request.Session
		isOfAgent := request.Session != "" || request.Agent == "" || e.Agent == request.Agent
		isLoneCall := e.Kind == event.Call && e.Parent == nil && !e.Begin().Imported
		isAskers := (e.Kind == event.Turn || isLoneCall) && isOwn && isOfAgent
		return isAskers && isHere(project, e) && !e.IsPurged() && e.TakenBackBy() == nil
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
	for _, e := range slices.Backward(project.View().Events()) {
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
