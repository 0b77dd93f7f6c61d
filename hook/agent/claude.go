package agent

import "rmguard/hook/payload"

// Claude also stands for any agent that sends a payload of its shape.
const Claude Name = "claude"

var claude = Record{
	Name: Claude, Title: "Claude Code", Programs: []string{"claude"},
	Folders:      []Folder{{Variable: "CLAUDE_CONFIG_DIR"}, {Below: ".claude"}},
	File:         "settings.json",
	Skills:       OwnSkills,
	ProjectFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
	ToolEvent:    "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse", FailureEvent: "PostToolUseFailure",
	Tools: []Tool{
		{"Bash", ShellTool}, {"PowerShell", PowerShellTool}, {"Monitor", WatchTool},
		{"Write", WriteTool}, {"Edit", EditTool}, {"MultiEdit", EditTool}, {"NotebookEdit", EditTool},
		{"EnterWorktree", OpaqueTool}, {"ExitWorktree", WorktreeTool},
	},
	MCPMark: "__",
	Replies: Replies{
		Warn: systemMessage, Deny: denyThreeWays, Ask: claudeAsk, Swallow: blockPrompt, Line: systemMessage,
		Context: addedContext, PromptContext: addedContext,
	},
	loginShell:      true,
	workspace:       projectVariable,
	commandMark:     "CLAUDE_CODE_EXECPATH",
	sessionVariable: "CLAUDE_CODE_SESSION_ID",
	childMark:       "CLAUDE_CODE_SESSION_ID",
	describe:        describeClaude,
}

func describeClaude(top payload.Value, event *Event) {
	event.Subagent = top.Get("agent_id").Text() != ""
	event.Typed = !opensWith(event.Prompt, "<task-notification>")
}
