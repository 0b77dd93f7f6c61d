package agents

import "rmguard/cmd/internal/agents/settings"

var augment = described("augment", Agent{
	majors: []int{0},
	registry: hookList{
		format: settings.JSON{Comments: true}, grouped: true, anchored: true, guardExplains: true, mcpMatcher: "mcp:*",
		entry: func(h Host, s slot) entry {
			e := entry{Type: "command", Command: posixCommand(h, s), Timeout: s.seconds() * 1000}
			if h.ownWindows() {
				// Only an entry with arguments is started without cmd, to which quotes do not come through.
				e.Command, e.Args = h.programPath(s.program()), new(s.with([]string{agentFlag, s.agent}).arguments())
			}
			return e
		},
		launch: func(h Host, e entry) []string {
			if e.Args != nil {
				return e.words()
			}
			return inShell("bash")(h, e)
		},
	},
	switches: noSwitches,
	payload: `{"hook_event_name":$EVENT,"conversation_id":"doctor","workspace_roots":[$CWD],"tool_name":$TOOL,"tool_input":$INPUT,` +
		`"is_mcp_tool":false,"user_prompt":$PROMPT}`,
})
