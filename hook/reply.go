package hook

import (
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
	why := string(journal.AppendJSONString(nil, reason))
	decision := `"permissionDecision":"deny","permissionDecisionReason":` + why
	fields := `"hookSpecificOutput":{"hookEventName":"PreToolUse",` + decision + `}`
	switch agent {
	case payload.Codex: // takes a reply with a field that it does not know for a failure of the hook
	case payload.Cursor:
		fields = `"permission":"deny","user_message":` + why + `,"agent_message":` + why + `,` + fields
	default:
		fields = `"decision":"block","reason":` + why + `,` + decision + `,` + fields
	}
	return Reply{Stdout: "{" + fields + "}\n", Stderr: reason + "\n", Exit: 2}
}
