package agent

import (
	"strings"

	"rmguard/hook/payload"
)

// Windsurf is that editor's agent, Cascade.
const Windsurf Name = "windsurf"

// Each of its tools has events of its own, such as pre_write_code and post_write_code. It reads only the exit code and
// standard error.
var windsurf = Record{
	Name: Windsurf, Title: "Windsurf",
	Folders:      []Folder{{Below: ".codeium/windsurf"}},
	File:         "hooks.json",
	ProjectFiles: []string{".windsurf/hooks.json"},
	ToolEvent:    "pre_run_command", PromptEvent: "pre_user_prompt", EndEvent: "post_cascade_response",
	AfterEvent:   "post_run_command",
	Tools:        []Tool{{"run_command", ShellTool}, {"write_code", EditTool}},
	MCPMark:      "mcp_",
	sent:         sentByWindsurf,
	toolOf:       windsurfTool,
	windowsShell: alwaysPowerShell,
	loginShell:   true,
	workspace:    hookCwd,
	describe:     describeWindsurf,
}

func sentByWindsurf(top payload.Value) bool { return top.Has("agent_action_name") }

func windsurfTool(top payload.Value) (name string, input payload.Value) {
	_, name, _ = strings.Cut(eventName(top), "_")
	return name, top.Get("tool_info")
}

func describeWindsurf(top payload.Value, event *Event) {
	event.Prompt = top.Get("tool_info").Get("user_prompt").Text()
}
