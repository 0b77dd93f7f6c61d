package agent

// A payload belongs to the first record that recognises it.
var records = [...]*Record{
	&opencode,
	&pi,
	&amp,
	&cline,
	&windsurf,
	&antigravity,
	&goose,
	&grok,
	&cursor,
	&augment,
	&copilot,
	&gemini,
	&hermes,
	&crush,
	&droid,
	&kimi,
	&codex,
	&devin,
	&qwen,
	&vscode,
	&claude,
}

// All lists the agents. The caller must not change them.
func All() []*Record { return records[:] }
