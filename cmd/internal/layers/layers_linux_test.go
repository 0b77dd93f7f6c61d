package layers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/agents"
	"rmguard/testdata/testkit"
)

// enter gives a sandbox with the real Codex on the PATH, and a home that has an awkward name and some dotfiles.
func enter(t *testing.T) (agents.Host, bool) {
	sandbox := testkit.Sandbox{Shell: "/bin/zsh", Env: []string{"PATH=/opt/codex/bin:/usr/bin:/bin"}}
	if !testkit.Inside() {
		testkit.Need(t, "zsh")
		testkit.Need(t, "fish")
		found, _ := filepath.Glob(filepath.Join(testkit.Clients(), "node_modules/@openai/codex-linux-*/vendor/*"))
		if len(found) == 0 {
			testkit.Skip(t, "needs Codex in "+testkit.Clients())
		}
		sandbox.ReadOnly = map[string]string{"/opt/codex": found[0]}
	}
	if !sandbox.Enter(t) {
		return agents.Host{}, false
	}
	home := testkit.SandboxHome + "/o'b é"
	t.Setenv("HOME", home)
	for name, text := range map[string]string{
		".bashrc": "# no last line break", ".zshrc": "", ".config/fish/config.fish": "# fish\n", ".config/opencode/opencode.json": "{}",
		".gemini/settings.json": "{}", ".codex/config.toml": "sandbox_mode = \"danger-full-access\"\n",
		".claude/settings.json": "{\n\t\"hooks\": {\"SessionStart\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"true\"}]}]}\n}",
		".rmguard/bin/rmguard":  "#!/bin/sh\necho stand-in\n",
	} {
		testkit.Put(t, filepath.Join(home, name), text)
	}
	if err := os.Chmod(home+"/.rmguard/bin/rmguard", 0o755); err != nil {
		t.Fatal(err)
	}
	return agents.Host{OS: "linux", Home: home, Dir: home + "/.rmguard", Work: home}, true
}

func states(t *testing.T, h agents.Host) (all string) {
	report, err := Report(h)
	if err != nil {
		t.Fatal(err)
	}
	for _, status := range report {
		all += fmt.Sprintf("%s/%s=%s ", status.Name, status.Agent, status.State)
	}
	return all
}

// dotfiles leaves out what Codex and the shells make for themselves.
func dotfiles(t *testing.T, h agents.Host) string {
	for _, scratch := range []string{".codex/tmp", ".local", ".cache", ".config/fish/fish_variables", ".config/fish/completions", ".config/fish/conf.d", ".config/fish/functions"} {
		testkit.Erase(t, filepath.Join(h.Home, scratch))
	}
	return testkit.Snapshot(t, h.Home, false)
}

func TestEveryLayerWorksAndComesOutAgain(t *testing.T) {
	h, inside := enter(t)
	if !inside {
		return
	}
	before := dotfiles(t, h)
	request := Request{Agents: agents.All(), Strict: true, DryRun: true, Confirm: func(agents.Change) bool { return true }}
	if result, err := Install(h, request); err != nil || len(result.Changes) == 0 || dotfiles(t, h) != before || strings.Contains(states(t, h), "=on") {
		t.Fatalf("dry run: %+v, %v", result, err)
	}
	request.DryRun = false
	if _, err := Install(h, request); err != nil {
		t.Fatal(err)
	}
	expect := func(want, script string) {
		t.Helper()
		if out, _ := exec.Command("sh", "-c", script).CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s: got %q, want %q", script, out, want)
		}
	}
	var claude struct {
		Hooks struct{ SessionStart []sessionGroup }
	}
	text, _ := os.ReadFile(h.Home + "/.claude/settings.json")
	if err := json.Unmarshal(text, &claude); err != nil {
		t.Fatal(err)
	}
	expect("stand-in", "CLAUDE_ENV_FILE=/tmp/env\n"+claude.Hooks.SessionStart[1].Hooks[0].Command+"\n. /tmp/env; unlink")
	expect("stand-in", "CODEX_THREAD_ID=1 zsh -c rm")
	expect("missing operand", "zsh -c rm")
	for _, shell := range []string{"bash", "zsh", "fish"} {
		expect("stand-in", shell+" -ic rm")
		expect("missing operand", shell+" -ic unlink")
	}
	expect(`"decision":"forbidden"`, "codex execpolicy check --rules ~/.codex/rules/rmguard.rules -- git clean -fd")

	request.Interactive = true
	if result, err := Install(h, request); err != nil || len(result.Changes) != 3 {
		t.Fatalf("the second install changed %+v, %v", result.Changes, err)
	}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		expect("stand-in", shell+" -ic unlink")
	}
	if all := states(t, h); strings.Count(all, "=on") != 10 {
		t.Errorf("states: %s", all)
	}
	testkit.Erase(t, h.Home+"/.zshenv")
	if all := states(t, h); !strings.Contains(all, "shim/codex=broken") || strings.Count(all, "=on") != 9 {
		t.Errorf("states: %s", all)
	}

	codex, _ := agents.Named([]string{"codex"})
	if _, err := Uninstall(h, codex); err != nil || strings.Count(states(t, h), "/codex=off") != 3 || !strings.Contains(states(t, h), "shim/claude=on") {
		t.Errorf("%v; states: %s", err, states(t, h))
	}
	t.Setenv("CLAUDE_CONFIG_DIR", "/tmp/elsewhere")
	if _, err := Uninstall(h, nil); err != nil {
		t.Fatal(err)
	}
	if after := dotfiles(t, h); after != before {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
}

func TestCodexKeepsItsSettingsWithoutConsentOrAWorkingCheck(t *testing.T) {
	h, inside := enter(t)
	if !inside {
		return
	}
	if err := checkRules("prefix_rule("); err == nil || !strings.Contains(err.Error(), "execpolicy") {
		t.Errorf("broken rules gave %v", err)
	}
	if checkRules("") == nil {
		t.Error("empty rules passed")
	}
	t.Setenv("PATH", "/usr/bin/nowhere")
	_, err := Install(h, Request{Agents: agents.All(), Strict: true, Confirm: func(agents.Change) bool { return false }})
	all := states(t, h)
	if err == nil || !strings.Contains(all, "codex-rules/codex=off") || !strings.Contains(all, "codex-sandbox/codex=off") || !strings.Contains(all, "shim/codex=on") {
		t.Errorf("%v; states: %s", err, all)
	}
}
