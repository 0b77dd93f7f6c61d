package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/testdata/testkit"
)

// actor sends the installed programs what Claude Code would, for the tests that need many turns or Windows.
type actor struct {
	*testing.T
	cwd string
	// program prepares rmguard or rmguard-hook.
	program func(name string, arguments ...string) *exec.Cmd
	calls   int
}

// newActor installs rmguard, in a sandbox that has a home and a project with one commit. It returns nil outside it.
func newActor(t *testing.T, setup string) *actor {
	if !enterAlone(t) {
		return nil
	}
	testkit.Erase(t, project+"/.git")
	testkit.Put(t, home+"/.gitconfig", "[user]\nname = dev\nemail = dev@example.invalid\n")
	person(t, "git init -q -b main; echo committed >main.c; git add .; git commit -qm first\n"+setup)
	run(t, 0, "rmguard", "install", "claude")
	return &actor{T: t, cwd: project, program: func(name string, arguments ...string) *exec.Cmd {
		return exec.Command(home+"/.rmguard/bin/"+name, arguments...)
	}}
}

// person runs a script that no hook hears of. In it, put writes files that each hold a line of their own.
func person(t *testing.T, script string) {
	t.Helper()
	const put = `put() { for f; do mkdir -p "$(dirname "$f")"; echo "sole surviving $(echo "$f" | cksum)" >"$f"; done; }` + "\n"
	run(t, 0, "sh", "-ec", put+script)
}

// send returns what the reply says to the model and to the person.
func (a *actor) send(program *exec.Cmd, event string, fields object) (said string, code int) {
	a.Helper()
	payload := object{"session_id": "one", "cwd": a.cwd, "hook_event_name": event, "permission_mode": "bypassPermissions"}
	maps.Copy(payload, fields)
	program.Stdin, program.Env = strings.NewReader(encode(payload)), append(program.Environ(), "CLAUDE_PROJECT_DIR="+a.cwd)
	out, _ := program.Output()
	var reply struct {
		SystemMessage, Reason string
		HookSpecificOutput    struct{ AdditionalContext string }
	}
	if len(bytes.TrimSpace(out)) > 0 && json.Unmarshal(out, &reply) != nil {
		a.Fatalf("%s: %s", event, out)
	}
	return reply.HookSpecificOutput.AdditionalContext + reply.SystemMessage + reply.Reason, program.ProcessState.ExitCode()
}

func (a *actor) prompt(text string) string {
	a.Helper()
	said, _ := a.send(a.program("rmguard", "turn-event", "claude", "prompt"), "UserPromptSubmit", object{"prompt": text})
	return said
}

func (a *actor) stop() string {
	a.Helper()
	said, _ := a.send(a.program("rmguard", "turn-event", "claude", "end"), "Stop", nil)
	return said
}

// call announces a command, does its work unless it is refused, and reports its end.
func (a *actor) call(command string, work func()) (said string, isRefused bool) {
	a.Helper()
	a.calls++
	fields := object{"tool_name": "Bash", "tool_input": object{"command": command}, "tool_use_id": fmt.Sprint("toolu_", a.calls)}
	before, code := a.send(a.program("rmguard-hook"), "PreToolUse", fields)
	if code != 0 {
		return before, true
	}
	work()
	after, _ := a.send(a.program("rmguard-hook"), "PostToolUse", fields)
	return before + after, false
}

// runs plays a command that must pass, and whose effect is that of a script.
func (a *actor) runs(command, effect string) string {
	a.Helper()
	said, isRefused := a.call(command, func() { person(a.T, effect) })
	if isRefused {
		a.Fatalf("%s was refused: %s", command, said)
	}
	return said
}

// turn plays one with a single command, and returns the lines for the model and for the person.
func (a *actor) turn(command, effect string) (forModel, forPerson string) {
	a.Helper()
	forModel = a.prompt("go on") + a.runs(command, effect)
	return forModel, a.stop()
}

func silent(t *testing.T, said ...string) {
	t.Helper()
	if all := strings.Join(said, ""); all != "" {
		t.Errorf("want no line, got: %s", all)
	}
}
