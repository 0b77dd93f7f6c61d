package agents

import "rmguard/cmd/internal/agents/settings"

var crush = described("crush", Agent{
	majors: []int{0},
	oldest: "0.63.0",
	registry: hookList{
		format: settings.JSON{}, anchored: true, namesAgent: true, guardExplains: true,
		entry: func(h Host, s slot) entry { return entry{Command: posixCommand(h, s), Timeout: s.seconds()} },
		// Its POSIX shell is built in, and Windows has none to stand in for it.
		launch: inShOrCmd,
	},
	switches: noSwitches,
	payload:  `{"event":$EVENT,"session_id":"doctor","cwd":$CWD,"tool_name":$TOOL,"tool_input":$INPUT}`,
})
