package agent

import (
	"rmguard/shells"
	"rmguard/shells/paths"
)

// OpenCode is both of its major versions.
const OpenCode Name = "opencode"

var opencode = Record{
	Name: OpenCode, Title: "OpenCode", Programs: []string{"opencode", "opencode2"},
	// It loads plugins from OPENCODE_CONFIG_DIR as well as from its usual folder, which therefore comes first.
	Folders: []Folder{
		{Variable: "XDG_CONFIG_HOME", Below: "opencode"}, {Below: ".config/opencode"}, {Variable: "OPENCODE_CONFIG_DIR"},
	},
	File:         "plugins/rmguard.js",
	Skills:       SharedSkills,
	ProjectFiles: []string{".opencode/plugins/rmguard.js"},
	ToolEvent:    "tool.execute.before", PromptEvent: "chat.message", EndEvent: "session.idle",
	AfterEvent: "tool.execute.after",
	Tools: []Tool{
		{"bash", ShellTool}, {"shell", ShellTool},
		{"write", WriteTool}, {"edit", EditTool}, {"multiedit", EditTool}, {"apply_patch", EditTool}, {"patch", EditTool},
	},
	Replies: Replies{
		Warn: systemMessage, Deny: denyThreeWays, Swallow: blockPrompt, Line: systemMessage,
		Context: pluginContext, PromptContext: pluginContext,
	},
	plugin:          true,
	windowsShell:    openCodeWindowsShell,
	loginShell:      true,
	commandMark:     "OPENCODE_SESSION_ID",
	sessionVariable: "OPENCODE_SESSION_ID",
	childMark:       "OPENCODE",
	describe:        describePlugin,
}

// openCodeWindowsShell follows its rule where its config names no shell: the one in SHELL, or else PowerShell.
func openCodeWindowsShell(m paths.Machine) shells.Dialect {
	return shellNamedBy(m, "SHELL", shells.PowerShell)
}
