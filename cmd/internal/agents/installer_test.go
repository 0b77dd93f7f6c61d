package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/testdata/testkit"
)

// usersSettings is a file with another hook for the same event, one that mentions ours, and non-ASCII text.
func usersSettings(a *Agent) string {
	list, _ := a.registry.(hookList)
	other := `{"type": "command", "command": "audit --skip /opt/rmguard-hook && echo déjà <vu> \u00e9"}`
	switch {
	case a == &hermes:
		return "model: déjà  # mine\nhooks:\n  pre_tool_call:\n    - command: audit /opt/rmguard-hook\n"
	case a == &kimi:
		return "default_model = 'déjà'  # mine\n\n[[hooks]]\nevent = 'PreToolUse'\ncommand = 'audit /opt/rmguard-hook'\n\n# last\n[loop]\nsteps = 1\n"
	case list.atTop:
		return "{\n  \"showHookOutput\": true,\n  \"PreToolUse\": [\n    {\"hooks\": [" + other + "]}\n  ]\n}\n"
	case list.grouped:
		other = `{"matcher": "*", "hooks": [` + other + `]}`
	}
	first := `"description": "déjà"`
	if list.versioned {
		first = `"version": 1`
	}
	return fmt.Sprintf("{\n  %s,\n  \"hooks\": {\n    %q: [\n      %s\n    ]\n  }\n}\n", first, list.slots()[0].event, other)
}

func isPlugin(a *Agent) bool {
	_, isList := a.registry.(hookList)
	return !isList
}

func savedForms(a *Agent) map[string]string {
	if isPlugin(a) {
		return map[string]string{"empty": ""}
	}
	text := usersSettings(a)
	forms := map[string]string{
		"other hooks": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\ufeff" + text, "no last newline": strings.TrimSpace(text),
		"tabs": strings.ReplaceAll(text, "  ", "\t"), "comments": "// mine\n" + strings.Replace(text, ",\n", ", /* why */ // so\n", 1),
		"empty": "", "blank": "\n\n", "empty object": "{ }", "empty hooks": `{"hooks":{}}`,
	}
	if a == &kimi {
		delete(forms, "empty object")
		forms["comments"], forms["empty hooks"] = "# mine\n"+text+"# end\n", "hooks = [] # none\n[loop]\n"
	}
	if a == &hermes {
		forms["tabs"], forms["comments"] = text+"note: \"a\tb\"\t# tab\n", "# mine\n"+text+"# end\n"
	}
	return forms
}

func TestUninstallGivesBackTheSameBytes(t *testing.T) {
	// The agent itself drops such a file, so a hook in it would never run.
	refused := map[string]string{
		"codex/BOM": "byte order mark", "gemini/BOM": "byte order mark", "copilot/BOM": "byte order mark",
		"codex/comments": "comment", "claude/comments": "comment", "copilot/comments": "comment",
		"droid/BOM": "byte order mark", "crush/BOM": "byte order mark", "crush/comments": "comment",
		"augment/BOM": "byte order mark", "windsurf/BOM": "byte order mark", "goose/BOM": "byte order mark", "antigravity/BOM": "byte order mark",
		"windsurf/comments": "comment", "goose/comments": "comment", "antigravity/comments": "comment",
	}
	for _, a := range All() {
		for name, text := range savedForms(a) {
			t.Run(a.Name+"/"+name, func(t *testing.T) {
				h := newHost(t)
				write(t, a.path(h), text)
				before := testkit.Snapshot(t, a.folder(h), false)
				_, err := install(t, h, a)
				if cause := refused[a.Name+"/"+name]; cause != "" {
					if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), a.path(h)) {
						t.Errorf("got %v, want an error about the %s", err, cause)
					}
				} else {
					must(t, err)
					registered(t, h, a)
					installed := testkit.Snapshot(t, h.Home, true)
					if again := mustInstall(t, h, a); len(again.Changes) > 0 || testkit.Snapshot(t, h.Home, true) != installed {
						t.Errorf("a second install changed something: %v", again.Changes)
					}
					uninstall(t, h, a)
				}
				if after := testkit.Snapshot(t, a.folder(h), false); after != before {
					t.Errorf("was\n%s\nis\n%s\n%s", before, after, read(t, a.path(h)))
				}
			})
		}
	}
}

func TestUninstallRemovesWhatInstallMade(t *testing.T) {
	h := newHost(t)
	h.Dir = filepath.Join(h.root, "guard")
	before := testkit.Snapshot(t, h.Home, false)
	for _, a := range All() {
		mustInstall(t, h, a)
		uninstall(t, h, a)
	}
	if after := testkit.Snapshot(t, h.Home, false); after != before {
		t.Errorf("was\n%s\nis\n%s", before, after)
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	edit := strings.NewReplacer("audit", "inspect").Replace
	for _, a := range All() {
		if isPlugin(a) {
			continue
		}
		t.Run(a.Name, func(t *testing.T) {
			h := newHost(t)
			write(t, a.path(h), usersSettings(a))
			mustInstall(t, h, a)
			write(t, a.path(h), edit(read(t, a.path(h))))
			mustInstall(t, h, a)
			uninstall(t, h, a)
			if got, want := read(t, a.path(h)), edit(usersSettings(a)); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestUninstallWithoutTheManifest(t *testing.T) {
	for _, a := range All() {
		h := newHost(t)
		mustInstall(t, h, a)
		must(t, os.Remove(manifestPath(h.Dir)))
		uninstall(t, h, a)
		if file, _ := settings.Read(a.path(h)); mentionsUs(file.Text) || a.ownFile && file.Exists {
			t.Errorf("%s is left with %q", a.Name, file.Text)
		}
	}
}

func TestFolderVariables(t *testing.T) {
	for variable, a := range map[string]*Agent{
		"CODEX_HOME": &codex, "CLAUDE_CONFIG_DIR": &claude, "GEMINI_CLI_HOME": &gemini, "HERMES_HOME": &hermes,
		"COPILOT_HOME": &copilot, "QWEN_HOME": &qwen, "XDG_CONFIG_HOME": &opencode,
		"KIMI_CODE_HOME": &kimi, "FACTORY_HOME_OVERRIDE": &droid, "CRUSH_GLOBAL_CONFIG": &crush,
	} {
		h := newHost(t)
		moved := filepath.Join(h.root, "moved")
		t.Setenv(variable, moved)
		if path := mustInstall(t, h, a).Changes[0].After.Path; !strings.HasPrefix(path, moved) {
			t.Errorf("with %s, wrote %s", variable, path)
		}
		t.Setenv(variable, "")
		uninstall(t, h, a)
		if _, err := os.Stat(moved); err == nil {
			t.Errorf("uninstall without %s left\n%s", variable, testkit.Snapshot(t, moved, false))
		}
	}
}

func TestInstallKeepsALinkAndAModeAndOneBackup(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	h := newHost(t)
	target := filepath.Join(h.Home, "dotfiles", "claude.json")
	write(t, target, "{}\n")
	must(t, os.Chmod(target, 0o640))
	link(t, "../dotfiles/claude.json", claude.path(h))
	mustInstall(t, h, &claude)
	write(t, target, strings.Replace(read(t, target), `"timeout": 10`, `"timeout": 1`, 1))
	mustInstall(t, h, &claude)

	info, err := os.Stat(target)
	must(t, err)
	if _, err := os.Readlink(claude.path(h)); err != nil || info.Mode() != 0o640 || !strings.Contains(read(t, target), `"timeout": 10`) {
		t.Errorf("link: %v, mode %v, text %s", err, info.Mode(), read(t, target))
	}
	backups, _ := filepath.Glob(filepath.Join(h.Dir, "backups", "*"))
	if len(backups) != 1 || read(t, backups[0]) != "{}\n" {
		t.Errorf("backups: %q", backups)
	}
}

func TestAFailedInstallChangesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		agent      *Agent
		file, text string
		mode       os.FileMode
		want       string
	}{
		"broken":           {&claude, "settings.json", `{"model": }`, 0o644, "not valid JSON: line 1"},
		"wrong shape":      {&qwen, "settings.json", `{"hooks": []}`, 0o644, "hooks is not an object"},
		"read-only":        {&claude, "settings.json", `{}`, 0o444, "read-only"},
		"another's plugin": {&opencode, "plugins/rmguard.js", "export {}", 0o644, "did not write it"},
		"broken consent":   {&hermes, "shell-hooks-allowlist.json", "{", 0o644, "shell-hooks-allowlist.json untouched"},
		"hidden hooks":     {&droid, "settings.json", `{"hooks": {"Stop": [{"hooks": []}]}}`, 0o644, "would hide the Stop hooks"},
		"hidden file":      {&droid, "hooks/hooks.json", `{}`, 0o644, "move that file"},
		"no codex":         {&codex, "hooks.json", "{}", 0o644, "codex is not on the PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			path := filepath.Join(c.agent.folder(h), c.file)
			write(t, path, c.text)
			must(t, os.Chmod(path, c.mode))
			before := testkit.Snapshot(t, c.agent.folder(h), false)
			i, err := Open(h, Options{})
			must(t, err)
			defer i.Close()
			if _, err := i.Install(c.agent); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if after := testkit.Snapshot(t, c.agent.folder(h), false); after != before || len(i.manifest.Files) > 0 {
				t.Errorf("was\n%s\nis\n%s\ntracking %v", before, after, i.manifest.Files)
			}
		})
	}
}

func TestInstallReplacesOlderEntries(t *testing.T) {
	h := newHost(t)
	write(t, claude.path(h), `{"hooks": {"PreToolUse": [
		{"matcher": "Bash|Edit", "hooks": [{"command": "\"C:\\Old Place\\rmguard-hook.exe\" --shell cmd"}, {"command": "lint"}]},
		{"matcher": "Bash", "hooks": [{"command": "~/bin/rmguard-hook", "timeout": "soon"}]}]}}`)
	mustInstall(t, h, &claude)
	text := read(t, claude.path(h))
	if r := registered(t, h, &claude); strings.Contains(text, "Old Place") || strings.Contains(text, "soon") || !strings.Contains(text, `"lint"`) || len(r.entries[0].shellOption()) != 2 {
		t.Errorf("got %s", text)
	}
}

func TestCodexGroupsKeepTheirPositions(t *testing.T) {
	h := newHost(t)
	mustInstall(t, h, &codex)
	later := `{"hooks":[{"command":"later"}]}`
	text, err := settings.JSON{}.Add(read(t, codex.path(h)), later, "hooks", "PreToolUse")
	must(t, err)
	write(t, codex.path(h), text)
	uninstall(t, h, &codex)
	if got, _ := (settings.JSON{}).Value(read(t, codex.path(h)), "hooks", "PreToolUse"); got != `[{"hooks":[]},{"hooks":[]},{"hooks":[]},`+later+`]` {
		t.Errorf("got %s", got)
	}
}

func TestANewerManifestIsLeftAlone(t *testing.T) {
	h := newHost(t)
	write(t, manifestPath(h.Dir), `{"version": 2, "files": []}`)
	if _, err := Open(h, Options{}); err == nil || !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("got %v", err)
	}
}
