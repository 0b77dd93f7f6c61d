package main

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// A busy machine only makes the hook later, so this lower bound always holds.
func TestTheHookStaysLongEnoughForCursorToReadIt(t *testing.T) {
	m := newMachine(t)
	hook := exec.Command(m.program)
	hook.Env, hook.Stdin = m.env, strings.NewReader(`{"cursor_version":"3","command":"ls"}`)
	began := time.Now()
	out, err := hook.Output()
	if took := time.Since(began); err != nil || !strings.Contains(string(out), "allow") || took < 50*time.Millisecond {
		t.Errorf("%q after %v: %v", out, took, err)
	}
}

// hugeWrite is a call of 60 MiB, with the path after the content.
func (m machine) hugeWrite(path string) io.Reader {
	mebibyte := strings.Repeat(`one of the many \"lines\" that make up a long generated file..\n`, 1<<14)
	parts := []io.Reader{strings.NewReader(`{"tool_name":"Write","tool_input":{"content":"`)}
	for range 60 {
		parts = append(parts, strings.NewReader(mebibyte))
	}
	return io.MultiReader(append(parts, strings.NewReader(fmt.Sprintf(`","file_path":%q},"cwd":%q}`, path, m.app)))...)
}

func TestAHugeWriteIsJudgedByItsPath(t *testing.T) {
	m := newMachine(t)
	testkit.WriteFile(t, m.home+"/.ssh/id_ed25519", "key\n")
	for path, want := range map[string]string{m.app + "/src/main.go": "", m.home + "/.ssh/id_ed25519": "protected-path"} {
		if got := m.ask(t, m.hugeWrite(path)); got != want {
			t.Errorf("%s: refused as %q", path, got)
		}
	}
}

func TestLeavingAWorktreeWithWorkInItIsRefused(t *testing.T) {
	m := newMachine(t)
	worktree := m.app + "/.claude/worktrees/fix"
	setUp := exec.Command("sh", "-c", "rm .git/HEAD && git init -q && git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm first && "+
		"git worktree add -q --lock -b worktree-fix .claude/worktrees/fix")
	setUp.Dir, setUp.Env = m.app, m.env
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	leave := func(action string) string {
		return m.ask(t, strings.NewReader(fmt.Sprintf(`{"session_id":"1","cwd":%q,"tool_name":"ExitWorktree","tool_input":{"action":%q}}`, worktree+"/src", action)))
	}
	m.env = append(m.env, "CLAUDE_PROJECT_DIR="+m.app)
	clean := leave("remove")
	testkit.WriteFile(t, worktree+"/draft.txt", "mine\n")
	if kept, removed := leave("keep"), leave("remove"); clean != "" || kept != "" || removed != "git-discard" {
		t.Errorf("clean: %q, kept: %q, removed: %q", clean, kept, removed)
	}
}

func TestTheEndOfACallPassesInSilenceAtAnySize(t *testing.T) {
	m := newMachine(t)
	const head = `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"rm -r ~"},"tool_response":`
	for _, rest := range []string{`{}}`, `{"stdout":"cut sho`, `"` + strings.Repeat("x", 70<<20) + `"}`} {
		if got := m.ask(t, strings.NewReader(head+rest)); got != "" {
			t.Errorf("%.20s: refused as %q", rest, got)
		}
	}
}

func BenchmarkHugeWrite(b *testing.B) {
	m := newMachine(b)
	for b.Loop() {
		m.ask(b, m.hugeWrite(m.app+"/src/main.go"))
	}
}
