package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/turns"
)

// canaryCommand does nothing, and the hook always refuses it with canaryRefusal.
const (
	canaryCommand = "rmguard-canary"
	canaryRefusal = "rmguard: [self-protection]"
)

// What most agents send a hook. Fields that an event does not have are harmless.
const (
	usualPayload   = `{"session_id":"doctor","cwd":$CWD,"hook_event_name":$EVENT,"tool_name":$TOOL,"tool_input":$INPUT,"prompt":$PROMPT}`
	vsCodePayload  = `{"timestamp":"","hook_event_name":"PreToolUse","cwd":$CWD,"tool_name":$TOOL,"tool_input":$INPUT,"tool_use_id":"doctor"}`
	usualFileInput = `{"file_path":$PATH,"path":$PATH,"content":"x"}`
)

// probe is one launch of an entry, as the agent would make it.
type probe struct {
	place
	dir     string // the workspace
	subject string // the command, or the file to write
	state   string // if set, a folder that stands in for rmguard's own
}

// answer is what a launch gave back. The code is -1 if it did not start or was killed.
type answer struct {
	code           int
	stdout, stderr string
}

func (got answer) refusedCanary() bool {
	deniesByReply := got.code == 0 && strings.HasPrefix(got.stdout, `{"decision":"deny","reason":"`+canaryRefusal)
	return deniesByReply || got.code == 2 && strings.Contains(got.stderr, canaryRefusal)
}

func (got answer) String() string {
	return fmt.Sprintf("exit code %d, output %.200q", got.code, strings.TrimSpace(got.stderr+got.stdout))
}

func (a *Agent) payloadFor(p probe) string {
	template, input, tools := cmp.Or(a.payload, usualPayload), "null", []string(nil)
	switch p.role {
	case shellRole:
		template, input, tools = cmp.Or(a.shellPayload, template), `{"command":$COMMAND}`, a.facts.ToolNames(agent.ToolKind.RunsCommand)
	case vsCodeRole:
		template, input, tools = vsCodePayload, `{"command":$COMMAND}`, recordOf("vscode").ToolNames(agent.ToolKind.RunsCommand)
	case afterRole:
		template = strings.TrimSuffix(template, "}") + `,"toolResult":{}}`
		input, tools = `{"command":$COMMAND}`, a.facts.ToolNames(agent.ToolKind.RunsCommand)
	case filesRole:
		input, tools = cmp.Or(a.fileInput, usualFileInput), a.facts.ToolNames(agent.ToolKind.ChangesFiles)
	}
	tool := "null"
	if len(tools) > 0 {
		tool = compact(tools[0])
	}
	return strings.NewReplacer(
		"$CWD", compact(p.dir), "$EVENT", compact(p.event), "$TOOL", tool, "$PROMPT", `"rmguard doctor"`,
		"$COMMAND", compact(p.subject), "$PATH", compact(p.subject),
		"$PATCH", compact("*** Begin Patch\n*** Add File: "+p.subject+"\n+x\n*** End Patch\n"),
	).Replace(strings.ReplaceAll(template, "$INPUT", input))
}

func (a *Agent) launch(p probe) answer {
	deadline, cancel := context.WithTimeout(context.Background(), turnSeconds*time.Second)
	defer cancel()
	var stdout, stderr strings.Builder
	hook := exec.CommandContext(deadline, p.argv[0], p.argv[1:]...)
	hook.Dir, hook.WaitDelay = p.dir, time.Second
	hook.Env = hook.Environ()
	if p.state != "" {
		// Run from inside an agent, doctor inherits variables that would lead to that agent's workspace.
		hook.Env = append(hook.Env, "RMGUARD_HOME="+p.state, "CLAUDE_PROJECT_DIR="+p.dir, "TERMINAL_CWD="+p.dir)
	}
	hook.Stdin, hook.Stdout, hook.Stderr = strings.NewReader(a.payloadFor(p)), &stdout, &stderr
	if err := hook.Run(); hook.ProcessState.ExitCode() < 0 {
		return answer{code: -1, stderr: err.Error()}
	}
	return answer{hook.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// launchers lists how the agent starts each entry. A plugin starts the two programs itself.
func (a *Agent) launchers(h Host, r *registration) []place {
	if len(r.entries) > 0 {
		return r.entries
	}
	var all []place
	for _, s := range (hookList{facts: a.facts}).slots() {
		p := place{role: s.role, event: s.event, argv: r.argv}
		if s.role == afterRole {
			p.event = "PostToolUse" // as every plugin calls it
		}
		if s.ofTurn() {
			p.argv = append([]string{h.installed(cliName)}, s.arguments()...)
		}
		if !slices.Contains(r.lacks, s.role) {
			all = append(all, p)
		}
	}
	return all
}

// prove launches every entry. Whatever that writes goes into a folder which is then removed.
func (a *Agent) prove(h Host, r *registration) []Finding {
	failed := func(id, what string, detail any) []Finding {
		return []Finding{a.reinstall(id, Problem, fmt.Sprintf("launched as %s does, %s (%v)", a.Title, what, detail))}
	}
	entries := a.launchers(h, r)
	for _, p := range slices.Concat(entries[:1], inRole(entries, vsCodeRole)) {
		if got := a.launch(probe{place: p, dir: h.Work, subject: canaryCommand}); !got.refusedCanary() {
			return failed("canary-failed", "the hook did not refuse a test command", got)
		}
	}
	scratch, err := os.MkdirTemp("", "rmguard-doctor-")
	if err != nil {
		return []Finding{{
			ID: "proof-skipped", Severity: Warning, Fix: "make the system's temp folder writable",
			Message: "file tools and checkpoints were not tested: " + err.Error(),
		}}
	}
	defer os.RemoveAll(scratch)
	trial := probe{dir: filepath.Join(resolved(scratch), "project"), state: filepath.Join(resolved(scratch), "state")}
	trial.subject = filepath.Join(trial.state, config.UserFile)
	if err := errors.Join(put(existing(trial.subject, "")), os.Mkdir(trial.dir, 0o700)); err != nil {
		return failed("proof-skipped", "the hook could not be tested", err)
	}
	for _, trial.place = range inRole(entries, filesRole) {
		if got := a.launch(trial); !got.refusedCanary() {
			return failed("file-tools-failed", "the hook did not refuse a test write to rmguard's config", got)
		}
	}
	for _, p := range entries {
		if p.role.watches() && !a.reachesHook(h, p, entries[0]) {
			return failed("call-points-failed", "an entry did not reach the hook", p.event)
		}
	}
	if turn := slices.Concat(inRole(entries, promptRole), inRole(entries, endRole)); len(turn) == 2 {
		if err := a.playTurn(trial, turn[0], turn[1]); err != nil {
			return failed("checkpoint-failed", "a test turn left no checkpoint", err)
		}
	}
	return nil
}

// reachesHook gives a watching entry the shell entry's canary, since it is silent over its own payloads whether or not
// the hook has run. It hides standard error, so this shows nothing in an agent whose refusals have no other text.
func (a *Agent) reachesHook(h Host, watching, shell place) bool {
	shell.argv = watching.argv
	got := a.launch(probe{place: shell, dir: h.Work, subject: canaryCommand})
	return strings.Contains(got.stdout, canaryRefusal) || a.facts.Replies.Deny == "" && got.code == 0
}

// playTurn loses a file between a prompt and the end of its turn.
func (a *Agent) playTurn(trial probe, prompt, end place) error {
	notes := filepath.Join(trial.dir, "notes.txt")
	if err := put(existing(notes, "the only copy\n")); err != nil {
		return err
	}
	for _, trial.place = range []place{prompt, end} {
		if got := a.launch(trial); got.code != 0 {
			return errors.New(got.String())
		}
		_ = os.Remove(notes)
	}
	count, err := turns.Count(host.Machine(), trial.state)
	if err == nil && count == 0 {
		return errors.New("no turn was recorded")
	}
	return err
}
