package agent

import "rmguard/hook/payload"

// An agent with no command hooks gets a plugin from rmguard, which sends payloads of one shape and reads these replies.

const pluginContext = `{"context":TEXT}`

// sentByPlugin returns the agent that a plugin's payload names, or nil.
func sentByPlugin(top payload.Value) *Record {
	if record := Named(Name(top.Get("agent").Text())); record != nil && record.plugin {
		return record
	}
	return nil
}

func describePlugin(top payload.Value, event *Event) {
	event.Subagent, event.Typed = top.Get("subagent").IsTrue(), !top.Get("synthetic").IsTrue()
}
