package agent

import (
	"strings"

	"rmguard/hook/payload"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Qwen is Qwen Code.
const Qwen Name = "qwen"

var qwen = Record{
	Name: Qwen, Title: "Qwen Code", Programs: []string{"qwen"},
	Folders:      []Folder{{Variable: "QWEN_HOME"}, {Below: ".qwen"}},
	File:         "settings.json",
	Skills:       SharedSkills,
	ProjectFiles: []string{".qwen/settings.json"},
	ToolEvent:    "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse", FailureEvent: "PostToolUseFailure",
	Tools: []Tool{
		{"run_shell_command", ShellTool}, {"monitor", WatchTool},
		{"write_file", WriteTool}, {"edit", EditTool}, {"notebook_edit", EditTool},
	},
	MCPMark: "__",
	Replies: Replies{
		Warn: systemMessage, Deny: denyThreeWays, Ask: claudeAsk, Swallow: blockPrompt, Line: systemMessage,
		Context: addedContext, PromptContext: addedContext,
	},
	sent:            sentByQwen,
	windowsShell:    qwenWindowsShell,
	workspace:       projectVariable,
	commandMark:     "QWEN_CODE",
	sessionVariable: "QWEN_CODE_SESSION_ID",
	describe:        describeQwen,
}

func sentByQwen(top payload.Value) bool {
	switch top.Get("tool_name").Text() {
	case "run_shell_command", "monitor", "write_file", "edit", "notebook_edit":
		return true
	}
	return top.Has("submitted_prompt") || top.Has("tool_call_id") && top.Has("tool_use_id")
}

// describeQwen tells a typed prompt from the empty one that follows every round of tools.
func describeQwen(top payload.Value, event *Event) {
	submitted := top.Get("submitted_prompt")
	if event.Typed = submitted.IsText(); event.Typed {
		event.Prompt = submitted.Text()
	}
	event.Continues = event.Kind == Prompt && !event.Typed
	event.Subagent = top.Get("agent_id").Text() != ""
}

// qwenWindowsShell follows its rule: bash inside Git Bash, MSYS or Cygwin, and elsewhere what ComSpec names.
func qwenWindowsShell(m paths.Machine) shells.Dialect {
	system, _ := m.Getenv("MSYSTEM")
	terminal, _ := m.Getenv("TERM")
	if strings.HasPrefix(system, "MINGW") || strings.HasPrefix(system, "MSYS") ||
		strings.Contains(terminal, "msys") || strings.Contains(terminal, "cygwin") {
		return shells.Bash
	}
	program, _ := m.Getenv("ComSpec")
	if dialect, _ := dialectOf(program); dialect == shells.PowerShell {
		return dialect
	}
	return shells.Cmd
}
