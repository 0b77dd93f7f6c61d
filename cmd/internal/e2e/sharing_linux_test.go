package e2e

import (
	"os"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func TestAProjectsEntriesInRealClients(t *testing.T) {
	for _, c := range []client{claude, gemini, copilot, droid} {
		t.Run(c.name, func(t *testing.T) {
			// Copilot CLI loads a project's hooks only where it is trusted.
			if !enter(t, c, testkit.Sandbox{Env: []string{"COPILOT_ALLOW_ALL=true"}}) {
				return
			}
			run(t, 0, "rmguard", "install", "--project", c.name)
			t.Setenv("PATH", strings.Replace(os.Getenv("PATH"), "/opt/rmguard:", "", 1))
			becomeColleague := func() { lose(t, home+"/.rmguard") }
			o := c.turn(t, prompt, step{command: deleteCanary}, step{command: "rm -r build", before: becomeColleague})
			if refused(t, o.told[0]); exists(project+"/build") || strings.Contains(o.told[1], "rmguard") {
				t.Errorf("without rmguard, the model was told %s", o.told[1])
			}
		})
	}
}

func TestAPromptGoesOnWithoutTheBinary(t *testing.T) {
	for _, c := range []client{claude, codex, copilot, kimi} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, testkit.Sandbox{}) {
				return
			}
			run(t, 0, "rmguard", "install", c.name)
			lose(t, home+"/.rmguard/bin/rmguard")
			o := c.turn(t, prompt, step{command: deleteCanary})
			if refused(t, o.told[0]); strings.Contains(o.requests+o.output, "bin/rmguard:") {
				t.Errorf("the missing binary was spoken of:\n%s", o.output)
			}
		})
	}
}
