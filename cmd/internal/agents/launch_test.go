package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// placeHook puts a program where the agents look for the hook.
func placeHook(t *testing.T, h Host, program string) {
	t.Helper()
	must(t, replaceProgram(h.installedHook(), read(t, program)))
}

func builtHook(t *testing.T) string {
	return filepath.Join(testkit.Build(t, runtime.GOOS), binaryNames()[0])
}

// placeBoth puts the built hook in place, and the CLI that stands beside it.
func placeBoth(t *testing.T, h Host, hook string) {
	t.Helper()
	placeHook(t, h, hook)
	cli := filepath.Join(filepath.Dir(hook), binaryNames()[1])
	if os.Link(cli, h.installed(cliName)) != nil {
		must(t, replaceProgram(h.installed(cliName), read(t, cli)))
	}
}

// checkLaunch runs an agent's entry as the agent would. Entries that block on a failure by themselves must do so.
func checkLaunch(t *testing.T, h Host, a *Agent, hook string, blocksByItself bool) {
	placeHook(t, h, hook)
	mustInstall(t, h, a)
	r := registered(t, h, a)
	launch := func(command string) answer {
		return a.launch(probe{place: a.launchers(h, r)[0], dir: h.Work, subject: command})
	}
	if got := launch(canaryCommand); !got.refusedCanary() || strings.Contains(got.stdout, canaryRefusal) == (a == &windsurf) {
		t.Errorf("refusal: %+v from %q", got, r.argv)
	}
	if got := launch("ls"); got.code != 0 || got.stderr != "" {
		t.Errorf("pass: %+v", got)
	}
	if !blocksByItself {
		return
	}
	self, err := os.Executable()
	must(t, err)
	placeHook(t, h, self)
	t.Setenv("RMGUARD_TEST_CRASH", "1")
	crashed := launch("ls")
	must(t, os.Remove(h.installedHook()))
	for _, got := range []answer{crashed, launch("ls")} {
		if got.code != 2 || !strings.Contains(got.stderr, didNotRun) {
			t.Errorf("failure: %+v", got)
		}
	}
}

func TestEntriesSurviveAnOddPath(t *testing.T) {
	hook := builtHook(t)
	odd := "Zoë O'Neil’s (a&b) 100%; `x` #1"
	if runtime.GOOS != "windows" {
		odd += ` $HOME ${HOME} "q" *`
	}
	for _, a := range All() {
		t.Run(a.Name, func(t *testing.T) {
			h := newHost(t)
			if a != &antigravity || !h.windows() {
				h.Dir = filepath.Join(h.Home, odd)
			}
			checkLaunch(t, h, a, hook, slices.Contains([]*Agent{&codex, &gemini, &qwen, &windsurf}, a) ||
				!h.windows() && slices.Contains([]*Agent{&kimi, &droid, &crush, &augment, &goose, &antigravity}, a))
		})
	}
}

func TestWindowsEntriesInPowerShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("TestEntriesSurviveAnOddPath runs them natively")
	}
	pwsh, hook := testkit.Need(t, "pwsh"), builtHook(t)
	for _, a := range All() {
		t.Run(a.Name, func(t *testing.T) {
			h := newHost(t)
			h.OS, h.Dir = "windows", filepath.Join(h.Home, "Zoë O'Neil’s (a&b) $1; `x`")
			if a == &antigravity {
				h.Dir = filepath.Join(h.Home, "Zoë") // It cannot quote a path there.
			}
			t.Setenv("PATH", filepath.Dir(pwsh)+":/usr/bin:/bin")
			t.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
			t.Setenv("POWERSHELL_UPDATECHECK", "Off")
			checkLaunch(t, h, a, hook, a == &codex)
		})
	}
}

func TestPowerShellEntriesDoNoHarmWithoutRmguard(t *testing.T) {
	pwsh, h := testkit.Need(t, "pwsh"), newHost(t)
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+"/usr/bin")
	t.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	h.OS = "windows"
	slots := codex.registry.(hookList).slots()
	for _, command := range []string{powerShellCommand(h, slot{role: promptRole, agent: "codex"}), powerShellCommand(h.ForProject(), slots[0])} {
		argv := append([]string{pwsh}, inPowerShell(command)[1:]...)
		if got := codex.launch(probe{place: place{argv: argv}, dir: h.Work}); got != (answer{}) {
			t.Errorf("%s: %v", command, got)
		}
	}
}

// Cursor, Grok Build and an older Claude Code hand the command alone to a shell.
func TestClaudesEntriesOnWindowsWorkWithoutTheirArguments(t *testing.T) {
	hook, h := builtHook(t), posixHost(t)
	h.OS = "windows"
	placeHook(t, h, hook)
	must(t, replaceProgram(h.installed(cliName), read(t, filepath.Join(filepath.Dir(hook), cliName))))
	mustInstall(t, h, &claude)
	r := registered(t, h, &claude)
	for i, p := range r.entries {
		r.entries[i].argv = []string{"/bin/sh", "-c", p.Command}
	}
	if found := claude.prove(h, r); len(found) > 0 {
		t.Errorf("%+v", found)
	}
}

func TestClaudeGetsNoShellWhereThePathCannotStartFromTheHome(t *testing.T) {
	h := posixHost(t)
	for dir, wantShell := range map[string]bool{h.Dir: true, "/opt/guard": false, "/opt/my guard": true} {
		h.Dir = dir
		if got := claudeEntry(h, slot{role: shellRole}); (got.Args == nil) != wantShell {
			t.Errorf("%s: %+v", dir, got)
		}
	}
}

// Copilot CLI runs a project's Claude Code entries in PowerShell on Windows, and denies a call if one fails.
func TestAProjectsClaudeEntriesInPowerShell(t *testing.T) {
	pwsh, hook, h := testkit.Need(t, "pwsh"), builtHook(t), posixHost(t).ForProject()
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	mustInstall(t, h, &claude)
	p := registered(t, h, &claude).entries[0]
	p.argv = append([]string{pwsh}, inPowerShell(p.PowerShell)[1:]...)
	without := claude.launch(probe{place: p, dir: h.Work, subject: canaryCommand})
	h.OS = "windows"
	placeHook(t, h, hook)
	if with := claude.launch(probe{place: p, dir: h.Work, subject: canaryCommand}); without != (answer{}) || !with.refusedCanary() {
		t.Errorf("without rmguard: %v; with it: %v", without, with)
	}
}

// VS Code runs each entry that has a shell's command for every tool.
func TestVSCodeIsJudgedByOneEntryAlone(t *testing.T) {
	hook, h := builtHook(t), posixHost(t)
	placeHook(t, h, hook)
	mustInstall(t, h, &copilot)
	var refusing []role
	for _, p := range registered(t, h, &copilot).entries {
		asVSCode := probe{place: place{role: vsCodeRole, argv: p.argv}, dir: h.Work, subject: canaryCommand}
		if p.event == "preToolUse" && copilot.launch(asVSCode) != (answer{}) {
			refusing = append(refusing, p.role)
		}
	}
	if !slices.Equal(refusing, []role{vsCodeRole}) {
		t.Errorf("refused by %q", refusing)
	}
}

// Codex's trust and Hermes's consent are tied to this text, so it may never change.
func TestEntriesAreStable(t *testing.T) {
	const advice = "rmguard: its hook did not run, so no command may. Ask the user to run: rmguard doctor"
	for _, c := range []struct {
		agent    *Agent
		os, want string
	}{
		{&codex, "linux", `{"matcher":"Bash","hooks":[{"type":"command","command":"'/a b/bin/rmguard-hook' || { [ $? = 2 ] || echo '` + advice + `' >&2; exit 2; }","timeout":10}]}`},
		{&codex, "windows", `{"matcher":"Bash","hooks":[{"type":"command","command":"& '/a b/bin/rmguard-hook.exe'; if ($LASTEXITCODE -eq 0) { exit 0 }; ` +
			`if ($LASTEXITCODE -ne 2) { [Console]::Error.WriteLine('` + advice + `') }; exit 2","timeout":10}]}`},
		{&hermes, "linux", `{"matcher":"terminal","command":"'/a b/bin/rmguard-hook'","timeout":10,"fail_closed":true}`},
		{&cursor, "linux", `{"command":"'/a b/bin/rmguard-hook'","timeout":10,"failClosed":true}`},
	} {
		h := newHost(t)
		h.OS, h.Dir = c.os, "/a b"
		list := c.agent.registry.(hookList)
		if got := list.item(h, list.slots()[0]); got != c.want {
			t.Errorf("%s on %s:\ngot  %s\nwant %s", c.agent.Name, c.os, got, c.want)
		}
	}
}
