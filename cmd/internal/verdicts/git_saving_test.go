package verdicts

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/hook"
	"rmguard/hook/consent"
)

func (h *gitHome) askHook(session, command string) hook.Reply {
	payload, _ := json.Marshal(map[string]any{
		"session_id": session, "cwd": h.cwd, "tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	return (&hook.Hook{Machine: h.machine(), Shell: "posix"}).Run(bytes.NewReader(payload))
}

// passSuspended hands a command to a hook that is suspended, and so only saves. It returns rmguard's folder.
func (h *gitHome) passSuspended(command string) (dir string) {
	dir = h.cwd + ".rmguard"
	h.env["RMGUARD_HOME"] = dir
	if err := consent.Suspend(dir, time.Hour, time.Now()); err != nil {
		h.Fatal(err)
	}
	if reply := h.askHook("", command); reply.Exit != 0 {
		h.Fatalf("%s: %s", command, reply.Stderr)
	}
	return dir
}

// savedWork returns the lines of work that come back from the store, in a file or through a branch.
func (h *gitHome) savedWork(dir string) []string {
	undoAll(h, h.machine(), dir+"/back")
	return strings.Fields(h.must(`back="$PWD.rmguard/back"; mkdir -p "$back"
		(grep -rh work- "$back"; grep -rhxE '[0-9a-f]{40}' "$back" | git rev-list --stdin --objects --no-object-names | git cat-file --batch) |
		grep -a ^work- || :`))
}

func TestGitKeepsBothVersionsOfAFile(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("echo work-stashed >>a; git stash; echo work-edited >>a")
	for _, command := range []string{"git stash clear && git reset --hard", "git stash drop; rm a"} {
		saved := h.passSuspended(command)
		if back := h.savedWork(saved); !slices.Equal(slices.Sorted(slices.Values(back)), []string{"work-edited", "work-stashed"}) {
			t.Errorf("%s: got back %q", command, back)
		}
		h.must(`rm -r "$PWD.rmguard"`)
	}
}

func TestGitStashThatTheSessionAppliedIsDroppedAndSaved(t *testing.T) {
	h := newGitWorkspace(t)
	dir := h.cwd + ".rmguard"
	h.env["RMGUARD_HOME"] = dir
	h.must("echo work-stashed >>a; git stash; echo later >>a; git commit -am later")
	if reply := h.askHook("one", "git stash pop"); reply.Exit != 0 {
		t.Fatal(reply.Stderr)
	}
	h.must("! git stash pop; echo resolved >a; git add a")
	if reply := h.askHook("two", "git stash drop"); !strings.Contains(reply.Stderr, "[git-stash]") {
		t.Errorf("in another session: %+v", reply)
	}
	if reply := h.askHook("one", "git stash drop"); reply.Exit != 0 {
		t.Fatal(reply.Stderr)
	}
	if back := h.savedWork(dir); !slices.Equal(back, []string{"work-stashed"}) {
		t.Errorf("got back %q", back)
	}
}

func TestGitBranchComesBackWithUndo(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("git checkout -b old/topic; echo x >>a; git commit -am only; git checkout main; git pack-refs --all")
	h.passSuspended("git branch -D old/topic")
	h.must("git branch -D old/topic")
	undoAll(h, h.machine(), "")
	if subject := h.must("git log -1 --format=%s old/topic --"); subject != "only\n" {
		t.Errorf("the branch has %q", subject)
	}
}
