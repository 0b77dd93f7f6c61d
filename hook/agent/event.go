package agent

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"rmguard/hook/payload"
	"rmguard/shells/paths"
)

// EventKind is a moment in a session, as a hook entry names it.
type EventKind string

// The events.
const (
	Prompt EventKind = "prompt"
	End    EventKind = "end" // of a turn
)

// Event is an agent's word that a prompt has come, or that a turn is over.
type Event struct {
	Kind           EventKind
	Agent          Name
	Session        string
	Cwd, Workspace string

	Prompt string
	// Typed says that the prompt is the user's, and not a subagent's task, a tool round or a notification.
	Typed bool
	// Continues says that the event comes in the middle of a turn, as after a round of tools.
	Continues bool
	// Subagent says that the event belongs to a subagent, and so neither starts nor ends a turn.
	Subagent bool
	// Nested says that this agent was started by another agent's command, so that even a Typed prompt is no person's.
	Nested bool
	// Interrupted says that the person has stopped the turn. Codex then waits only 3 seconds for the hook.
	Interrupted bool

	name string // as the agent calls the event
}

// Identify tells whose event a payload is, and of which kind, for an entry that has no arguments. The kind is "" for any
// other payload.
func Identify(stdin io.Reader) (Name, EventKind) {
	p := new(payload.Payload)
	p.Read(stdin, nil) // What comes before a problem may be enough.
	record := sender(p.Top(), "")
	// Agents that load Claude Code's entries use its names for the events, or their own, in any case.
	name := strings.ReplaceAll(eventName(p.Top()), "_", "")
	isAmong := func(events ...string) bool {
		return slices.ContainsFunc(events, func(event string) bool { return strings.EqualFold(strings.ReplaceAll(event, "_", ""), name) })
	}
	switch {
	case name == "":
	case isAmong(record.PromptEvent, claude.PromptEvent):
		return record.Name, Prompt
	case isAmong(record.EndEvent, record.InterruptEvent, claude.EndEvent):
		return record.Name, End
	}
	return record.Name, ""
}

// ReadEvent reads the payload of an event, whose agent and kind the hook entry names. Even with an error, the Event
// can be answered. getwd gives the folder that the process was started in.
func ReadEvent(m paths.Machine, stdin io.Reader, entry Name, kind EventKind, getwd func() (string, error)) (Event, error) {
	p := new(payload.Payload)
	problem := p.Read(stdin, nil)
	top := p.Top()
	record := sender(top, entry)
	event := Event{Kind: kind, Agent: record.Name, Session: session(top), name: eventName(top)}
	if problem != "" {
		return event, errors.New("the event's payload cannot be read: " + string(problem))
	}
	event.Cwd, event.Workspace = record.locate(m, top, getwd)
	event.Prompt, event.Typed = top.Get("prompt").Text(), true
	if record.describe != nil {
		record.describe(top, &event)
	}
	event.Typed = event.Typed && kind == Prompt && !event.Subagent
	event.Nested = record.isNested(m)
	event.Interrupted = event.name != "" && event.name == record.InterruptEvent
	return event, nil
}

func session(top payload.Value) string {
	return top.First("conversation_id", "session_id", "sessionId", "conversationId", "trajectory_id").Text()
}

// conversation is the session of a call, or for a subagent with a session of its own, the one that started it.
func conversation(top payload.Value) string {
	parent := top.First("parent_session_id", "parentAgentId", "calling_session_id").Text()
	return cmp.Or(parent, top.Get("extra").Get("parent_session_id").Text(), session(top))
}

// opensWith reports whether a prompt starts with the tag in which an agent wraps a message of its own.
func opensWith(prompt, tag string) bool { return strings.HasPrefix(strings.TrimSpace(prompt), tag) }
