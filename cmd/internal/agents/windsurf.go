package agents

import "rmguard/cmd/internal/agents/settings"

var windsurf = described("windsurf", Agent{
	registry: hookList{
		format: settings.JSON{}, guardExplains: true,
		ownEvents: map[role]string{
			shellRole: "pre_run_command", filesRole: "pre_write_code", opaqueRole: "pre_mcp_tool_use",
			afterRole: "post_run_command", afterFilesRole: "post_write_code", afterOpaqueRole: "post_mcp_tool_use",
		},
		entry: func(h Host, s slot) entry {
			e := entry{Command: systemCommand(h, s), ShowOutput: s.guards()}
			if h.Project != "" {
				e.PowerShell = powerShellCommand(h, s)
			}
			return e
		},
		launch: inShell("bash"),
	},
	switches: noSwitches,
	payload:  `{"agent_action_name":$EVENT,"trajectory_id":"doctor","tool_info":$INPUT}`,
})
