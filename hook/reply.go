package hook

import (
	"strings"

	"rmguard/hook/internal/payload"
	"rmguard/hook/journal"
)

// Reply is the hook's answer.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

// pass never says "allow" to an agent for which that would skip the user's own approval. Cursor blocks on silence.
func pass(agent payload.Agent) Reply {
	if agent == payload.Cursor {
		return Reply{Stdout: `{"permission":"allow"}` + "\n"}
	}
	return Reply{}
}

// deny says it three ways, since each agent misses one of them in some setting.
func deny(agent payload.Agent, reason string) Reply {
	const decision = `"permissionDecision":"deny","permissionDecisionReason":WHY`
	const forClaude = `"hookSpecificOutput":{"hookEventName":"PreToolUse",` + decision + "}}\n"
	form := `{"decision":"block","reason":WHY,` + decision + `,` + forClaude
	switch agent {
	case payload.Codex: // takes a reply with a field that it does not know for a failure of the hook
		form = `{` + forClaude
	case payload.Cursor:
		form = `{"permission":"deny","user_message":WHY,"agent_message":WHY,` + forClaude
	}
	var room [4096]byte
	out := room[:0]
	for part := range strings.SplitSeq(form, "WHY") {
		if len(out) > 0 {
			out = journal.AppendJSONString(out, reason)
		}
		out = append(out, part...)
	}
	both := string(append(append(out, reason...), '\n'))
	return Reply{Stdout: both[:len(out)], Stderr: both[len(out):], Exit: 2}
}
