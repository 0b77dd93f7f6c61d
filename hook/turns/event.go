// Package turns checkpoints a workspace at both ends of an agent's turn, and takes a turn back.
//
// It is for the CLI. The hook learns what it needs of turns from two small files that the events leave for it.
package turns

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/consent"
	"rmguard/hook/journal"
	"rmguard/hook/store"
	"rmguard/hook/turnstate"
	"rmguard/shells/paths"
)

const (
	// overtime is how long an event may run past its checkpoint's time, and the wait for another's, before it is given up.
	overtime = 2 * time.Second
	// longestEvent is less than the timeout in the agents' hook entries.
	longestEvent = 25 * time.Second
	promptBytes  = 200
)

// Handle acts on an agent's "prompt" or "end" event, and returns what to print. Whatever goes wrong, that is a reply
// which lets the agent go on and tells the model nothing. The caller must exit soon after, since a checkpoint that is
// stuck in a system call is left behind.
func Handle(m paths.Machine, agentName, kind string, payload io.Reader, getwd func() (string, error)) string {
	arrived := time.Now()
	event, err := agent.ReadEvent(m, payload, agent.Name(agentName), agent.EventKind(kind), getwd)
	silence := event.Silence().Stdout
	defer time.Sleep(event.Agent.Record().Linger)
	if event.Kind != agent.Prompt && event.Kind != agent.End {
		return silence
	}
	e := turnEvent{Event: event, arrived: arrived, host: newHost(m, event.Workspace, event.Cwd)}
	if err != nil {
		e.logFailure(err)
		return silence
	}
	reply := make(chan string, 1)
	go func() {
		defer func() {
			if problem := recover(); problem != nil {
				e.logFailure(fmt.Errorf("rmguard failed: %v", problem))
				reply <- silence
			}
		}()
		reply <- e.answer().Stdout
	}()
	select {
	case text := <-reply:
		return text
	case <-time.After(min(2*e.timeLimit()+overtime, longestEvent)):
		e.logFailure(errors.New("the workspace or the store did not answer in time"))
		return silence
	}
}

type turnEvent struct {
	agent.Event
	*host
	arrived time.Time
}

func (e *turnEvent) answer() agent.Reply {
	switch {
	case e.guard == "" || e.Session == "":
	case e.Subagent:
		e.joinParent()
	case e.Kind == agent.End:
		if line := e.end(); line != "" {
			return e.Line(line)
		}
	case e.Continues:
	default:
		line, swallow := consent.OnPrompt(e.m, e.Event)
		if swallow && e.Agent.Record().Replies.Swallow != "" {
			return e.Swallow(line)
		}
		e.begin()
	}
	return e.Silence()
}

func (e *turnEvent) state() turnstate.Session { return turnstate.Session{Dir: e.guard, ID: e.Session} }

// begin starts a turn. The hook is told first, so that a checkpoint which fails leaves it with a turn that has no marks,
// and not with the marks of the turn before.
func (e *turnEvent) begin() {
	turn := turnstate.Turn{ID: store.NewID(), Session: e.Session, Workspace: e.root, Began: e.arrived, Spoke: e.arrived}
	last := e.state().Turn()
	if !e.Typed || e.Nested {
		turn.Spoke = last.Spoke
	}
	err := e.state().SetTurn(turn)
	if err == nil && e.settings.Undo && e.root != "" {
		err = e.inProject(e.root, func(p *project) error { return p.begin(e.newSession(turn)) })
	}
	if e.logFailure(err); last.ID == "" {
		e.tidy()
	}
}

func (e *turnEvent) newSession(turn turnstate.Turn) *session {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(e.Prompt), "\n")
	return &session{
		ID: e.Session, Turn: turn.ID, Agent: string(e.Agent), Cwd: e.m.OS().Native(e.Cwd),
		Prompt: journal.Mask(strings.TrimSpace(firstLine), promptBytes), Began: turn.Began, Open: true,
	}
}

// end closes the turn in the workspace that it began in, and returns the line for the person, if there is one.
func (e *turnEvent) end() (line string) {
	turn := e.state().Turn()
	if turn.ID == "" || turn.Session != e.Session {
		return ""
	}
	var lost losses
	if e.settings.Undo && turn.Ended.IsZero() {
		lost.readLog(e.guard, turn)
	}
	turn.Ended = e.arrived
	err := e.state().SetTurn(turn)
	if e.settings.Undo && turn.Workspace != "" {
		err = e.inProject(turn.Workspace, func(p *project) error { return p.end(e.newSession(turn), e.arrived, &lost) })
	}
	e.logFailure(err)
	return lost.line(e.host, turn)
}

// joinParent lets the calls of a subagent that has a session of its own count towards the turn that started it.
func (e *turnEvent) joinParent() {
	own := e.state().Turn()
	if e.Kind != agent.Prompt || own.Session == e.Session || e.root == "" {
		return
	}
	if parent := readLedger(e.projectFile(e.root, ledgerName)).newestOpen(string(e.Agent)); parent != nil {
		e.logFailure(e.state().SetTurn(turnstate.Session{Dir: e.guard, ID: parent.ID}.Turn()))
	}
}

func (e *turnEvent) logFailure(err error) {
	if err != nil {
		why := "no checkpoint: " + err.Error()
		journal.Append(e.guard, journal.Event{Kind: journal.NotSaved, Agent: string(e.Agent), Cwd: e.root, Reason: why})
	}
}
