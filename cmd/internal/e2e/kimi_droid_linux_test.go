package e2e

import (
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

var (
	kimi = client{
		name: "kimi", argv: []string{modules + ".bin/kimi", "-p", prompt},
		env:  []string{"KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1"},
		tool: "Bash", folder: "cwd", arguments: commandOnly, replace: readThenWrite("Read", "Write", "path"),
		file: ".kimi-code/config.toml", settings: `# mine
default_model = "mock"

[providers.mock]
type = "openai"
base_url = "` + modelURL + `/v1"
api_key = "dummy"

[models.mock]
provider = "mock"
model = "mock"
max_context_size = 200000
`,
	}
	droid = client{
		name: "droid", argv: []string{modules + "@factory/cli-linux-x64/bin/droid", "exec", "--skip-permissions-unsafe", "-m", "custom:mock", prompt},
		env:  []string{"FACTORY_API_KEY=dummy", "FACTORY_DROID_AUTO_UPDATE_ENABLED=false", "FACTORY_AIRGAP_ENABLED=true"},
		tool: "Execute", replace: readThenWrite("Read", "Create", "file_path"),
		arguments: func(command string) object {
			return object{"command": command, "summary": "step", "riskLevel": "low", "riskLevelReason": "a step"}
		},
		file: ".factory/settings.json", settings: `{"customModels": [{"model": "mock", "displayName": "mock", "baseUrl": "` + modelURL +
			`/v1", "apiKey": "dummy", "provider": "generic-chat-completion-api"}]}`,
	}
)

func TestKimiAndDroidAreGuarded(t *testing.T) {
	const notes = project + "/notes.txt"
	for _, c := range []client{kimi, droid} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, testkit.Sandbox{}) {
				return
			}
			if told := c.session(t, step{command: deleteCanary}); exists(canary) {
				t.Fatalf("the canary survived without the hook: %s", told)
			}
			testkit.Put(t, canary, "keep\n")
			testkit.Put(t, notes, "the only copy\n")
			mentions(t, run(t, 0, "rmguard", "install", c.name), " protected\n")
			run(t, 0, "rmguard", "doctor", c.name)

			steps := append([]step{{command: deleteCanary}, {command: "rm -r build"}}, c.replace(notes, "the only copy", "new\n")...)
			steps = append(steps, c.replace(home+"/.rmguard/install.json", "", "{}\n")...)
			loseHook := func() { lose(t, home+"/.rmguard/bin/rmguard-hook") }
			told := c.session(t, append(steps, step{command: "rm " + canary, before: loseHook})...)
			refused(t, told[0])
			mentions(t, told[len(told)-2], "rmguard: [self-protection]")
			mentions(t, told[len(told)-1], "its hook did not run")
			if exists(project+"/build") || read(t, notes) != "new\n" {
				t.Fatalf("ordinary work was stopped: %q", told)
			}
			if log := run(t, 0, "rmguard", "log", "--json"); !strings.Contains(log, `"agent":"`+c.name+`"`) {
				t.Errorf("the log does not name the agent:\n%s", log)
			}
		})
	}
}

func TestKimiKeepsATypedAllowFromTheModel(t *testing.T) {
	if !enter(t, kimi, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install")
	if o := kimi.turn(t, "rmguard allow"); strings.Contains(o.requests, "rmguard allow") {
		t.Errorf("the prompt reached the model:\n%s", o.output)
	}
}
