package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A change is made to a working install.
type change func(t *testing.T, h Host, a *Agent)

func editSettings(old, replacement string) change {
	return func(t *testing.T, h Host, a *Agent) {
		text := read(t, a.path(h))
		if !strings.Contains(text, old) {
			t.Fatalf("no %q in %s", old, text)
		}
		write(t, a.path(h), strings.Replace(text, old, replacement, 1))
	}
}

func addSetting(member string) change { return editSettings("{", "{"+member+",") }

func inHome(name, text string) change {
	return func(t *testing.T, h Host, _ *Agent) {
		text = strings.ReplaceAll(text, "$WORK", compact(h.Work))
		write(t, filepath.Join(h.Home, name), text)
	}
}

func inFolder(name, text string) change {
	return func(t *testing.T, h Host, a *Agent) { write(t, filepath.Join(a.folder(h), name), text) }
}

func withVariable(name, value string) change {
	return func(t *testing.T, _ Host, _ *Agent) { t.Setenv(name, value) }
}

func managedClaude(text string) change {
	return func(t *testing.T, h Host, _ *Agent) {
		if h.windows() {
			t.Skip("the path has a drive")
		}
		write(t, filepath.Join(h.root, "etc/claude-code/managed-settings.json"), text)
		write(t, filepath.Join(h.root, "Library/Application Support/ClaudeCode/managed-settings.json"), text)
	}
}

func both(first, second change) change {
	return func(t *testing.T, h Host, a *Agent) { first(t, h, a); second(t, h, a) }
}

const hooksOff = "[features]\nhooks = false\n"

func TestDoctorProvesAllThatEachAgentHas(t *testing.T) {
	hook := builtHook(t)
	for _, a := range All() {
		t.Run(a.Name, func(t *testing.T) {
			h := newHost(t)
			placeBoth(t, h, hook)
			mustInstall(t, h, a)
			if found := a.prove(h, registered(t, h, a)); len(found) > 0 {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestDoctorFindsEachWayOfTurningTheHookOff(t *testing.T) {
	hook := builtHook(t)
	for _, c := range []struct {
		agent       *Agent
		name        string
		change      change
		id, mention string // none if the change is harmless
	}{
		{&claude, "disableAllHooks", addSetting(`"disableAllHooks": true`), "switched-off", "disableAllHooks"},
		{&claude, "in the project", inHome("project/.claude/settings.json", `{"disableAllHooks": true}`), "switched-off", "project"},
		{&claude, "in local settings", inHome("project/.claude/settings.local.json", "\ufeff{\"disableAllHooks\": true}"), "switched-off", "settings.local.json"},
		{&claude, "overridden", both(addSetting(`"disableAllHooks": true`), inHome("project/.claude/settings.json", `{"disableAllHooks": false}`)), "", ""},
		{&claude, "managed only", managedClaude(`{"allowManagedHooksOnly": true}`), "switched-off", "allowManagedHooksOnly"},
		{&claude, "comment", editSettings("{", "{ // mine"), "bad-settings", "comment"},
		{&claude, "trailing comma", editSettings(`"block"`, `"block",`), "bad-settings", "trailing comma"},
		{&claude, "wrong type", addSetting(`"cleanupPeriodDays": "30"`), "bad-settings", "cleanupPeriodDays"},
		{&claude, "bare alias", inHome(".zshrc", "alias c='claude --model x --bare'\n"), "switched-off", "--bare"},
		{&claude, "safe mode alias", inHome(".bashrc", "c() { claude --safe-mode \"$@\"; }\n"), "switched-off", "--safe-mode"},
		{&claude, "innocent aliases", inHome(".bashrc", "# claude --bare\nalias c='claude; git init --bare'\n"), "", ""},
		{&claude, "bare variable", withVariable("CLAUDE_CODE_SIMPLE", "1"), "switched-off", "CLAUDE_CODE_SIMPLE"},
		{&claude, "safe mode variable", withVariable("CLAUDE_CODE_SAFE_MODE", "1"), "switched-off", "CLAUDE_CODE_SAFE_MODE"},
		{&claude, "variable in settings", addSetting(`"env": {"CLAUDE_CODE_SIMPLE": "1"}`), "switched-off", "env.CLAUDE_CODE_SIMPLE"},
		{&claude, "matcher", editSettings("Bash|PowerShell|", "Bash|"), "entry-changed", "settings.json"},
		{&claude, "async", editSettings(`"timeout"`, `"async": true, "timeout"`), "entry-changed", "settings.json"},
		{&claude, "more time", editSettings(`"timeout": 10`, `"name": "guard", "timeout": 30`), "", ""},
		{&claude, "entry removed", inFolder("settings.json", "{}"), "not-installed", "settings.json"},
		{&claude, "another folder", both(inHome("work/settings.json", "{}"), withVariable("CLAUDE_CONFIG_DIR", "~/work")), "not-installed", "work"},
		{&claude, "binary removed", func(t *testing.T, h Host, _ *Agent) { must(t, os.Remove(h.installedHook())) }, "hook-missing", hookName},
		{&claude, "binary swapped", func(t *testing.T, h Host, _ *Agent) {
			self, _ := os.Executable()
			placeHook(t, h, self)
			t.Setenv("RMGUARD_TEST_CRASH", "1")
		}, "canary-failed", "exit code 1"},

		{&claude, "CLI removed", func(t *testing.T, h Host, _ *Agent) { must(t, os.Remove(h.installed(cliName))) }, "checkpoint-failed", "no turn"},
		{&claude, "a hook that knows no file tool", func(t *testing.T, h Host, _ *Agent) {
			if h.windows() {
				t.Skip("the stand-in is a shell script")
			}
			const shellOnly = "#!/bin/sh\nread -r call\ncase $call in *" + canaryCommand + "*) echo '" + canaryRefusal + "' >&2; exit 2; esac\n"
			must(t, replaceProgram(h.installedHook(), shellOnly))
		}, "file-tools-failed", "exit code 0"},

		{&codex, "untrusted", inFolder("config.toml", ""), "awaiting-trust", "config.toml"},
		{&codex, "feature off", inFolder("config.toml", hooksOff), "switched-off", "[features]"},
		{&codex, "in a trusted project", both(inHome(".codex/config.toml", "[projects.$WORK]\ntrust_level = 'trusted'\n"),
			inHome("project/.codex/config.toml", hooksOff)), "switched-off", "project"},
		{&codex, "broken config", inFolder("config.toml", "model = "), "bad-settings", "config.toml"},
		{&codex, "alias", inHome(".zshrc", "alias cx='codex exec --ignore-user-config'\n"), "switched-off", "--ignore-user-config"},
		{&codex, "comment", editSettings("{", "{ // mine"), "bad-settings", "comment"},
		{&codex, "BOM", editSettings("{", "\ufeff{"), "bad-settings", "byte order mark"},
		{&codex, "unknown key", addSetting(`"$schema": "x"`), "bad-settings", "$schema"},
		{&codex, "fractional timeout", editSettings(`"PreToolUse"`, `"PreCompact": [{"hooks": [{"timeout": 1.5}]}], "PreToolUse"`), "bad-settings", "1.5"},
		{&codex, "bad onFailure", editSettings(`"PreToolUse"`, `"PreCompact": [{"hooks": [{"onFailure": "deny"}]}], "PreToolUse"`), "bad-settings", "deny"},
		{&codex, "exit code lost", editSettings("exit 2", "exit 0"), "canary-failed", "exit code 0"},

		{&gemini, "hooks off", addSetting(`"hooksConfig": {"enabled": false}`), "switched-off", "hooksConfig.enabled"},
		{&gemini, "in the project", inHome("project/.gemini/settings.json", "// off\n{\"hooksConfig\": {\"enabled\": false}}"), "switched-off", "project"},
		{&gemini, "by the administrator", both(inHome("system.json", `{"hooksConfig": {"enabled": false}}`),
			withVariable("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "~/system.json")), "switched-off", "system.json"},
		{&gemini, "disabled by name", both(editSettings(`"type"`, `"name": "guard", "type"`), addSetting(`"hooksConfig": {"disabled": ["guard"]}`)), "switched-off", "hooksConfig.disabled"},
		{&gemini, "untrusted folder", inHome(".gemini/trustedFolders.json", `{$WORK: "DO_NOT_TRUST"}`), "untrusted-folder", "project"},
		{&gemini, "trusted folder", inHome(".gemini/trustedFolders.json", `{$WORK: "TRUST_FOLDER"}`), "", ""},
		{&gemini, "untrusted by variable", withVariable("GEMINI_CLI_TRUST_WORKSPACE", "false"), "switched-off", "GEMINI_CLI_TRUST_WORKSPACE"},
		{&gemini, "timeout in seconds", editSettings("10000", "10"), "entry-changed", "settings.json"},

		{&qwen, "disableAllHooks", addSetting(`"disableAllHooks": true`), "switched-off", "disableAllHooks"},
		{&qwen, "in the project", inHome("project/.qwen/settings.json", `{"disableAllHooks": true}`), "switched-off", "project"},
		{&qwen, "safe mode", withVariable("QWEN_CODE_SAFE_MODE", "true"), "switched-off", "QWEN_CODE_SAFE_MODE"},
		{&copilot, "disableAllHooks", addSetting(`"disableAllHooks": true`), "switched-off", "rmguard.json"},
		{&copilot, "BOM", editSettings("{", "\ufeff{"), "bad-settings", "byte order mark"},
		{&cursor, "no version", editSettings(`"version": 1,`, ""), "entry-changed", "hooks.json"},
		{&cursor, "fails open", editSettings(": true", ": false"), "entry-changed", "hooks.json"},
		{&hermes, "no consent", inFolder("shell-hooks-allowlist.json", `{"approvals": []}`), "awaiting-trust", "allowlist"},
		{&hermes, "accepts every hook", both(inFolder("shell-hooks-allowlist.json", ""), editSettings("hooks:", "hooks_auto_accept: true\nhooks:")), "", ""},
		{&hermes, "safe mode", withVariable("HERMES_SAFE_MODE", "1"), "switched-off", "HERMES_SAFE_MODE"},
		{&opencode, "syntax error", editSettings("export default", "export defaul"), "entry-changed", "rmguard.js"},
		{&kimi, "unknown key", editSettings("timeout = 30", "timeout = 30\nname = 'x'"), "bad-settings", `"name"`},
		{&droid, "hooks off", addSetting(`"hooksDisabled": true`), "switched-off", "hooksDisabled"},
		{&droid, "in the project", inHome("project/.factory/hooks.json", `{"hooksDisabled": true}`), "switched-off", "project"},
		{&crush, "matcher", editSettings("^bash$", "^sh$"), "entry-changed", "crush.json"},
		{&opencode, "pure", withVariable("OPENCODE_PURE", "1"), "switched-off", "OPENCODE_PURE"},
	} {
		t.Run(c.agent.Name+"/"+c.name, func(t *testing.T) {
			h := newHost(t)
			placeBoth(t, h, hook)
			mustInstall(t, h, c.agent)
			found := func(f Finding) bool {
				return f.ID == c.id && f.Severity == Problem && strings.Contains(f.Message, c.mention) && f.Fix != ""
			}
			if before := c.agent.Status(h); c.id != "awaiting-trust" && slices.ContainsFunc(before.Findings, found) {
				t.Fatalf("before the change: %+v", before)
			}
			c.change(t, h, c.agent)
			got := c.agent.Prove(h)
			if (got.State == Protected) != (c.id == "") || c.id != "" && !slices.ContainsFunc(got.Findings, found) {
				t.Errorf("got %+v, want %q with %q", got, c.id, c.mention)
			}
		})
	}
}
