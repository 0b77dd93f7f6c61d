package agent

import (
	"slices"

	"rmguard/shells/paths"
)

// Caller tells from the environment whether an agent has started this process, and in which conversation.
//
// The session is "" for an agent that does not say. The name is "" too where one agent has started another, since their
// variables do not show which is the inner one. Copilot CLI gives a subagent's commands an id that is no conversation's.
func Caller(m paths.Machine) (name Name, session string, isAgent bool) {
	for _, record := range All() {
		if !isSet(m, record.commandMark) && !isSet(m, record.childMark) {
			continue
		}
		if isAgent {
			return "", "", true
		}
		name, isAgent = record.Name, true
		if record.sessionVariable != "" {
			session, _ = m.Getenv(record.sessionVariable)
		}
	}
	return name, session, isAgent
}

// isNested reports whether the agent whose hook this is was started by an agent's command.
func (r *Record) isNested(m paths.Machine) bool {
	return slices.ContainsFunc(All(), func(other *Record) bool {
		return isSet(m, other.commandMark) || other != r && isSet(m, other.childMark)
	})
}

func isSet(m paths.Machine, variable string) bool {
	value, _ := m.Getenv(variable)
	return variable != "" && value != ""
}
