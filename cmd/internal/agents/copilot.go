package agents

import (
	"path/filepath"

	"rmguard/cmd/internal/agents/settings"
)

var copilot = described("copilot", Agent{
	majors:  []int{0, 1},
	ownFile: true,
	registry: hookList{
		format: settings.JSON{}, versioned: true,
		entry: func(h Host, s slot) entry {
			e := entry{Type: "command", TimeoutSec: s.seconds()}
			switch {
			case h.Project != "":
				e.Bash, e.PowerShell = plainPosixCommand(h, s), powerShellCommand(h, s)
			case h.portable(), s.watches() && !h.windows():
				e.Bash = plainPosixCommand(h, s)
			case s.role == opaqueRole: // for which a missing program would be a refusal
				e.PowerShell = powerShellCommand(h, s)
			default:
				e.Exec, e.Args = h.programPath(s.program()), new(s.arguments())
			}
			return e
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
