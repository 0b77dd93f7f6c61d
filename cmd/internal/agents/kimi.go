package agents

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/agents/settings"
)

var kimi = described("kimi", Agent{
	majors: []int{2},
	registry: hookList{
		format: settings.TOML{}, anchored: true, namesAgent: true,
		entry:  func(h Host, s slot) entry { return entry{Command: posixOrCmdCommand(h, s), Timeout: s.seconds()} },
		launch: inShOrCmd,
	},
	switches: kimiFileFaults,
})

// kimiFileFaults looks at the events that we use, since one unknown key in any hook costs Kimi CLI all of them.
func kimiFileFaults(_ Host, folder string) (found []Finding) {
	file, _ := settings.Read(filepath.Join(folder, "config.toml"))
	for _, event := range []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "Interrupt", "SessionStart", "Notification"} {
		items, _ := settings.TOML{}.Items(file.Text, "hooks", event)
		for _, item := range items {
			var fields map[string]json.RawMessage
			_ = json.Unmarshal([]byte(item), &fields)
			for _, key := range slices.Sorted(maps.Keys(fields)) {
				if !slices.Contains([]string{"matcher", "command", "timeout"}, key) {
					found = append(found, fileDropped(file.Path, fmt.Sprintf("Kimi CLI does not accept the key %q in a hook", key)))
				}
			}
		}
	}
	return found
}
