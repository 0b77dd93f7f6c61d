package agent

import "rmguard/hook/payload"

// Kimi is Kimi Code CLI.
const Kimi Name = "kimi"

// Its payloads are shaped like Claude Code's, so its entries name it. It shows nothing from the end of a turn, and marks
// neither the end of a subagent's turn nor what it starts.
var kimi = Record{
	Name: Kimi, Title: "Kimi CLI", Programs: []string{"kimi"},
	Folders:   []Folder{{Variable: "KIMI_CODE_HOME"}, {Below: ".kimi-code"}},
	File:      "config.toml",
	Skills:    SharedSkills,
	ToolEvent: "PreToolUse", PromptEvent: "UserPromptSubmit", EndEvent: "Stop",
	AfterEvent: "PostToolUse", FailureEvent: "PostToolUseFailure", InterruptEvent: "Interrupt",
	Tools:   []Tool{{"Bash", ShellTool}, {"Write", WriteTool}, {"Edit", EditTool}},
	MCPMark: "__",
	Replies: Replies{
		Deny: `{` + claudeDenied + `}`, Swallow: `{"hookSpecificOutput":{` + denied + `}}`,
		PromptContext: `{"message":TEXT}`,
	},
	describe: describeKimi,
}

// describeKimi reads a prompt that comes in parts, of which some may be pictures.
func describeKimi(top payload.Value, event *Event) {
	for part := range top.Get("prompt").Items() {
		event.Prompt += part.Get("text").Text()
	}
	event.Continues = top.Get("is_steer").IsTrue()
}
