package agents

import (
	"path/filepath"

	"rmguard/cmd/internal/agents/settings"
)

var copilot = Agent{
	Name: "copilot", Title: "Copilot CLI",
	programs: []string{"copilot"},
	folder:   func(h Host) string { return h.pathFrom("COPILOT_HOME", ".copilot") },
	file:     "hooks/rmguard.json",
	ownFile:  true,
	registry: hookList{
		format: settings.JSON{}, event: "preToolUse", versioned: true,
		entry: func(h Host, options []string) entry {
			return entry{Type: "command", Matcher: "bash|powershell", Exec: h.hookPath(), Args: argumentList(options), TimeoutSec: timeoutSeconds}
		},
		launch: withoutShell,
	},
	switches: func(h Host, folder string) []Finding {
		files := append([]string{filepath.Join(folder, "config.json"), filepath.Join(folder, "settings.json")},
			h.projectFiles(".github/copilot/settings.json", ".github/copilot/settings.local.json")...)
		found := settingIs("true", files, "disableAllHooks")
		for i := range found {
			// Its manual says that this stops the user's hooks too, but 1.0.102 still runs those in hooks/.
			found[i].Severity = Warning
		}
		return append(found, settingIs("true", []string{filepath.Join(folder, "hooks", "rmguard.json")}, "disableAllHooks")...)
	},
	payload: `{"sessionId":"doctor","cwd":$CWD,"toolName":"bash","toolArgs":{"command":$COMMAND}}`,
}
