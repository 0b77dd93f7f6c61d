package agent

import (
	"rmguard/hook/payload"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Grok is Grok Build, which loads Claude Code's and Cursor's hooks.
const Grok Name = "grok"

// It drops the output of a prompt's hook unless that blocks the prompt, and its earliest versions drop even that.
var grok = Record{
	Name: Grok, Title: "Grok Build", Programs: []string{"grok"},
	ToolEvent: "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse", FailureEvent: "PostToolUseFailure", InterruptEvent: "StopCancelled",
	Tools: []Tool{
		{"run_terminal_command", ShellTool}, {"run_terminal_cmd", ShellTool}, {"monitor", WatchTool},
		{"write", WriteTool}, {"search_replace", EditTool},
	},
	MCPMark: "__",
	Replies: Replies{
		Deny: `{"decision":"deny","reason":TEXT,` + claudeDenied + `}`, Swallow: blockPrompt,
		Context: addedContext,
	},
	sent:            sentByGrok,
	windowsShell:    grokWindowsShell,
	loginShell:      true,
	commandMark:     "GROK_AGENT",
	childMark:       "GROK_SESSION_ID",
	sessionVariable: "GROK_SESSION_ID",
	describe:        describeGrok,
}

func sentByGrok(top payload.Value) bool { return top.Has("toolInput") || top.Has("workspaceRoot") }

func grokWindowsShell(m paths.Machine) shells.Dialect {
	return shellNamedBy(m, "GROK_SHELL", shells.PowerShell)
}

func describeGrok(top payload.Value, event *Event) {
	event.Subagent = top.Get("subagentType").Text() != ""
}
