package agents

import (
	"path/filepath"

	"rmguard/cmd/internal/agents/settings"
)

const gooseManifest = `{"name": "rmguard", "version": "1.0.0", "description": "Refuses catastrophic deletes, and keeps the rest undoable."}` + "\n"

var goose = described("goose", Agent{
	ownFile: true,
	// A tool for database migrations is called goose too, so the program shows nothing.
	signs: func(h Host) []string {
		return []string{
			filepath.Join(h.pathFrom("XDG_CONFIG_HOME", ".config"), "goose"),
			filepath.Join(h.pathFrom("APPDATA", "AppData", "Roaming"), "Block", "goose"),
		}
	},
	registry: hookList{
		format: settings.JSON{}, grouped: true, anchored: true, namesAgent: true, guardExplains: true,
		// It uses sh on every system.
		entry: func(h Host, s slot) entry {
			return entry{Type: "command", Command: posixCommand(h, s), Timeout: s.seconds()}
		},
		launch: inShOrCmd,
	},
	companion: func(_ Host, folder string) (path, text string) {
		return filepath.Join(folder, "plugin.json"), gooseManifest
	},
	switches: noSwitches,
	payload: `{"event":$EVENT,"session_id":"doctor","matcher_context":"","tool_name":$TOOL,"tool_input":$INPUT,"working_dir":$CWD,` +
		`"message":$PROMPT}`,
})
