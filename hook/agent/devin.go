package agent

import "rmguard/hook/payload"

// Devin is Devin's local agent, which loads Claude Code's hooks.
const Devin Name = "devin"

var devin = Record{
	Name: Devin, Title: "Devin", Programs: []string{"devin"},
	ToolEvent: "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse",
	Tools: []Tool{
		{"exec", ShellTool},
		{"write", WriteTool}, {"edit", EditTool}, {"apply_patch", EditTool}, {"notebook_edit", EditTool},
	},
	MCPMark:    "__",
	Replies:    Replies{Deny: denyThreeWays},
	sent:       sentByDevin,
	loginShell: true,
	workspace:  devinVariable,
}

// sentByDevin goes by what its payloads lack, since other agents have file tools of the same names.
func sentByDevin(top payload.Value) bool {
	namesNoFolder := !top.Has("cwd") && !top.Has("transcript_path")
	switch top.Get("tool_name").Text() {
	case "exec":
		return true
	case "write", "edit", "apply_patch", "notebook_edit":
		return namesNoFolder
	}
	return namesNoFolder && top.Has("prompt_id")
}
