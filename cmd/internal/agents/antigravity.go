package agents

import "rmguard/cmd/internal/agents/settings"

var antigravity = described("antigravity", Agent{
	majors: []int{1},
	registry: hookList{
		format: settings.JSON{}, grouped: true, anchored: true, namesAgent: true, guardExplains: true, bundle: cliName,
		// It denies a call whose hook has failed.
		entry: func(h Host, s slot) entry {
			e := entry{Type: "command", Command: posixCommand(h, s), Timeout: s.seconds()}
			if h.windows() {
				e.Command = "" // Quotes do not come through to cmd there.
				if path, isPlain := h.plainPath(hookName); isPlain {
					e.Command = joinWords(path, s.arguments())
				}
			}
			return e
		},
		launch: inShOrCmd,
	},
	switches: noSwitches,
	payload:  `{"conversationId":"doctor","workspacePaths":[$CWD],"toolCall":{"name":$TOOL,"args":$INPUT}}`,
})
