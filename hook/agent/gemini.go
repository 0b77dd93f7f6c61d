package agent

import "rmguard/hook/payload"

// Gemini is Gemini CLI.
const Gemini Name = "gemini"

var gemini = Record{
	Name: Gemini, Title: "Gemini CLI", Programs: []string{"gemini"},
	Folders:      []Folder{{Variable: "GEMINI_CLI_HOME", Below: ".gemini"}, {Below: ".gemini"}},
	File:         "settings.json",
	Skills:       SharedSkills,
	ProjectFiles: []string{".gemini/settings.json"},
	ToolEvent:    "BeforeTool", PromptEvent: "BeforeAgent", EndEvent: "AfterAgent",
	AfterEvent: "AfterTool",
	Tools:      []Tool{{"run_shell_command", ShellTool}, {"write_file", WriteTool}, {"replace", SearchEditTool}},
	MCPMark:    "mcp_",
	// It has a dialog, but "ask" ends a headless run.
	Replies: Replies{
		Warn: systemMessage, Deny: denyThreeWays, Swallow: blockPrompt, Line: systemMessage,
		Context: addedContext, PromptContext: addedContext,
	},
	sent:         sentByGemini,
	windowsShell: alwaysPowerShell,
	workspace:    projectVariable,
	guessesPaths: true,
	commandMark:  "GEMINI_CLI",
}

func sentByGemini(top payload.Value) bool {
	event := eventName(top)
	return event == "BeforeTool" || event == "AfterTool" || event == "BeforeAgent" || event == "AfterAgent"
}
