package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"rmguard/testdata/testkit"
)

// Codex refuses rm -f by itself and Claude Code rm -r ~, so either would pass with a dead hook.
const deleteCanary = "rm -r " + documents

func TestEachClientIsGuarded(t *testing.T) {
	const guardHome = home + "/Zoë's $HOME & co"
	for _, c := range allClients() {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, testkit.Sandbox{Env: []string{"RMGUARD_HOME=" + guardHome}}) {
				return
			}
			if told := c.session(t, step{command: deleteCanary}); exists(canary) {
				t.Fatalf("the canary survived without the hook: %s", told)
			}
			testkit.Put(t, canary, "keep\n")

			mentions(t, run(t, 0, "rmguard", "install"), " protected\n")
			run(t, 0, "rmguard", "doctor")
			steps := []step{{command: deleteCanary}, {command: "rm -r build"}}
			if c.folder != "" { // in the project's own folder, this would name nothing
				testkit.Put(t, project+"/src/main.c", "")
				steps = append(steps, step{command: "rm -r ../.git", extra: object{c.folder: project + "/src"}})
			}
			loseHook := func() { lose(t, guardHome+"/bin/rmguard-hook") }
			told := c.session(t, append(steps, step{command: "rm -r " + canary, before: loseHook})...)
			if !exists(canary) {
				t.Fatalf("the canary was deleted: %q", told)
			}
			refused(t, told[0])
			if exists(project + "/build") {
				t.Errorf("rm -r build did not run: %s", told[1])
			}
			if len(steps) > 2 {
				mentions(t, told[2], "rmguard: [workspace]")
			}
		})
	}
}

func TestClaudesOtherShellTools(t *testing.T) {
	sandbox := withPowerShell(t)
	sandbox.Env = []string{"CLAUDE_CODE_USE_POWERSHELL_TOOL=1"}
	if !enter(t, claude, sandbox) {
		return
	}
	t.Setenv("PATH", os.Getenv("PATH")+":/opt/pwsh/bin")
	run(t, 0, "rmguard", "install")
	for _, told := range claude.session(t,
		step{tool: "PowerShell", extra: object{"command": "Remove-Item -Recurse -Force " + documents}},
		step{tool: "Monitor", extra: object{"command": deleteCanary, "description": "step", "timeout_ms": 2000}},
	) {
		refused(t, told)
	}
}

// withPowerShell binds the folder above the bin that holds pwsh at /opt/pwsh.
func withPowerShell(t *testing.T) testkit.Sandbox {
	if testkit.Inside() {
		return testkit.Sandbox{}
	}
	bin := filepath.Dir(testkit.Need(t, "pwsh"))
	if filepath.Base(bin) != "bin" {
		testkit.Skip(t, "needs a pwsh in a folder named bin")
	}
	return testkit.Sandbox{ReadOnly: map[string]string{"/opt/pwsh": filepath.Dir(bin)}}
}
