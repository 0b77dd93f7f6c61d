package agent

// A payload belongs to the first record that recognises it.
var records = [...]*Record{
	&opencode,
	&pi,
	&amp,
	&cline,
	&grok,
	&cursor,
	&copilot,
	&gemini,
	&hermes,
	&crush,
	&droid,
	&kimi,
	&codex,
	&devin,
	&qwen,
	&claude,
}

// All lists the agents. The caller must not change them.
func All() []*Record { return records[:] }
