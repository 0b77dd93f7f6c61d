package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/agents/settings"
)

var claude = described("claude", Agent{
	majors:       []int{1, 2},
	failureSince: "2.0.76",
	reloads:      true,
	registry: hookList{
		format: settings.JSON{ByteOrderMark: true}, grouped: true,
		guests: []string{"grok", "devin"}, entry: claudeEntry,
		earlierShellMatchers: map[release]string{
			firstRelease:  "Bash|PowerShell|Monitor",
			secondRelease: "Bash|PowerShell|Monitor|run_terminal_command|run_terminal_cmd|exec",
		},
		launch: func(h Host, e entry) []string {
			if e.Args != nil {
				return e.words()
			}
			return inShell("/bin/sh")(h, e)
		},
	},
	companion: grokInterrupt,
	signs:     func(h Host) []string { return []string{grokFolder(h)} },
	switches:  claudeSwitches,
	offFlags:  []string{"--bare", "--safe-mode"},
})

// claudeEntry does without a shell where that costs nothing. With args there is none, but then ~ is not expanded.
func claudeEntry(h Host, s slot) entry {
	e := entry{Type: "command", Command: plainPosixCommand(h, s), Timeout: s.seconds()}
	if s.guards() && h.Project == "" {
		e.OnFailure = "block"
	}
	plain, isPlain := h.plainPath(s.program())
	switch {
	case s.role == failureRole && (h.noFailureEvent || h.Project != ""): // A colleague's version may be too old.
		return entry{}
	case h.writtenBy != thisRelease:
		if h.ownWindows() {
			e.Command, e.Args = h.programPath(s.program()), new(s.arguments())
		}
	case h.Project != "":
		e.PowerShell = powerShellCommand(h, s) // for Copilot CLI on Windows, which would deny a call over the POSIX text
	case h.windows() && s.role == noticeRole:
		return entry{} // The shell there is Git Bash or PowerShell, and no text suits both.
	case h.windows(), s.guards() && isPlain && !h.portable():
		// Cursor, Grok Build and Claude Code before 2.1.139 drop args and use a shell, so the command must do alone.
		arguments := []string{}
		if !s.ofTurn() {
			arguments = slices.DeleteFunc(s.arguments(), func(argument string) bool { return argument == askFlag })
		}
		e.Command, e.Args = filepath.ToSlash(plain), &arguments
	case s.guards():
		e.Command = posixExec + e.Command
	}
	return e
}

func grokFolder(h Host) string { return h.pathFrom("GROK_HOME", ".grok") }

// grokInterrupt gives Grok Build the one event that Claude Code's settings have no name for.
func grokInterrupt(h Host, _ string) (path, text string) {
	path = filepath.Join(grokFolder(h), "hooks", "rmguard.json")
	if !isFolder(grokFolder(h)) {
		return path, ""
	}
	s := slot{role: interruptRole, agent: "grok"}
	hook := group[entry]{Hooks: []entry{{Type: "command", Command: systemCommand(h, s), Timeout: turnSeconds}}}
	return path, `{"hooks":{` + compact(recordOf("grok").InterruptEvent) + `:[` + compact(hook) + "]}}\n"
}

func claudeSwitches(h Host, folder string) []Finding {
	user := filepath.Join(folder, "settings.json")
	managed := h.systemFile("", "/etc/claude-code/managed-settings.json",
		"/Library/Application Support/ClaudeCode/managed-settings.json", `C:\Program Files\ClaudeCode\managed-settings.json`)
	files := slices.Concat([]string{user}, h.projectFiles(".claude/settings.json", ".claude/settings.local.json"), []string{managed})
	var found []Finding
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		if value, path := lastSetting(files, "env", name); isOn(strings.Trim(value, `"`)) {
			found = append(found, switchedOff(path+" sets env."+name+", which turns hooks off", "remove that setting"))
		}
		found = append(found, variablesSet(name)...)
	}
	if path, isPlain := h.plainPath(hookName); h.ownWindows() && !isPlain {
		found = append(found, Finding{
			ID: "path-needs-quotes", Severity: Warning, Fix: "set RMGUARD_HOME to a path without spaces or punctuation, and install again",
			Message: "Cursor, Grok Build and Claude Code before 2.1.139 cannot start " + path + " from these settings",
		})
	}
	return slices.Concat(found,
		settingIs("true", files, "disableAllHooks"),
		settingIs("true", []string{managed}, "allowManagedHooksOnly"),
		claudeWrongTypes(user),
	)
}

// claudeWrongTypes looks at the well-known keys, since one value of the wrong type makes Claude Code drop the file.
func claudeWrongTypes(path string) (found []Finding) {
	for _, kind := range []struct {
		name, starts string
		keys         []string
	}{
		{"a number", "0123456789", []string{"cleanupPeriodDays"}},
		{"a string", `"`, []string{"model", "apiKeyHelper", "outputStyle", "language"}},
		{"true or false", "tf", []string{"disableAllHooks", "includeCoAuthoredBy", "alwaysThinkingEnabled", "enableAllProjectMcpServers"}},
		{"an object", "{", []string{"env", "permissions", "statusLine", "enabledPlugins", "sandbox"}},
	} {
		for _, key := range kind.keys {
			if value, _ := lastSetting([]string{path}, key); value != "" && !strings.Contains(kind.starts, value[:1]) {
				found = append(found, fileDropped(path, key+" is not "+kind.name))
			}
		}
	}
	return found
}
