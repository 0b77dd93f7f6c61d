package agent

import "rmguard/hook/payload"

// Antigravity is Google's editor of that name, and its command-line agent.
const Antigravity Name = "antigravity"

// Its payloads name no event, and it has none for a prompt. It takes any output for a decision, even {}.
var antigravity = Record{
	Name: Antigravity, Title: "Antigravity", Programs: []string{"agy"},
	Folders:   []Folder{{Below: ".gemini/config"}},
	File:      "hooks.json",
	ToolEvent: "PreToolUse",
	Tools: []Tool{
		{"run_command", ShellTool},
		{"write_to_file", WriteTool}, {"replace_file_content", EditTool}, {"multi_replace_file_content", EditTool},
	},
	Replies:      Replies{Deny: `{"decision":"deny","reason":TEXT}`, DenyExitsZero: true},
	sent:         sentByAntigravity,
	toolOf:       antigravityTool,
	windowsShell: alwaysPowerShell,
	loginShell:   true,
}

func sentByAntigravity(top payload.Value) bool { return top.Has("toolCall") }

func antigravityTool(top payload.Value) (name string, input payload.Value) {
	return top.Get("toolCall").Get("name").Text(), top.Get("toolCall").Get("args")
}
