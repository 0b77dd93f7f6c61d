package agents

import (
	"path/filepath"

	"rmguard/cmd/internal/agents/settings"
)

var cursor = Agent{
	Name: "cursor", Title: "Cursor",
	programs: []string{"cursor", "cursor-agent"},
	folder:   func(h Host) string { return filepath.Join(h.Home, ".cursor") },
	file:     "hooks.json",
	reloads:  true,
	registry: hookList{
		format: settings.JSON{Comments: true, ByteOrderMark: true}, event: "beforeShellExecution", versioned: true,
		entry: func(h Host, options []string) entry {
			e := entry{Command: joinWords(posixWord(h.hookPath()), options), Timeout: timeoutSeconds, FailClosed: true}
			if h.windows() {
				e.Command = powerShellCommand(h, options)
			}
			return e
		},
		launch: inShell("/bin/sh"),
	},
	switches: func(_ Host, folder string) []Finding {
		file, _ := settings.Read(filepath.Join(folder, "hooks.json"))
		if (settings.JSON{}).Check(file.Text) == nil {
			return nil
		}
		return []Finding{{
			ID: "settings-unusual", Severity: Warning, Fix: "save it as plain JSON",
			Message: file.Path + " has a comment or a byte order mark, and it is not known whether Cursor reads such a file",
		}}
	},
	payload: `{"cursor_version":"doctor","hook_event_name":"beforeShellExecution","command":$COMMAND,"cwd":$CWD,"workspace_roots":[$CWD]}`,
}
