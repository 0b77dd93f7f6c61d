package agent

// Pi is the Pi coding agent.
const Pi Name = "pi"

// Its --agent-dir moves its folder for one run, which leaves the extension behind.
var pi = Record{
	Name: Pi, Title: "Pi", Programs: []string{"pi"},
	Folders:      []Folder{{Variable: "PI_CODING_AGENT_DIR"}, {Below: ".pi/agent"}},
	File:         "extensions/rmguard.js",
	Skills:       SharedSkills,
	ProjectFiles: []string{".pi/extensions/rmguard.js"},
	ToolEvent:    "tool_call", PromptEvent: "input", EndEvent: "agent_settled",
	AfterEvent: "tool_result",
	Tools:      []Tool{{"bash", ShellTool}, {"powershell", PowerShellTool}, {"write", WriteTool}, {"edit", EditTool}},
	Replies: Replies{
		Warn: systemMessage, Deny: denyThreeWays, Swallow: blockPrompt, Line: systemMessage,
		Context: pluginContext, PromptContext: pluginContext,
	},
	plugin:          true,
	commandMark:     "PI_SESSION_ID",
	sessionVariable: "PI_SESSION_ID",
	describe:        describePlugin,
}
