package agent

import "rmguard/hook/payload"

// Augment is Augment Code's command-line agent, Auggie.
const Augment Name = "augment"

// It does not wait for the hook of a prompt, and so reads no reply to one. A payload says whether a tool is an MCP server's.
var augment = Record{
	Name: Augment, Title: "Augment", Programs: []string{"auggie"},
	Folders:      []Folder{{Below: ".augment"}},
	File:         "settings.json",
	ProjectFiles: []string{".augment/settings.json", ".augment/settings.local.json"},
	Skills:       SharedSkills,
	ToolEvent:    "PreToolUse", PromptEvent: "PromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse",
	Tools: []Tool{
		{"launch-process", ShellTool},
		{"save-file", WriteTool}, {"str-replace-editor", EditTool}, {"apply_patch", EditTool}, {"remove-files", DeleteTool},
	},
	mcpField:     "is_mcp_tool",
	Replies:      Replies{Warn: systemMessage, Deny: `{` + claudeDenied + `}`, Line: systemMessage, Context: addedContext},
	sent:         sentByAugment,
	windowsShell: alwaysPowerShell,
	commandMark:  "AUGMENT_AGENT",
	describe:     describeAugment,
}

func sentByAugment(top payload.Value) bool { return top.Has("is_mcp_tool") }

func describeAugment(top payload.Value, event *Event) { event.Prompt = top.Get("user_prompt").Text() }
