package agent

// Amp is the Amp agent.
const Amp Name = "amp"

var amp = Record{
	Name: Amp, Title: "Amp", Programs: []string{"amp"},
	Folders:      []Folder{{Variable: "XDG_CONFIG_HOME", Below: "amp"}, {Below: ".config/amp"}},
	File:         "plugins/rmguard.ts",
	Skills:       SharedSkills,
	ProjectFiles: []string{".amp/plugins/rmguard.ts"},
	ToolEvent:    "tool.call", PromptEvent: "agent.start", EndEvent: "agent.end",
	AfterEvent: "tool.result",
	Tools: []Tool{
		{"Bash", ShellTool}, {"shell_command", ShellTool},
		{"create_file", WriteTool}, {"edit_file", EditTool}, {"undo_edit", EditTool}, {"apply_patch", EditTool},
		{"delete_file", DeleteTool},
	},
	Replies: Replies{
		Warn: systemMessage, Deny: denyThreeWays, Line: systemMessage,
		Context: pluginContext, PromptContext: pluginContext,
	},
	plugin:   true,
	describe: describePlugin,
}
