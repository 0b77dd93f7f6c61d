package agents

import (
	"path/filepath"
	"slices"

	"rmguard/cmd/internal/agents/settings"
)

var copilot = described("copilot", Agent{
	majors:  []int{0, 1},
	ownFile: true,
	signs: func(h Host) []string {
		return []string{filepath.Join(h.Home, ".vscode"), filepath.Join(h.Home, ".vscode-insiders"), filepath.Join(h.Home, ".vscode-server")}
	},
	registry: hookList{
		format: settings.JSON{}, versioned: true, namesAgent: true, entry: copilotEntry,
		// VS Code runs every entry of this file that has a shell's command, whatever its matcher. So the hook ignores it
		// in those that name Copilot CLI, and it has two of its own, with a matcher that fits no tool of Copilot CLI's.
		guestSlots: []slot{
			{role: vsCodeRole, event: "preToolUse", matcher: "vscode", agent: "vscode", explains: true},
			{role: afterVSCodeRole, event: "postToolUse", matcher: "vscode", agent: "vscode"},
		},
		launch: func(h Host, e entry) []string {
			switch {
			case e.Exec != "":
				return e.words()
			case h.windows(), e.Bash == "":
				return inPowerShell(e.PowerShell)
			}
			return []string{"bash", "-c", e.Bash}
		},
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
	payload: `{"sessionId":"doctor","cwd":$CWD,"toolName":$TOOL,"toolArgs":$INPUT,"prompt":$PROMPT}`,
})

func copilotEntry(h Host, s slot) entry {
	e := entry{Type: "command", TimeoutSec: s.seconds()}
	if h.writtenBy != thisRelease {
		s.options = slices.DeleteFunc(slices.Clone(s.options), func(option string) bool { return option == agentFlag || option == s.agent })
	}
	// Without a shell an entry is cheapest, but VS Code skips it, and a missing program makes it refuse.
	needsShell := h.writtenBy == thisRelease && (s.agent == "vscode" || s.role == opaqueRole || s.role == noticeRole || s.ofTurn())
	switch {
	case h.Project != "":
		e.Bash, e.PowerShell = plainPosixCommand(h, s), powerShellCommand(h, s)
	case needsShell && h.windows():
		e.PowerShell = powerShellCommand(h, s)
	case s.role == vsCodeRole: // which lets a call run when its hook has failed
		e.Bash = posixCommand(h, s)
	case needsShell, h.portable(), s.watches() && !h.windows():
		e.Bash = plainPosixCommand(h, s)
	default:
		e.Exec, e.Args = h.programPath(s.program()), new(s.arguments())
	}
	return e
}
