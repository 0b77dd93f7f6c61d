//go:build unix

package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/testdata/testkit"
)

// desk is a person with a home of their own, and Claude Code at work in their project.
type desk struct {
	testing.TB
	bin, home, project string
	// cwd is where the person's commands run, and env is all that they get.
	cwd   string
	env   []string
	calls int
}

var built struct {
	sync.Mutex
	bin string
}

func newDesk(t testing.TB) *desk {
	built.Lock()
	defer built.Unlock()
	if built.bin == "" {
		built.bin = testkit.Build(t, runtime.GOOS)
	}
	top, err := filepath.EvalSymlinks(testkit.TempDir(t))
	if err != nil {
		t.Fatal(err)
	}
	d := &desk{TB: t, bin: built.bin, home: filepath.Join(top, "home")}
	d.project = filepath.Join(d.home, "shop")
	d.cwd = d.project
	d.env = []string{"HOME=" + d.home, "PATH=" + d.bin + ":/usr/bin:/bin", "TMPDIR=" + t.TempDir(), "TERM=xterm-256color", "LANG=C.UTF-8"}
	d.put(".git/HEAD", "ref: refs/heads/main\n")
	return d
}

func (d *desk) put(name, text string) { testkit.Put(d, filepath.Join(d.project, name), text) }

// text is a file's content, or "(absent)".
func (d *desk) text(name string) string {
	data, err := os.ReadFile(filepath.Join(d.project, name))
	if err != nil {
		return "(absent)"
	}
	return string(data)
}

func (d *desk) command(program string, args ...string) *exec.Cmd {
	if strings.HasPrefix(program, "rmguard") {
		program = filepath.Join(d.bin, program)
	}
	command := exec.Command(program, args...)
	command.Dir, command.Env = d.cwd, append([]string{}, d.env...)
	return command
}

// try runs rmguard with no terminal.
func (d *desk) try(args ...string) (stdout, stderr string, exitCode int) {
	var out, errs strings.Builder
	command := d.command("rmguard", args...)
	command.Stdout, command.Stderr = &out, &errs
	_ = command.Run()
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

func (d *desk) run(args ...string) string {
	d.Helper()
	stdout, stderr, exitCode := d.try(args...)
	if exitCode != 0 {
		d.Fatalf("rmguard %q: exit code %d\n%s%s", args, exitCode, stdout, stderr)
	}
	return stdout
}

func (d *desk) fire(hook *exec.Cmd, event string, fields map[string]any) string {
	d.Helper()
	all := map[string]any{"session_id": "one", "prompt_id": fmt.Sprint("p", d.calls), "cwd": d.project, "hook_event_name": event}
	maps.Copy(all, fields)
	payload, _ := json.Marshal(all)
	hook.Stdin, hook.Env = bytes.NewReader(payload), append(hook.Env, "CLAUDECODE=1", "CLAUDE_PROJECT_DIR="+d.project)
	reply, err := hook.CombinedOutput()
	if err != nil {
		d.Fatalf("%s: %v\n%s", event, err, reply)
	}
	return string(reply)
}

// prompt returns what rmguard has answered in the model's place, or "".
func (d *desk) prompt(text string) string {
	d.calls++
	var reply struct{ Reason string }
	said := d.fire(d.command("rmguard", "turn-event", "claude", "prompt"), "UserPromptSubmit", map[string]any{"prompt": text})
	_ = json.Unmarshal([]byte(said), &reply) // an ordinary prompt gets no reply
	return reply.Reason
}

// call has the agent run a command, whose work the test does.
func (d *desk) call(command string, work func()) {
	d.calls++
	fields := map[string]any{"tool_name": "Bash", "tool_input": map[string]string{"command": command}, "tool_use_id": fmt.Sprint("c", d.calls)}
	d.fire(d.command("rmguard-hook"), "PreToolUse", fields)
	work()
	d.fire(d.command("rmguard-hook"), "PostToolUse", fields)
}

func (d *desk) endTurn() { d.fire(d.command("rmguard", "turn-event", "claude", "end"), "Stop", nil) }

// edits are files' new texts. "" deletes a file or a folder.
type edits map[string]string

// turn has a call for each set of edits, by a program that rmguard cannot read.
func (d *desk) turn(prompt string, calls ...edits) {
	d.prompt(prompt)
	for i, files := range calls {
		d.call(fmt.Sprint("./step", i+1), func() { d.edit(files) })
	}
	d.endTurn()
}

func (d *desk) edit(files edits) {
	for name, text := range files {
		if text == "" {
			testkit.Erase(d, filepath.Join(d.project, name))
		} else {
			d.put(name, text)
		}
	}
}

// want fails unless a text has some parts, in their order.
func (d *desk) want(text string, parts ...string) {
	d.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			d.Fatalf("%q is missing, or out of order, in:\n%s", part, text)
		}
	}
}

func (d *desk) wantNone(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			d.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func (d *desk) wantFiles(files edits) {
	d.Helper()
	for name, text := range files {
		if got := d.text(name); got != text && (text != "" || got != "(absent)") {
			d.Fatalf("%q holds %.200q, not %.200q", name, got, text)
		}
	}
}

// open runs rmguard at a terminal of 24 rows.
func (d *desk) open(columns int, args ...string) *testkit.Screen {
	return testkit.OpenScreen(d, d.command("rmguard", args...), columns, 24)
}

// atBothWidths gives each width a desk of its own.
func atBothWidths(t *testing.T, test func(d *desk, columns int)) {
	t.Parallel()
	for _, columns := range []int{80, 200} {
		t.Run(fmt.Sprint(columns), func(t *testing.T) {
			t.Parallel()
			test(newDesk(t), columns)
		})
	}
}

const (
	firstPlan = "# Plan\n\nWe ship on\n  Friday, if the café agrees.\n"
	laterPlan = "# Plan\n\nTo be decided.\n"
	// A terminal would take these for a title, a cleared screen and text from right to left.
	oddName = "odd \x1b]0;title\a\n'$(touch ran)' 日本語\u202e.txt"
	oddText = "before \x1b[2J\x1b]0;title\a שלום after\n"
)

// twoTurns leaves plan.md rewritten, and the folder notes gone.
func (d *desk) twoTurns() {
	d.edit(edits{"plan.md": firstPlan, "src/app.py": "one\n", "notes/2026/budget.csv": "rent,900\n", "notes/call.txt": "the printer\n"})
	d.turn("Shorten the plan", edits{"plan.md": laterPlan})
	d.turn("Tidy up", edits{"src/app.py": "two\n", "src/new.py": "new\n"}, edits{"notes": ""})
}

// ids are those that history lists, in its order.
func (d *desk) ids(args ...string) []string {
	return regexp.MustCompile(`\b[0-9a-f]{8}\b`).FindAllString(d.run(append([]string{"history"}, args...)...), -1)
}
