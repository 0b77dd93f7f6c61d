package agent

import (
	"time"

	"rmguard/hook/payload"
)

// Cursor is the editor and its command-line agent.
const Cursor Name = "cursor"

var cursor = Record{
	Name: Cursor, Title: "Cursor", Programs: []string{"cursor", "cursor-agent"},
	Folders:      []Folder{{Below: ".cursor"}},
	File:         "hooks.json",
	Skills:       SharedSkills,
	ProjectFiles: []string{".cursor/hooks.json"},
	// Commands also have an event of their own, beforeShellExecution, which names no tool.
	ToolEvent: "preToolUse", PromptEvent: "beforeSubmitPrompt", EndEvent: "stop",
	AfterEvent: "postToolUse", FailureEvent: "postToolUseFailure",
	Tools:   []Tool{{"Shell", ShellTool}, {"Write", WriteTool}, {"Delete", DeleteTool}},
	MCPMark: "MCP:",
	// It blocks on silence. The only reply to the end of a turn starts another.
	Replies: Replies{
		Pass:    `{"permission":"allow"}` + "\n",
		Warn:    `{"permission":"allow","user_message":TEXT}`,
		Deny:    `{"permission":"deny","user_message":TEXT,"agent_message":TEXT,` + claudeDenied + `}`,
		Proceed: `{"continue":true}` + "\n",
		Swallow: `{"continue":false,"user_message":TEXT}`,
		Context: `{"additional_context":TEXT}`,
	},
	// It is reported to lose the reply of a hook that exits at once.
	Linger:           50 * time.Millisecond,
	garblesOnWindows: true,
	sent:             sentByCursor,
	windowsShell:     powerShellOutsideGitBash,
	loginShell:       true,
	workspace:        projectVariable,
}

func sentByCursor(top payload.Value) bool {
	return top.Has("cursor_version") || eventName(top) == "beforeShellExecution"
}
