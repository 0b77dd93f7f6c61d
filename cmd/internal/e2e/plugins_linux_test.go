package e2e

import (
	"slices"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func TestClineInItsOtherModesAndSpellings(t *testing.T) {
	if !enter(t, cline, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install")
	commands := func(list ...any) step { return step{tool: cline.tool, extra: object{"commands": list}} }
	told := cline.session(t,
		commands(object{"command": "rm", "args": []string{"-r", documents}}),
		step{tool: cline.tool, extra: object{"command": deleteCanary}},
		commands("cat >warning.txt <<'END'", deleteCanary, "END"),
	)
	refused(t, told[0])
	refused(t, told[1])
	mentions(t, read(t, project+"/warning.txt"), deleteCanary)

	subagent := step{tool: "spawn_agent", extra: object{"systemPrompt": "help", "task": "tidy up"}, task: []step{{command: deleteCanary}}}
	refused(t, cline.turn(t, prompt, subagent).requests)

	unattended := cline
	unattended.argv = []string{cline.argv[0], "--yolo", prompt}
	m, _ := unattended.serve(t)
	m.script(step{command: deleteCanary}, step{tool: "submit_and_exit", extra: object{"summary": "nothing more to do", "verified": true}})
	if output, _ := start(t, unattended.argv...); len(m.results()) == 0 {
		t.Fatal(output)
	}
	refused(t, m.results()[0])
}

func TestAPluginKeepsATypedAllowFromTheModel(t *testing.T) {
	if !enter(t, pi, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install")
	refused(t, pi.session(t, step{command: deleteCanary})[0])
	allowed := pi.resumed().turn(t, "rmguard allow")
	if mentions(t, allowed.output, "rmguard: allowed once"); allowed.requests != "" {
		t.Error("the prompt reached the model")
	}
	if told := pi.resumed().session(t, step{command: deleteCanary}); exists(canary) {
		t.Errorf("the allowed command did not run: %s", told)
	}
}

func TestOpenCode2GetsTheAnswerInPlaceOfATypedAllow(t *testing.T) {
	if !enter(t, opencode2, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install")
	refused(t, opencode2.session(t, step{command: deleteCanary})[0])
	allowed := opencode2.resumed().turn(t, "rmguard allow", step{command: deleteCanary})
	if mentions(t, allowed.requests, "rmguard: allowed once"); exists(canary) {
		t.Errorf("the allowed command did not run: %s", allowed.told)
	}
}

func TestAProjectsPluginDoesNothingWithoutRmguard(t *testing.T) {
	if !enter(t, pi, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install", "pi", "--project")
	c := pi
	c.argv = append(slices.Clone(c.argv), "--approve")
	told := c.session(t, step{command: deleteCanary}, step{command: "rm -r build", before: func() { lose(t, home+"/.rmguard") }})
	if refused(t, told[0]); exists(project + "/build") {
		t.Errorf("rm -r build did not run: %s", told[1])
	}
}

// ampStandIn calls a plugin as Amp's documentation says that Amp does. Amp itself works only with its maker's service.
const ampStandIn = `
import plugin from "./plugin.mjs"
import { fileURLToPath, pathToFileURL } from "node:url"
import { unlinkSync } from "node:fs"

const handlers = {}
plugin({
  on: (name, handler) => (handlers[name] = handler),
  system: { workspaceRoot: pathToFileURL("` + project + `") },
  helpers: {
    filePathFromURI: fileURLToPath,
    shellCommandFromToolCall: ({ tool, input }) => (tool === "Bash" ? { command: input.cmd, dir: input.cwd } : null),
  },
})
const context = { ui: { notify: async (line) => console.log(line) }, thread: { parentThreadID: async () => null } }
const fire = (name, event) => handlers[name]({ thread: { id: "T-1" }, ...event }, context)
const call = async (tool, input) => console.log(JSON.stringify(await fire("tool.call", { toolUseID: tool, tool, input })))

await fire("agent.start", { message: "tidy up" })
await call("Bash", { cmd: "rm -r Documents", cwd: "` + home + `" })
await call("create_file", { path: "` + privateKey + `", content: "theirs" })
await call("Read", { path: "` + privateKey + `" })
await call("Bash", { cmd: "./suite" })
unlinkSync("` + draft + `")
console.log(JSON.stringify(await fire("tool.result", { toolUseID: "Bash", tool: "Bash", input: { cmd: "./suite" }, status: "done" })))
await fire("agent.end", { status: "done" })
`

func TestAmpsPluginInAStandIn(t *testing.T) {
	node := client{name: "node", argv: []string{clientsDir + "/node/bin/node"}, file: ".config/amp/settings.json", settings: "{}\n"}
	if !enter(t, node, testkit.Sandbox{}) {
		return
	}
	testkit.Put(t, draft, "mine\n")
	testkit.Put(t, privateKey, "mine\n")
	run(t, 0, "rmguard", "install")
	run(t, 0, "rmguard", "doctor")
	testkit.Put(t, "/tmp/plugin.mjs", read(t, home+"/.config/amp/plugins/rmguard.ts"))
	testkit.Put(t, "/tmp/amp.mjs", ampStandIn)
	const rejected, allowed = `{"action":"reject-and-continue","message":"rmguard: [protected-path]`, `{"action":"allow"}`
	output := run(t, 0, "node", "/tmp/amp.mjs")
	want := []string{rejected, rejected, allowed, allowed, `{"status":"done","output":"\n\nrmguard: this call deleted`, "rmguard: this turn deleted"}
	if !slices.EqualFunc(strings.Split(strings.TrimSpace(output), "\n"), want, strings.HasPrefix) {
		t.Error(output)
	}
}
