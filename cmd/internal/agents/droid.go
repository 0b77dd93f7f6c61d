package agents

import (
	"fmt"
	"path/filepath"

	"rmguard/cmd/internal/agents/settings"
)

var droid = described("droid", Agent{
	majors: []int{0},
	registry: hookList{
		format: settings.JSON{Comments: true}, grouped: true, anchored: true, atTop: true, namesAgent: true,
		entry: func(h Host, s slot) entry {
			return entry{Type: "command", Command: posixOrCmdCommand(h, s), Timeout: s.seconds()}
		},
		launch: inShOrCmd,
	},
	conflict: droidHidesHooks,
	switches: droidSwitches,
})

// droidHidesHooks keeps install from silencing the user's own hooks, which Droid reads from two older places only as
// long as hooks.json does not take their place.
func droidHidesHooks(before settings.File) error {
	folder := filepath.Dir(before.Path)
	if nested, _ := settings.Read(filepath.Join(folder, "hooks", "hooks.json")); nested.Exists && !before.Exists {
		return fmt.Errorf("%s would hide the hooks in %s; move that file there first", before.Path, nested.Path)
	}
	general := filepath.Join(folder, "settings.json")
	for _, event := range []string{"PreToolUse", "PostToolUse", "SessionStart", "UserPromptSubmit", "Stop"} {
		older, _ := lastSetting([]string{general}, "hooks", event)
		if newer, _ := (settings.JSON{}).Value(before.Text, event); newer == "" && older != "" && older != "[]" {
			return fmt.Errorf(`%s would hide the %s hooks in %s; move what is under "hooks" there to the top of hooks.json first`,
				before.Path, event, general)
		}
	}
	return nil
}

func droidSwitches(h Host, folder string) []Finding {
	var found []Finding
	folders := append([]string{folder}, h.projectFiles(".factory")...)
	for _, folder := range folders {
		hooks, general := []string{filepath.Join(folder, "hooks.json")}, []string{filepath.Join(folder, "settings.json")}
		found = appendNew(found, settingIs("true", hooks, "hooksDisabled")...)
		if value, _ := lastSetting(hooks, "hooksDisabled"); value == "" {
			found = appendNew(found, settingIs("true", general, "hooks", "hooksDisabled")...)
			found = appendNew(found, settingIs("true", general, "hooksDisabled")...)
		}
	}
	return found
}
