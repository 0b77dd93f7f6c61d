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
	return Reply{Stdout: fill(n.Record().Replies.Deny, reason), Stderr: reason + "\n", Exit: 2}
}

// Ask has the agent's own dialog put the question to the person. Where it may not, it denies with the same text.
func (a *Action) Ask(question string) Reply {
	if form := a.Agent.Record().Replies.Ask; a.MayAsk && form != "" {
		return Reply{Stdout: fill(form, question)}
	}
	return a.Agent.Deny(question)
}

// Silence lets the agent go on, and shows nothing. No reply to an event exits with an error, which would reach the model.
func (e *Event) Silence() Reply {
	if e.Kind == Prompt {
		return Reply{Stdout: e.Agent.Record().Replies.Proceed}
	}
	return Reply{}
}

// Swallow keeps a prompt from the model, and shows the person a line instead. Where the agent cannot, it is Silence.
func (e *Event) Swallow(line string) Reply {
	if form := e.Agent.Record().Replies.Swallow; form != "" && e.Kind == Prompt {
		return Reply{Stdout: fill(form, line)}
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
