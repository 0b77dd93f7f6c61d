package agent

import "rmguard/hook/payload"

// Hermes is Hermes Agent.
const Hermes Name = "hermes"

var hermes = Record{
	Name: Hermes, Title: "Hermes Agent", Programs: []string{"hermes"},
	Folders: []Folder{
		{Variable: "HERMES_HOME"},
		{Variable: "LOCALAPPDATA", Below: "hermes", WindowsOnly: true},
		{Below: "AppData/Local/hermes", WindowsOnly: true},
		{Below: ".hermes"},
	},
	File:     "config.yaml",
	Skills:   OwnSkills,
	Profiles: "profiles",
	// Despite its name, on_session_end ends every turn, interrupted ones too.
	ToolEvent: "pre_tool_call", PromptEvent: "pre_llm_call", EndEvent: "on_session_end",
	AfterEvent: "post_tool_call",
	Tools:      []Tool{{"terminal", ShellTool}, {"write_file", WriteTool}, {"patch", EditTool}, {"execute_code", OpaqueTool}},
	MCPMark:    "mcp_",
	Replies: Replies{
		Deny:          denyThreeWays,
		PromptContext: `{"context":TEXT}`,
	},
	sent:        sentByHermes,
	cwdVariable: "TERMINAL_CWD",
	describe:    describeHermes,
}

func sentByHermes(top payload.Value) bool {
	event := eventName(top)
	return event == "pre_tool_call" || event == "post_tool_call"
}

func describeHermes(top payload.Value, event *Event) {
	extra := top.Get("extra")
	event.Prompt = extra.Get("user_message").Text()
	event.Subagent = extra.Get("parent_session_id").Text() != "" || extra.Get("platform").Text() == "subagent"
}
