package agents

import (
	"path/filepath"
	"slices"

	"rmguard/cmd/internal/agents/settings"
)

var qwen = Agent{
	Name: "qwen", Title: "Qwen Code",
	programs: []string{"qwen"},
	folder:   func(h Host) string { return h.pathFrom("QWEN_HOME", ".qwen") },
	file:     "settings.json",
	registry: hookList{
		format: settings.JSON{Comments: true, ByteOrderMark: true}, event: "PreToolUse", matcher: "^(run_shell_command|monitor)$",
		entry: func(h Host, options []string) entry {
			// Old versions count milliseconds, and new ones do too from 1000 up.
			e := entry{Type: "command", Command: systemCommand(h, options), Timeout: timeoutSeconds * 1000}
			if h.windows() {
				e.Shell = "powershell" // Otherwise it depends on the terminal.
			}
			return e
		},
		launch: inBashAfterExpansion,
	},
	switches: func(h Host, folder string) []Finding {
		system := h.systemFile("QWEN_CODE_SYSTEM_SETTINGS_PATH", "/etc/qwen-code/settings.json",
			"/Library/Application Support/QwenCode/settings.json", `C:\ProgramData\qwen-code\settings.json`)
		files := slices.Concat([]string{filepath.Join(folder, "settings.json")}, h.projectFiles(".qwen/settings.json"), []string{system})
		return append(settingIs("true", files, "disableAllHooks"), variablesSet("QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE")...)
	},
	offFlags: []string{"--bare", "--safe-mode"},
	payload:  `{"session_id":"doctor","cwd":$CWD,"hook_event_name":"PreToolUse","tool_name":"run_shell_command","tool_input":{"command":$COMMAND}}`,
}
