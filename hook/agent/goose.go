package agent

import (
	"rmguard/hook/payload"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Goose is the agent of that name, which loads hooks only from plugins.
const Goose Name = "goose"

// It reads a reply only for a decision on a call.
var goose = Record{
	Name: Goose, Title: "Goose",
	Folders:   []Folder{{Below: ".agents/plugins/rmguard"}},
	File:      "hooks/hooks.json",
	Skills:    SharedSkills,
	ToolEvent: "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse", FailureEvent: "PostToolUseFailure",
	Tools:        []Tool{{"shell", ShellTool}, {"write", WriteTool}, {"edit", EditTool}},
	MCPMark:      "__",
	Replies:      Replies{Deny: blockPrompt},
	sent:         sentByGoose,
	windowsShell: gooseWindowsShell,
	workspace:    cwdOrHookCwd,
	describe:     describeGoose,
}

func sentByGoose(top payload.Value) bool { return top.Has("event") && top.Has("matcher_context") }

func gooseWindowsShell(m paths.Machine) shells.Dialect {
	return shellNamedBy(m, "GOOSE_SHELL", shells.Cmd)
}

func describeGoose(top payload.Value, event *Event) { event.Prompt = top.Get("message").Text() }
