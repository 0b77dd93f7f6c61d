package agent

import (
	"strings"

	"rmguard/hook/journal"
)

// Reply is what the hook prints, and how it exits.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

// Replies are the forms of an agent's replies, with TEXT standing for a JSON string. A form is "" where the agent
// needs none, or has no such reply.
type Replies struct {
	Pass, Warn, Deny, Ask  string // to a tool's call
	Proceed, Swallow, Line string // to a prompt, to a prompt, and to the end of a turn
	// These give the model a text: with a call's result, and with a prompt. EVENT stands for the event's name.
	Context, PromptContext string
	// DenyExitsZero is for an agent that does not read the reason from a hook that has failed.
	DenyExitsZero bool
}

// The forms that several agents share.
const (
	denied       = `"permissionDecision":"deny","permissionDecisionReason":TEXT`
	asked        = `"permissionDecision":"ask","permissionDecisionReason":TEXT`
	claudeDenied = `"hookSpecificOutput":{"hookEventName":"PreToolUse",` + denied + `}`
	claudeAsk    = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",` + asked + `}}`
	// denyThreeWays also suits an agent that is mistaken for another.
	denyThreeWays = `{"decision":"block","reason":TEXT,` + denied + `,` + claudeDenied + `}`
	blockPrompt   = `{"decision":"block","reason":TEXT}`
	systemMessage = `{"systemMessage":TEXT}`
	addedContext  = `{"hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":TEXT}}`
)

// Pass lets a call go on. It never says "allow" to an agent for which that would skip the user's own approval.
func (n Name) Pass() Reply { return Reply{Stdout: n.Record().Replies.Pass} }

// Warn lets a call go on, and shows the person a line where the agent can.
func (n Name) Warn(line string) Reply {
	if form := n.Record().Replies.Warn; form != "" {
		return Reply{Stdout: fill(form, line)}
	}
	return n.Pass()
}

// Deny stops a call. It says so in the exit code and on both streams, since each agent misses one in some setting.
func (n Name) Deny(reason string) Reply {
	forms := n.Record().Replies
	if forms.DenyExitsZero {
		return Reply{Stdout: fill(forms.Deny, reason)}
	}
	return Reply{Stdout: fill(forms.Deny, reason), Stderr: reason + "\n", Exit: 2}
}

// Ask has the agent's own dialog put the question to the person. Where it may not, it denies with the same text.
func (a *Action) Ask(question string) Reply {
	if form := a.Agent.Record().Replies.Ask; a.MayAsk && form != "" {
		return Reply{Stdout: fill(form, question)}
	}
	return a.Agent.Deny(question)
}

// Silence lets a call go on, or answers its end, and shows nothing.
func (c *Call) Silence() Reply {
	if c.After {
		return Reply{}
	}
	return c.Agent().Pass()
}

// Context answers the end of a call: the model gets one text with the result, and the person is shown the other. A
// text is left out if it is "", or if the agent has no way to pass it on.
func (c *Call) Context(forModel, forPerson string) Reply {
	if !c.After {
		return c.Silence()
	}
	record := c.Agent().Record()
	event := record.AfterEvent
	if strings.HasSuffix(strings.ToLower(eventName(c.payload.Top())), "failure") {
		event = record.FailureEvent
	}
	return Reply{Stdout: record.tell(record.Replies.Context, event, forModel, forPerson)}
}

// Proceed lets a prompt go on, with texts as for Context.
func (e *Event) Proceed(forModel, forPerson string) Reply {
	record := e.Agent.Record()
	event := record.PromptEvent
	if e.name != "" && e.name == record.StartEvent {
		event = record.StartEvent
	}
	if text := record.tell(record.Replies.PromptContext, event, forModel, forPerson); text != "" && e.Kind == Prompt {
		return Reply{Stdout: text}
	}
	return e.Silence()
}

// tell joins the two texts in one object, except for Copilot CLI, which takes the person's as a line of its own.
func (r *Record) tell(form, event, forModel, forPerson string) string {
	var model, person string
	if forModel != "" {
		model = fill(strings.Replace(form, "EVENT", event, 1), forModel)
	}
	if forPerson != "" {
		person = fill(r.Replies.Line, forPerson)
	}
	if model == "" || person == "" || r.Replies.Line == copilotProgress {
		return person + model
	}
	return strings.TrimSuffix(person, "}\n") + "," + strings.TrimPrefix(model, "{")
}

// Silence lets the agent go on, and shows nothing. No reply to an event exits with an error, which would reach the model.
func (e *Event) Silence() Reply {
	if e.Kind == Prompt {
		return Reply{Stdout: e.Agent.Record().Replies.Proceed}
	}
	return Reply{}
}

// Swallow keeps a prompt from the model, and shows the person a text instead, of any number of lines. Where the agent
// cannot, it is Silence.
func (e *Event) Swallow(text string) Reply {
	if form := e.Agent.Record().Replies.Swallow; form != "" && e.Kind == Prompt {
		return Reply{Stdout: fill(form, text)}
	}
	return e.Silence()
}

// Line shows the person, and not the model, one line. Where the agent cannot, it is Silence.
func (e *Event) Line(line string) Reply {
	if form := e.Agent.Record().Replies.Line; form != "" {
		return Reply{Stdout: fill(form, line)}
	}
	return e.Silence()
}

func fill(form, text string) string {
	if form == "" {
		return ""
	}
	var room [4096]byte
	out := room[:0]
	for part := range strings.SplitSeq(form, "TEXT") {
		if len(out) > 0 {
			out = journal.AppendJSONString(out, text)
		}
		out = append(out, part...)
	}
	return string(append(out, '\n'))
}
