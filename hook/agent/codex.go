package agent

import "rmguard/hook/payload"

// Codex is OpenAI's Codex.
const Codex Name = "codex"

var codex = Record{
	Name: Codex, Title: "Codex", Programs: []string{"codex"},
	Folders:      []Folder{{Variable: "CODEX_HOME"}, {Below: ".codex"}},
	File:         "hooks.json",
	Skills:       SharedSkills,
	ProjectFiles: []string{".codex/hooks.json"},
	ToolEvent:    "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse", InterruptEvent: "Interrupt",
	Tools:   []Tool{{"Bash", ShellTool}, {"apply_patch", EditTool}},
	MCPMark: "__",
	// It takes a reply with a field that it does not know for a failure of the hook, and then runs the command.
	Replies: Replies{
		Warn: systemMessage, Deny: `{` + claudeDenied + `}`, Swallow: blockPrompt, Line: systemMessage,
		Context: addedContext, PromptContext: addedContext,
	},
	sent:            sentByCodex,
	windowsShell:    alwaysPowerShell,
	loginShell:      true,
	workspace:       hookCwd,
	commandMark:     "CODEX_THREAD_ID",
	sessionVariable: "CODEX_SESSION_ID",
	describe:        describeCodex,
}

func sentByCodex(top payload.Value) bool { return top.Has("turn_id") }

func describeCodex(top payload.Value, event *Event) {
	event.Subagent = top.Get("agent_id").Text() != ""
}
