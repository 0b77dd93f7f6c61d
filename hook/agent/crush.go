package agent

import "rmguard/hook/payload"

// Crush is Charm's Crush.
const Crush Name = "crush"

// It has no event for a prompt or the end of a turn, and a POSIX shell of its own on every system.
var crush = Record{
	Name: Crush, Title: "Crush", Programs: []string{"crush"},
	Folders: []Folder{
		{Variable: "CRUSH_GLOBAL_CONFIG"},
		{Variable: "XDG_CONFIG_HOME", Below: "crush"},
		{Below: ".config/crush"},
	},
	File:         "crush.json",
	ProjectFiles: []string{"crush.json", ".crush.json"},
	ToolEvent:    "PreToolUse",
	Tools: []Tool{
		{"bash", ShellTool}, {"write", WriteTool}, {"edit", EditTool}, {"multiedit", EditTool}, {"download", WriteTool},
	},
	MCPMark:   "mcp_",
	Replies:   Replies{Deny: `{"decision":"deny","reason":TEXT}`},
	sent:      sentByCrush,
	childMark: "CRUSH",
}

func sentByCrush(top payload.Value) bool { return top.Get("event").Text() == "PreToolUse" }
