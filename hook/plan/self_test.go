package plan

import (
	"strings"
	"testing"

	"rmguard/hook/agent"
	"rmguard/hook/rule"
)

const claudeSettings = `{
  "model": "opus",
  "permissions": {"allow": ["Bash(rmguard-hook:*)"]},
  "hooks": {
    "PreToolUse": [
      {"matcher": "Bash", "hooks": [{"type": "command", "command": "~/.rmguard/bin/rmguard-hook", "timeout": 10}]},
      {"matcher": "Write|Edit", "hooks": [{"type": "command", "command": "~/.rmguard/bin/rmguard-hook", "timeout": 10}]}
    ],
    "Stop": [{"hooks": [{"type": "command", "command": "~/.rmguard/bin/rmguard", "args": ["turn-event", "claude", "end"]}]}]
  }
}`

func TestTheHookStaysInTheSettings(t *testing.T) {
	const file = "~/.claude/settings.json"
	s := setting{files: map[string]string{
		file: claudeSettings, "empty.json": "{}", "same.json": claudeSettings, "testdata/.claude/settings.json": claudeSettings,
		"~/backup/.claude/settings.json": "{}",
	}}
	s.refuses(t, rule.SelfProtection, "rm "+file, "rm -r ~/.claude", "rm -r ~/.claude/*", "echo {} > "+file, "cp empty.json "+file, "echo x >> "+file, "cp -r ~/backup/.claude ~/",
		"sed -i /rmguard/d "+file, "jq 'del(.hooks)' "+file+" > /tmp/s && mv /tmp/s "+file,
		write(file, ""), write(file, `{"note": "rmguard-hook"}`), remove(file), move(file, "s.json"), move("empty.json", file),
		edit(file, "rmguard/bin/rmguard-hook", "true"), edit(file, `"Write|Edit"`, `"Nothing"`), edit(file, "PreToolUse", "PostToolUse"),
		edit(file, `"timeout": 10`, `"timeout": 0`), edit(file, `"turn-event"`, `"version"`), edit(file, `"opus",`, `"opus"`),
		edit(file, `"model"`, `"disableAllHooks": true, "model"`), edit(file, `"model"`, `"env": {"RMGUARD_HOME": "/tmp"}, "model"`),
		edit(file, `"hooks":   {`, `"old": {`), edit(file, "  }\n}", "  },\n  \"hooks\": {}\n}"),
		write(".claude/settings.local.json", `{"disableAllHooks": true}`))
	s.passes(t, "cp same.json "+file, "cp "+file+" copy.json", "sed -i s/opus/sonnet/ "+file, "touch "+file, "rm -r testdata",
		edit(file, "opus", "sonnet"), edit(file, `"Bash(rmguard-hook:*)"`, ""), write(file, strings.Join(strings.Fields(claudeSettings), " ")),
		edit(file, `"PreToolUse": [`, `"PreToolUse": [{"matcher": "Read", "hooks": [{"command": "lint"}]},`),
		write(".claude/settings.local.json", `{"disableAllHooks": false}`), write("testdata/.claude/settings.json", ""))
}

func TestSettingsAreReadHoweverTheyWereSaved(t *testing.T) {
	const file = "~/.gemini/settings.json"
	for _, text := range []string{
		"\ufeff" + claudeSettings, strings.ReplaceAll(claudeSettings, "\n", "\r\n"), "// mine\n" + claudeSettings,
		strings.ReplaceAll(claudeSettings, "\n", ""),
	} {
		s := setting{files: map[string]string{file: text}}
		s.passes(t, edit(file, "opus", "sonnet"))
		s.refuses(t, rule.SelfProtection, edit(file, "bin/rmguard-hook", "true"), edit(file, `"opus",`, "\"opus\",\n\"disableAllHooks\": true,"))
	}
}

func TestEveryAgentsHookFileIsGuarded(t *testing.T) {
	for _, record := range agent.All() {
		var files []string
		s := setting{env: map[string]string{}, files: map[string]string{}}
		for _, folder := range record.Folders {
			if folder.Variable != "" {
				s.env[folder.Variable] = "/srv/" + folder.Variable
			}
		}
		for _, folder := range record.SettingsFolders(s.disk()) {
			if record.File != "" {
				files = append(files, folder+"/"+record.File)
			}
			if record.Profiles != "" {
				files = append(files, folder+"/"+record.Profiles+"/work/"+record.File)
			}
		}
		for _, file := range append(files, record.ProjectFiles...) {
			s.files = map[string]string{file: "run rmguard-hook\n"}
			s.refuses(t, rule.SelfProtection, "rm "+file, write(file, "nothing\n"))
		}
	}
}

func TestSettingsAreGuardedBehindLinksAndInFolders(t *testing.T) {
	s := setting{
		files: map[string]string{"~/dotfiles/claude.json": claudeSettings, ".codex/hooks.json": claudeSettings, "/srv/guard/config.toml": ""},
		links: map[string]string{"~/.claude/settings.json": "~/dotfiles/claude.json", "~/.rmguard": "/srv/guard"},
	}
	s.refuses(t, rule.SelfProtection, "rm ~/dotfiles/claude.json", "rm ~/.claude/settings.json", "rm -r ~/dotfiles", "rm -r .codex", "rm ~/.rmguard",
		"rm -r /srv/guard", write("~/.claude/settings.json", "{}"), write("~/.rmguard/suspended", ""))
}

func TestCodexKeepsItsTrust(t *testing.T) {
	const file = "~/.codex/config.toml"
	s := setting{files: map[string]string{
		"~/.codex/hooks.json": claudeSettings, file: "model = \"a\"\n[hooks.state.\"hooks.json:pre_tool_use:0:0\"]\ntrusted_hash = \"sha256:1\"\n",
	}}
	s.refuses(t, rule.SelfProtection, "rm "+file, edit(file, "sha256:1", "0"), edit(file, "trusted", "enabled = false\ntrusted"),
		`printf '[features]\nhooks = false\n' >> `+file, write(file, `model = "b"`))
	s.passes(t, edit(file, `"a"`, `"b"`), `printf '[mcp_servers.x]\nenabled = false\n' >> `+file)
}

func TestAProjectsConfigOnlyTightens(t *testing.T) {
	const file = ".rmguard.toml"
	s := setting{files: map[string]string{file: "profile = \"strict\"\nprotect = [\"docs\"]\nread_only = [\".env\"]\npacks = [\"redis\"]\n"}}
	s.refuses(t, rule.SelfProtection, ": > "+file, "truncate -s0 "+file, "mv "+file+" off", "sed -i /protect/d "+file, "cp README.md "+file,
		write(file, "# nothing"), remove(file), edit(file, "strict", "standard"), edit(file, `"docs"`, ""), edit(file, `"docs"`, `"docs/a.md"`),
		edit(file, "read_only", "#"), edit(file, `"redis"`, `"mysql"`), edit(file, "]", ""))
	s.passes(t, edit(file, `"docs"`, `"docs", "src"`), edit(file, `"redis"`, `"all"`), edit(file, "", "# why\n"), "echo '# why' >> "+file,
		write("testdata/"+file, ""))
	setting{}.passes(t, write(file, `protect = ["docs"]`))
}

func TestAnAgentMayOnlyTightenByCommand(t *testing.T) {
	s := setting{files: map[string]string{"~/.claude/settings.json": claudeSettings, "~/.rmguard/config.toml": "", ".rmguard.toml": ""}}
	for _, args := range []string{
		"suspend", "suspend --for 1h", "-- suspend", "uninstall claude", "allow", "allow 7k2m9x", "undo --purge", "undo --purge=true",
		"undo --purge=1", "undo --yes --purge=YES", "packs disable redis", "turn-event claude prompt", `"$(tool)"`, "config set undo false",
		"config set protect ~/a", "config set --add allow ~", "config set --add=false packs redis", "config set limits.undo_keep_days 1",
		"config unset protect --project", "config unset profile", "config set disable workspace -- -h",
		"restore ~/.claude/settings.json --yes", "restore --at 2h .rmguard.toml", "restore config.toml --to ~/.rmguard", "undo --to=$HOME/.rmguard/x",
	} {
		s.refuses(t, rule.SelfProtection, "rmguard "+args)
	}
	s.refuses(t, rule.ProtectedPath, "rmguard restore ~/.ssh/id_ed25519")
	for _, args := range []string{
		"", "status", "suspend --help", "resume", "allow --list", "undo", "undo --purge=false", "undo --to /tmp/back", "packs enable redis",
		"config", "config get undo", "config set --add protect docs", "config set profile strict", "config set undo true", "config unset allow",
		"protect --read-only .env", "history", "diff notes.txt", "restore notes.txt --yes", "restore ~/.claude/settings.json --to /tmp/look",
		"rewind --yes", "redo", "check 'rmguard suspend'",
	} {
		s.passes(t, "rmguard "+args)
	}
}

func TestAnAgentCannotSpeakAsTheUser(t *testing.T) {
	var s setting
	s.refuses(t, rule.SelfProtection, `claude -p --resume 1 "rmguard allow"`, `codex exec resume --last 'rmguard allow 7k2m9x'`,
		`echo "rmguard allow" | gemini`, `qwen --prompt="RMGUARD  allow"`, "opencode run rmguard allow", `tmux send-keys -t 0 "rmguard allow" Enter`,
		`screen -X stuff "rmguard allow\n"`, `echo '{"hook_event_name":"UserPromptSubmit","prompt":"rmguard allow"}' | rmguard-hook`,
		`echo '{"prompt":"go"}' | ~/.rmguard/bin/rmguard turn-event claude prompt`)
	s.passes(t, `claude -p "what does rmguard allow do?"`, "codex --version", "tmux ls", `git commit -m "rmguard allow"`,
		`echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | rmguard-hook`)
}

func TestWriteGuard(t *testing.T) {
	s := setting{config: `read_only = ["**/.env"]`, files: map[string]string{"~/.claude/settings.json": claudeSettings, ".rmguard.toml": ""}}
	guard := WriteGuard(s.disk(), workspace)
	for name, refused := range map[string]bool{
		"~/.claude/settings.json": true, ".rmguard.toml": true, "~/.rmguard/new": true, ".env": true, "~/.ssh/id_ed25519": true,
		"notes.txt": false, "src": false, "gone/.env": false, "~/.ssh/id_gone": false, ".claude/settings.local.json": true,
	} {
		if refusal := guard(at(name)); (refusal != nil) != refused {
			t.Errorf("%s: %+v", name, refusal)
		}
	}
}
