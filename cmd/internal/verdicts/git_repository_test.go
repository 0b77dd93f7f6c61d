package verdicts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

// gitHome is a throwaway home folder, with a workspace in which commands are judged and really run.
type gitHome struct {
	testing.TB
	home, cwd string // canonical
	env       map[string]string
}

func newGitHome(t testing.TB) *gitHome {
	testkit.Need(t, "git")
	home := paths.Resolve(host.Machine(), "", t.TempDir(), true).Path + "/home/dev"
	h := &gitHome{TB: t, home: home, cwd: home + "/code/app", env: map[string]string{"GIT_CONFIG_NOSYSTEM": "1"}}
	testkit.WriteFile(t, home+"/.gitconfig", "[user]\nname = dev\nemail = dev@example.invalid\n[init]\ndefaultBranch = main\n"+
		"[protocol \"file\"]\nallow = always\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	if err := os.MkdirAll(h.cwd, 0o755); err != nil {
		t.Fatal(err)
	}
	return h
}

// newGitWorkspace makes a clean repository of one commit, with the files a and b.
func newGitWorkspace(t testing.TB) *gitHome {
	h := newGitHome(t)
	h.must("git init --template= && seq 30 >a && seq 30 >b && git add . && git commit -m first")
	return h
}

func (h *gitHome) shell(script string) *exec.Cmd {
	shell := exec.Command(testkit.Need(h, "sh"), "-c", script)
	shell.Dir = filepath.FromSlash(h.cwd)
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH"), "SystemRoot=" + os.Getenv("SystemRoot"), "HOME=" + h.home, "GIT_CEILING_DIRECTORIES=" + h.home,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
	}
	return shell
}

func (h *gitHome) must(script string) string {
	h.Helper()
	out, err := h.shell("set -e\n" + script).CombinedOutput()
	if err != nil {
		h.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (h *gitHome) machine() paths.Machine {
	return testkit.WithHome{Machine: host.Machine(), Dir: h.home, Env: h.env}
}

func (h *gitHome) refused(command string) *hook.Finding {
	verdict := hook.Check(h.machine(), hook.Request{Command: command, Cwd: h.cwd})
	return verdict.Refused()
}

func (h *gitHome) passes(commands ...string) {
	h.Helper()
	for _, command := range commands {
		if refused := h.refused(command); refused != nil {
			h.Errorf("%s: want a pass, got %s", command, refused.Reason(""))
		}
	}
}

// refuses checks the rule, that the reason names something, and that the command which it suggests passes.
func (h *gitHome) refuses(command string, id rule.ID, names string) (suggested string) {
	h.Helper()
	refused := h.refused(command)
	if refused == nil {
		h.Errorf("%s: passed, want %s", command, id)
		return ""
	}
	if reason := refused.Reason(""); refused.Refusal.Rule != id || !strings.Contains(reason, names) {
		h.Errorf("%s: want %s with %q, got %s", command, id, names, reason)
	}
	if quoted := strings.Split(refused.Refusal.Instead, "`"); len(quoted) > 1 {
		suggested = quoted[1]
		h.passes(suggested)
	}
	return suggested
}
