package agent

import "rmguard/hook/payload"

// Grok is Grok Build, which loads Claude Code's and Cursor's hooks.
const Grok Name = "grok"

var grok = Record{
	Name: Grok, Title: "Grok Build", Programs: []string{"grok"},
	ToolEvent: "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse", FailureEvent: "PostToolUseFailure", InterruptEvent: "StopCancelled",
	Tools: []Tool{
		{"run_terminal_command", ShellTool}, {"run_terminal_cmd", ShellTool},
		{"write", WriteTool}, {"search_replace", EditTool},
	},
	MCPMark: "__",
	Replies: Replies{
		Deny: `{"decision":"deny","reason":TEXT,` + claudeDenied + `}`, Swallow: blockPrompt,
		Context: addedContext,
	},
	sent:       sentByGrok,
	loginShell: true,
	describe:   describeGrok,
}

func sentByGrok(top payload.Value) bool { return top.Has("toolInput") || top.Has("workspaceRoot") }

func describeGrok(top payload.Value, event *Event) {
	event.Subagent = top.Get("subagentType").Text() != ""
}
