package agent

// Cline is Cline's command-line agent. It also has script hooks, but their refusal ends the whole task.
const Cline Name = "cline"

var cline = Record{
	Name: Cline, Title: "Cline", Programs: []string{"cline"},
	Folders:      []Folder{{Variable: "CLINE_DIR"}, {Below: ".cline"}},
	File:         "plugins/rmguard.js",
	Skills:       SharedSkills,
	ProjectFiles: []string{".cline/plugins/rmguard.js"},
	ToolEvent:    "beforeTool", PromptEvent: "beforeRun", EndEvent: "afterRun",
	AfterEvent: "afterTool",
	Tools:      []Tool{{"run_commands", ShellTool}, {"editor", EditTool}, {"apply_patch", EditTool}},
	Replies: Replies{
		Deny:    denyThreeWays,
		Context: pluginContext, PromptContext: pluginContext,
	},
	plugin:       true,
	windowsShell: alwaysPowerShell,
	describe:     describePlugin,
}
