package agents

import (
	"path/filepath"

	"rmguard/cmd/internal/agents/settings"
)

// cursorAllows answers for a hook that is not there, since Cursor may take silence for a refusal.
const cursorAllows = `echo '{"permission":"allow"}'`

var cursor = described("cursor", Agent{
	reloads: true,
	registry: hookList{
		format: settings.JSON{Comments: true, ByteOrderMark: true}, versioned: true,
		ownEvents: map[role]string{shellRole: "beforeShellExecution"},
		entry: func(h Host, s slot) entry {
			e := entry{Command: plainPosixCommand(h, s), Timeout: s.seconds(), FailClosed: s.guards() && h.Project == ""}
			switch {
			case h.ownWindows():
				e.Command = powerShellCommand(h, s)
			case s.guards():
				e.Command = posixCall(h, s, "{ "+cursorAllows+"; exit 0; }")
			case s.role == opaqueRole:
				e.Command = posixCall(h, s, "{ "+cursorAllows+"; exit 0; }") + " 2>/dev/null || " + cursorAllows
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
	payload: `{"cursor_version":"doctor","conversation_id":"doctor","hook_event_name":$EVENT,"workspace_roots":[$CWD],` +
		`"tool_name":$TOOL,"tool_input":$INPUT,"prompt":$PROMPT}`,
	shellPayload: `{"cursor_version":"doctor","hook_event_name":$EVENT,"command":$COMMAND,"cwd":$CWD,"workspace_roots":[$CWD]}`,
})
