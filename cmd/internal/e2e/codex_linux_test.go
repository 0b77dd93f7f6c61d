package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rmguard/cmd/internal/agents/appserver"
	"rmguard/cmd/internal/agents/settings"
	"rmguard/testdata/testkit"
)

const (
	codexConfig = home + "/.codex/config.toml"
	codexHooks  = home + "/.codex/hooks.json"
)

// codexTrust returns what Codex makes of each hook, by its command's first word, after trusting those named.
func codexTrust(t *testing.T, trust ...string) string {
	t.Helper()
	server, err := appserver.Start("codex", home)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	listing, err := server.Hooks(project)
	for _, hook := range listing.Hooks {
		if err == nil && slices.Contains(trust, hook.Command) {
			err = server.SetStates(map[string]*appserver.State{hook.Key: {TrustedHash: hook.CurrentHash}})
		}
	}
	if err == nil {
		listing, err = server.Hooks(project)
	}
	if err != nil {
		t.Fatal(err)
	}
	var states []string
	for _, hook := range listing.Hooks {
		states = append(states, filepath.Base(strings.Fields(strings.TrimPrefix(hook.Command, "RMGUARD_WATCH=1"))[0])+"="+hook.TrustStatus)
	}
	return strings.Join(states, " ")
}

func TestCodexTrustsOnlyOurHookAndOthersKeepTheirs(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	entry := func(command string) string { return `{"type":"command","command":"` + command + `"}` }
	group := func(command string) string { return `{"matcher":"Bash","hooks":[` + entry(command) + `]}` }
	expect := func(got, want string) {
		t.Helper()
		if got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	testkit.Put(t, codexHooks, `{"hooks":{"PreToolUse":[`+group("stranger")+`]}}`)
	run(t, 0, "rmguard", "install")
	expect(codexTrust(t), "stranger=untrusted"+strings.Repeat(" rmguard-hook=trusted", 4)+" [=trusted"+strings.Repeat(" rmguard=trusted", 3))

	text, _ := settings.JSON{}.Add(read(t, codexHooks), group("later"), "hooks", "PreToolUse")
	testkit.Put(t, codexHooks, text)
	codexTrust(t, "later")
	run(t, 0, "rmguard", "uninstall")
	expect(codexTrust(t), "stranger=untrusted later=trusted")

	run(t, 0, "rmguard", "install")
	testkit.Put(t, codexHooks, strings.Replace(read(t, codexHooks), `"timeout":10}`, `"timeout":10},`+entry("sibling"), 1))
	codexTrust(t, "sibling")
	run(t, 0, "rmguard", "uninstall")
	expect(codexTrust(t), "stranger=untrusted later=trusted sibling=trusted")
	if config := read(t, codexConfig); strings.Count(config, "trusted_hash") != 2 || !strings.HasPrefix(config, codex.settings) {
		t.Errorf("config.toml:\n%s", config)
	}
}

func TestCodexConfigComesBackTheSame(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	for _, original := range []string{codex.settings, "\ufeff" + strings.ReplaceAll(codex.settings, "\n", "\r\n"), ""} {
		testkit.Put(t, codexConfig, original)
		mentions(t, run(t, 0, "rmguard", "install"), "codex     protected")
		installed := read(t, codexConfig)
		if run(t, 0, "rmguard", "install"); read(t, codexConfig) != installed {
			t.Error("a second install changed config.toml")
		}
		if run(t, 0, "rmguard", "uninstall"); read(t, codexConfig) != original || exists(codexHooks) {
			t.Errorf("%q became %q", original, read(t, codexConfig))
		}
	}
}

func TestCodexConfigComesBackAfterALayerAndMoreTrust(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	original := strings.TrimSpace(strings.ReplaceAll(codex.settings, "\n", "\r\n"))
	testkit.Put(t, codexConfig, original)
	run(t, 0, "rmguard", "install", "codex", "--shim")
	testkit.Put(t, codexHooks, strings.Replace(read(t, codexHooks), `"timeout": 30`, `"timeout": 40`, 1))
	run(t, 0, "rmguard", "install", "codex")
	if run(t, 0, "rmguard", "uninstall"); read(t, codexConfig) != original {
		t.Errorf("%q became %q", original, read(t, codexConfig))
	}
}

func TestStatusAndDoctorAgreeWithCodex(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	mentions(t, run(t, 0, "rmguard", "install", "--no-trust"), "awaiting trust")
	mentions(t, run(t, 1, "rmguard", "doctor"), "awaiting trust")
	if codex.session(t, step{command: deleteCanary}); exists(canary) {
		t.Error("Codex ran a hook that was awaiting trust")
	}

	for _, c := range [][3]string{
		{codexConfig, `pre_tool_use:0:0"]`, `pre_tool_use:0:0"]` + "\nenabled = false"},
		{codexHooks, `"timeout": 10`, `"timeout": 20, "statusMessage": "<é>"`},
		{codexHooks, `"PreToolUse": [`, `"PreToolUse": [{"hooks": []},`},
	} {
		run(t, 0, "rmguard", "doctor", "--fix")
		mentions(t, run(t, 0, "rmguard", "status"), "codex     protected")
		testkit.Put(t, c[0], strings.Replace(read(t, c[0]), c[1], c[2], 1))
		mentions(t, run(t, 0, "rmguard", "status"), "awaiting trust")
		mentions(t, run(t, 1, "rmguard", "doctor"), "awaiting trust")
	}
	run(t, 0, "rmguard", "doctor", "--fix")

	// Only Codex can tell that it drops this file.
	testkit.Put(t, codexHooks, strings.Replace(read(t, codexHooks), `{"hooks": []}`, `{"hooks": [{"type": "command"}]}`, 1))
	mentions(t, run(t, 1, "rmguard", "doctor"), "not among those that Codex loads")
}

// The first release wrote one entry, with the full path.
func TestAnUpgradeNeverLeavesCodexUnguarded(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install", "claude")
	const first = home + "/.rmguard/bin/rmguard-hook || { [ $? = 2 ] || echo 'rmguard: its hook did not run, so no command may. " +
		"Ask the user to run: rmguard doctor' >&2; exit 2; }"
	testkit.Put(t, codexHooks, `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"`+first+`","timeout":10}]}]}}`)
	codexTrust(t, first)
	mentions(t, run(t, 0, "rmguard", "doctor", "codex"), "lacks the entries for file tools, checkpoints and call points")

	mentions(t, run(t, 0, "rmguard", "install", "codex", "--no-trust"), "protected (shell only)")
	refused(t, codex.session(t, step{command: deleteCanary})[0])
	mentions(t, run(t, 0, "rmguard", "install", "codex"), "codex     protected\n")
	if states := codexTrust(t); strings.Count(states, "=trusted") != 8 {
		t.Errorf("got %s", states)
	}
}

func TestCodexGetsNothingWhenItCannotTrust(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	testkit.Put(t, codexConfig, codex.settings+"[features]\nhooks = false\n")
	mentions(t, run(t, 2, "rmguard", "install"), "[features]")

	testkit.Put(t, "/tmp/old/codex", "#!/bin/sh\necho 'unknown command app-server' >&2; exit 2\n")
	run(t, 0, "chmod", "+x", "/tmp/old/codex")
	t.Setenv("PATH", "/tmp/old:"+os.Getenv("PATH"))
	mentions(t, run(t, 2, "rmguard", "install"), "app-server is unavailable: it stopped, saying: unknown command app-server")
	if exists(codexHooks) || strings.Contains(read(t, codexConfig), "trusted_hash") {
		t.Error("something was written for Codex")
	}
}

func TestCodexInOtherSetUps(t *testing.T) {
	t.Run("zsh that talks, a linked CODEX_HOME and code mode", func(t *testing.T) {
		if !enter(t, codex, testkit.Sandbox{Shell: testkit.Need(t, "zsh")}) {
			return
		}
		testkit.Put(t, home+"/.zshenv", "echo hello\n")
		testkit.Put(t, home+"/dot \"files\"/config.toml", strings.Replace(codex.settings, `model = "mock"`, `model = "gpt-5.6-sol"`, 1))
		run(t, 0, "ln", "-s", home+"/dot \"files\"", home+"/link")
		t.Setenv("CODEX_HOME", home+"/link")
		mentions(t, run(t, 0, "rmguard", "install"), "codex     protected")
		run(t, 0, "rmguard", "doctor")
		refused(t, codex.session(t, step{tool: "exec", input: `text(await tools.exec_command({cmd: "` + deleteCanary + `"}))`})[0])
	})
	t.Run("PowerShell, as on Windows", func(t *testing.T) {
		sandbox := withPowerShell(t)
		sandbox.Shell, sandbox.Env = "/opt/pwsh/bin/pwsh", []string{"RMGUARD_HOME=" + home + "/O'Neil’s guard"}
		if !enter(t, codex, sandbox) {
			return
		}
		run(t, 0, "rmguard", "install")
		mentions(t, read(t, codexHooks), "LASTEXITCODE")
		told := codex.session(t, step{command: deleteCanary}, step{command: "rm -r build"})
		if refused(t, told[0]); exists(project + "/build") {
			t.Errorf("rm -r build did not run: %s", told[1])
		}
	})
}
