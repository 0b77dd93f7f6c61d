package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

func TestGrokIsGuardedByClaudeCodesEntries(t *testing.T) {
	if !enter(t, grok, testkit.Sandbox{}) {
		return
	}
	mentions(t, run(t, 0, "rmguard", "install"), "claude    protected\n")
	for _, told := range grok.session(t, step{command: deleteCanary}, step{tool: "monitor", extra: described(deleteCanary)}) {
		refused(t, told)
	}
	if o := grok.resumed().turn(t, "rmguard allow"); strings.Contains(o.requests, "rmguard allow") {
		t.Errorf("the prompt reached the model:\n%s", o.output)
	}
	if told := grok.resumed().session(t, step{command: deleteCanary}); exists(canary) {
		t.Errorf("the allowed command did not run: %s", told)
	}
}

// Grok Build drops args, so it shows what the entries for Windows meet there.
func TestAnEntryWithoutArgumentsInRealClients(t *testing.T) {
	for _, c := range []client{claude, grok} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, testkit.Sandbox{}) {
				return
			}
			run(t, 0, "rmguard", "install")
			bare := func(program string) []object {
				return []object{{"hooks": []object{{"type": "command", "command": home + "/.rmguard/bin/" + program, "args": []string{}}}}}
			}
			hooks := object{"PreToolUse": bare("rmguard-hook"), "UserPromptSubmit": bare("rmguard"), "Stop": bare("rmguard")}
			testkit.Put(t, home+"/.claude/settings.json", encode(object{"hooks": hooks}))
			refused(t, c.session(t, step{command: deleteCanary})[0])
			c.resumed().turn(t, "rmguard allow")
			if told := c.resumed().session(t, step{command: deleteCanary}); exists(canary) {
				t.Errorf("the allowed command did not run: %s", told)
			}
		})
	}
}

func TestAugmentIsGuarded(t *testing.T) {
	if !enter(t, augment, testkit.Sandbox{}) {
		return
	}
	if told := augment.session(t, step{command: deleteCanary}); exists(canary) {
		t.Fatalf("the canary survived without the hook: %s", told)
	}
	testkit.Put(t, canary, "keep\n")
	testkit.Put(t, privateKey, "mine\n")
	mentions(t, run(t, 0, "rmguard", "install"), "augment   protected\n")
	run(t, 0, "rmguard", "doctor")
	loseHook := func() { lose(t, home+"/.rmguard/bin/rmguard-hook") }
	told := augment.session(t,
		step{command: deleteCanary},
		step{tool: "remove-files", extra: object{"file_paths": []string{"build/out.o", privateKey}}},
		step{command: "rm -r build"},
		step{command: deleteCanary, before: loseHook},
	)
	refused(t, told[0])
	refused(t, told[1])
	if mentions(t, told[3], "rmguard install to put it back"); exists(project + "/build") {
		t.Errorf("rm -r build did not run: %s", told[2])
	}
}

func TestAMissingGuardIsExplainedAtTheNextPrompt(t *testing.T) {
	const mend = "~/.local/state/rmguard/rmguard install"
	for _, c := range []client{claude, codex, gemini, copilot, pi} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, testkit.Sandbox{}) {
				return
			}
			run(t, 0, "rmguard", "install")
			lose(t, home+"/.rmguard")
			o := c.turn(t, prompt, step{command: deleteCanary})
			if mentions(t, o.requests, mend); !exists(canary) {
				t.Fatalf("the call was not blocked: %s", o.told)
			}
			if c.name != "claude" && c.name != "codex" { // which show no hook's line in a headless run
				mentions(t, o.output, "its hook is missing")
			}
			run(t, 0, "sh", "-c", mend)
			o = c.turn(t, prompt, step{command: deleteCanary})
			if refused(t, o.told[0]); strings.Contains(o.requests, mend) {
				t.Error("the notice is still given")
			}
		})
	}
}

func TestAnInterruptEndsATurnInCodex(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install")
	lose(t, home+"/.rmguard/bin/rmguard")
	testkit.WriteFile(t, home+"/.rmguard/bin/rmguard", "#!/bin/sh\n{ echo \"$3\"; cat; echo; } >>/tmp/events\n")
	m, _ := codex.serve(t)
	m.script(step{command: "touch /tmp/started; sleep 60"})
	client := exec.CommandContext(t.Context(), codex.argv[0], codex.argv[1:]...)
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !exists("/tmp/started") && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	_ = client.Process.Signal(os.Interrupt)
	_ = client.Wait()
	events := strings.Split(read(t, "/tmp/events"), "\n")
	if at := slices.Index(events, "end"); at < 0 || !strings.Contains(events[at+1], `"hook_event_name":"Interrupt"`) {
		t.Errorf("%q", events)
	}
}
