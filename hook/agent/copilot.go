package agent

import "rmguard/hook/payload"

// Copilot is GitHub Copilot CLI.
const Copilot Name = "copilot"

const (
	copilotProgress = `{"type":"progress","message":TEXT}`
	copilotContext  = `{"additionalContext":TEXT}`
)

var copilot = Record{
	Name: Copilot, Title: "Copilot CLI", Programs: []string{"copilot"},
	Folders:      []Folder{{Variable: "COPILOT_HOME"}, {Below: ".copilot"}},
	File:         "hooks/rmguard.json",
	Skills:       SharedSkills,
	ProjectFiles: []string{".github/hooks/rmguard.json"},
	ToolEvent:    "preToolUse", PromptEvent: "userPromptSubmitted", EndEvent: "agentStop",
	AfterEvent: "postToolUse", FailureEvent: "postToolUseFailure",
	Tools: []Tool{
		{"bash", ShellTool}, {"powershell", PowerShellTool},
		{"create", WriteTool}, {"edit", EditTool}, {"apply_patch", EditTool},
	},
	MCPMark: "-",
	Replies: Replies{
		Warn: copilotProgress, Deny: denyThreeWays, Ask: `{` + asked + `}`, Swallow: blockPrompt, Line: copilotProgress,
		Context: copilotContext, PromptContext: copilotContext,
	},
	sent:            sentByCopilot,
	workspace:       projectVariable,
	commandMark:     "COPILOT_AGENT_SESSION_ID",
	sessionVariable: "COPILOT_AGENT_SESSION_ID",
	describe:        describeCopilot,
}

func sentByCopilot(top payload.Value) bool { return top.Has("toolArgs") }

func describeCopilot(top payload.Value, event *Event) {
	event.Subagent = top.Get("parentAgentId").Text() != ""
	event.Typed = !opensWith(event.Prompt, "<system_notification>")
}
