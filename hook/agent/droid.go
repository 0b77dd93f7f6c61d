package agent

import "rmguard/hook/payload"

// Droid is Factory's Droid.
const Droid Name = "droid"

// Its prompt event and its line at the end of a turn follow its code, since a headless run shows neither.
var droid = Record{
	Name: Droid, Title: "Droid", Programs: []string{"droid"},
	Folders:      []Folder{{Variable: "FACTORY_HOME_OVERRIDE", Below: ".factory"}, {Below: ".factory"}},
	File:         "hooks.json",
	Skills:       SharedSkills,
	ProjectFiles: []string{".factory/hooks.json"},
	ToolEvent:    "PreToolUse", StartEvent: "SessionStart", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse",
	Tools: []Tool{
		{"Execute", ShellTool}, {"Create", WriteTool}, {"Edit", EditTool}, {"MultiEdit", EditTool}, {"ApplyPatch", EditTool},
	},
	MCPMark: "__",
	Replies: Replies{
		Warn: systemMessage, Deny: `{` + claudeDenied + `}`,
		Swallow: `{"continue":false,"stopReason":TEXT}`, Line: systemMessage,
		Context: addedContext, PromptContext: addedContext,
	},
	sent:         sentByDroid,
	windowsShell: alwaysPowerShell,
	workspace:    projectVariable,
	describe:     describeDroid,
}

// sentByDroid goes by its levels of autonomy, which no other agent has.
func sentByDroid(top payload.Value) bool {
	switch top.Get("permission_mode").Text() {
	case "off", "spec", "auto-low", "auto-medium", "auto-high":
		return true
	}
	return false
}

// describeDroid lets the start of a session begin a turn, since a headless run has no event for its prompt.
func describeDroid(top payload.Value, event *Event) {
	event.Typed = eventName(top) != "SessionStart"
	event.Continues = top.Get("source").Text() == "compact"
	event.Subagent = top.Get("calling_session_id").Text() != ""
}
