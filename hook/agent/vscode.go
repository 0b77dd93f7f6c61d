package agent

import (
	"strings"

	"rmguard/hook/payload"
)

// VSCode is the agent that is built into VS Code. It loads Copilot CLI's hooks, and runs each for every tool.
const VSCode Name = "vscode"

var vscode = Record{
	Name: VSCode, Title: "VS Code",
	ToolEvent: "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse",
	Tools: []Tool{
		{"run_in_terminal", ShellTool}, {"send_to_terminal", ShellTool},
		{"create_file", WriteTool}, {"apply_patch", EditTool}, {"edit_notebook_file", EditTool},
		{"replace_string_in_file", EditTool}, {"multi_replace_string_in_file", EditTool}, {"insert_edit_into_file", EditTool},
	},
	MCPMark: "mcp_",
	Replies: Replies{
		Warn: systemMessage, Deny: `{` + claudeDenied + `}`, Swallow: blockPrompt, Line: systemMessage,
		Context: addedContext, PromptContext: addedContext,
	},
	windowsShell: alwaysPowerShell,
	loginShell:   true,
	commandMark:  "COPILOT_AGENT",
}

// copilotOrVSCode tells apart the two agents that send Claude Code's fields with a time and without a permission mode.
// It returns nil for any other payload. Through its own entries, Copilot CLI never sends these fields.
func copilotOrVSCode(top payload.Value, entry Name) *Record {
	if eventName(top) == "" || !top.Has("timestamp") || top.Has("permission_mode") {
		return nil
	}
	if entry == Copilot || top.Has("tool_use_id") || strings.Contains(top.Get("transcript_path").Text(), "copilot-chat") {
		return &vscode
	}
	return &copilot
}
