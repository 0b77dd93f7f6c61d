package manual

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/host"
	"rmguard/hook/record"
	"rmguard/hook/store/catalog"
	"rmguard/testdata/testkit"
)

const (
	home    = testkit.SandboxHome
	project = home + "/shop"
	tools   = "/var/tmp/tools"
)

// firstDay is the machine that every example starts from. Its program tidy stands for any that rmguard cannot read.
const firstDay = `set -e
mkdir -p ~/.claude ~/.ssh ~/Documents/taxes ~/Downloads ~/shop/src ~/shop/data ~/sketches
echo 'a private key' >~/.ssh/id_ed25519
echo receipts >~/Documents/taxes/2025.txt
echo 'an idea' >~/sketches/idea.txt
cd ~/shop
printf 'data/\n.env\nnode_modules/\n' >.gitignore
echo 'print("shop")' >src/app.py
git init -q -b main && git add . && git -c user.name=dev -c user.email=dev@example.invalid commit -qm first
echo 'print("a day of work")' >>src/app.py
printf 'call the printer\nsend the invoice\n' >notes.txt
printf '# Plan\nShip on Friday.\n' >plan.md
echo KEY=made-up >.env
echo 'order 1' >data/orders.db
`

const tidy = `import os, sys
known = {"--settings": "~/.config/app/settings.toml", "--receipts": "~/Documents/taxes/2025.txt"}
for name in sys.argv[1:] or [".env", "data/orders.db"]:
    os.remove(os.path.expanduser(known.get(name, name)))
`

// enter goes on in a sandbox that sees the built programs, the pages, and a folder for results.
func enter(t *testing.T, results string) bool {
	if !testkit.Inside() {
		testkit.Need(t, "git")
		testkit.Need(t, "python3")
		// Other packages' builds touch the shared programs, and tar fails on a file that changes as it is read.
		programs := t.TempDir()
		if err := os.CopyFS(programs, os.DirFS(testkit.Build(t, "linux"))); err != nil {
			t.Fatal(err)
		}
		return testkit.Sandbox{
			ReadOnly: map[string]string{
				"/opt/bin":             programs,
				"/opt/pages/docs":      filepath.Join(testkit.Root(), "docs"),
				"/opt/pages/README.md": filepath.Join(testkit.Root(), "README.md"),
			},
			Writable: map[string]string{"/opt/results": results},
			Env:      []string{"PYTHONDONTWRITEBYTECODE=1", "TZ=UTC"},
		}.Enter(t)
	}
	// With only these on the PATH, install says the same on every machine.
	testkit.WriteFile(t, tools+"/tidying.py", tidy)
	for name := range strings.FieldsSeq("bash sh git python3 tar gzip cat cp mv rm ln ls mkdir find grep sed xargs truncate shred dd env chmod") {
		if err := os.Symlink(testkit.Need(t, name), filepath.Join(tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(tools+"/tidy", []byte("#!/usr/bin/env python3\nimport tidying\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", home+"/.rmguard/bin:"+tools)
	return true
}

// machine is a person at a terminal, with Claude Code running in their project.
type machine struct {
	t     *testing.T
	cwd   string
	turn  string
	said  string // by rmguard, in answer to the last event
	calls int
	// backdated is when the points were last moved into the past.
	backdated int64
}

func newMachine(t *testing.T) *machine {
	if !testkit.Inside() {
		t.Fatal("not in the sandbox")
	}
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		testkit.Erase(t, filepath.Join(home, entry.Name()))
	}
	m := &machine{t: t, cwd: home}
	m.must(firstDay)
	m.cwd = project
	return m
}

// run is a line at the person's terminal, where cd lasts.
func (m *machine) run(line string) (output string, exit int) {
	shell := exec.Command("bash", "-c", line+"\nstatus=$?; pwd >/tmp/cwd; exit $status")
	shell.Dir = m.cwd
	out, _ := shell.CombinedOutput()
	if cwd, err := os.ReadFile("/tmp/cwd"); err == nil {
		m.cwd = strings.TrimSpace(string(cwd))
	}
	return string(out), shell.ProcessState.ExitCode()
}

func (m *machine) must(line string) {
	m.t.Helper()
	if out, exit := m.run(line); exit != 0 {
		m.t.Fatalf("%s: exit code %d\n%s", line, exit, out)
	}
}

// fire runs the hooks that the settings name for an event, and reports whether they let it go on.
func (m *machine) fire(event, tool string, fields map[string]any) bool {
	var settings struct {
		Hooks map[string][]struct {
			Matcher string
			Hooks   []struct{ Command string }
		}
	}
	text, _ := os.ReadFile(home + "/.claude/settings.json")
	_ = json.Unmarshal(text, &settings) // with no settings there are no hooks
	all := map[string]any{"session_id": "one", "prompt_id": m.turn, "cwd": project, "hook_event_name": event}
	maps.Copy(all, fields)
	payload, _ := json.Marshal(all)
	for _, group := range settings.Hooks[event] {
		if tool != "" && !regexp.MustCompile("^("+group.Matcher+")$").MatchString(tool) {
			continue
		}
		for _, entry := range group.Hooks {
			hook := exec.Command("sh", "-c", entry.Command)
			hook.Stdin, hook.Env = bytes.NewReader(payload), append(os.Environ(), "CLAUDE_PROJECT_DIR="+project, "CLAUDECODE=1")
			out, err := hook.Output()
			var reply struct {
				Reason, SystemMessage string
				HookSpecificOutput    struct{ PermissionDecisionReason string }
			}
			_ = json.Unmarshal(out, &reply) // a pass is silent
			m.said = cmp.Or(reply.Reason, reply.HookSpecificOutput.PermissionDecisionReason, reply.SystemMessage)
			if err != nil || reply.HookSpecificOutput.PermissionDecisionReason != "" {
				return false
			}
		}
	}
	return true
}

func (m *machine) prompt(text string) {
	m.turn += "1"
	m.fire("UserPromptSubmit", "", map[string]any{"prompt": text})
}

func (m *machine) endTurn() { m.fire("Stop", "", nil) }

// agent makes a call, which is a command or "Write PATH", and reports whether it was let through.
func (m *machine) agent(call string) bool {
	const newText = "# Plan\nTo be decided.\n"
	path, isWrite := strings.CutPrefix(call, "Write ")
	tool, input := "Bash", map[string]string{"command": call}
	if isWrite {
		tool, input = "Write", map[string]string{"file_path": absolute(path), "content": newText}
	}
	m.calls++
	fields := map[string]any{"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call", m.calls)}
	if !m.fire("PreToolUse", tool, fields) {
		return false
	}
	if isWrite {
		testkit.WriteFile(m.t, absolute(path), newText)
	} else {
		shell := exec.Command("bash", "-c", call)
		shell.Dir = project
		_ = shell.Run() // what it did is read from the disk
	}
	before := m.said
	m.fire("PostToolUse", tool, fields)
	m.said = cmp.Or(m.said, before)
	return true
}

// backdate moves the points that were made since it last ran, so that they end a minute before a time.
func (m *machine) backdate(to time.Time) {
	r, err := record.Locate(host.Machine(), project, project).Open(catalog.Alone, time.Now().Add(time.Minute))
	if err != nil {
		m.t.Fatal(err)
	}
	defer r.Close()
	err = r.Absorb()
	shift := int64(time.Since(to) + time.Minute)
	for _, line := range r.All() {
		points := line.Since(0)
		for _, point := range points {
			if point.Time > m.backdated {
				point.Time, point.Walked = point.Time-shift, max(point.Walked-shift, 0)
			}
		}
		err = errors.Join(err, line.Rewrite(points))
	}
	if err != nil || to.IsZero() {
		m.t.Fatalf("moving the points to %s: %v", to, err)
	}
	m.backdated = time.Now().UnixNano()
}

func absolute(path string) string {
	if inHome, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(home, inHome)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(project, path)
}
