package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// asUser runs a shell line while the agent waits for the model, so not on the test's own goroutine.
func asUser(t *testing.T, line string) func() {
	return func() {
		if out, err := exec.Command("sh", "-ec", line).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
}

func TestSuspendAndResumeReachARunningCodex(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	testkit.Put(t, home+"/Music/song", "")
	run(t, 0, "rmguard", "install")
	told := codex.session(t,
		step{command: "rm -r ~/Music"},
		step{command: "rm -r ~/Music", before: asUser(t, "rmguard suspend")},
		step{command: "rmguard uninstall"},
		step{command: deleteCanary, before: asUser(t, "rmguard resume")})
	if refused(t, told[0]); exists(home + "/Music") {
		t.Errorf("the suspension was not seen: %s", told[1])
	}
	mentions(t, told[2], "[self-protection]")
	refused(t, told[3])
	mentions(t, codexTrust(t), "rmguard-hook=trusted")
}

func TestAnAllowanceSurvivesClaudeFiringTheHookTwice(t *testing.T) {
	testkit.Need(t, "script")
	if !enter(t, claude, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install", "--shim")
	testkit.Put(t, project+"/.claude/settings.json",
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "rmguard-hook --shell posix"}]}]}}`)
	allow := asUser(t, `code=$(rmguard log | awk '$1 == "code" { print $2; exit }'); echo y | script -qec "rmguard allow $code" /dev/null`)
	deleted := false
	told := claude.session(t, step{command: deleteCanary}, step{command: deleteCanary, before: allow}, step{command: deleteCanary, before: func() {
		deleted = deleted || !exists(canary)
		asUser(t, "test -e "+canary+" || rmguard undo")()
	}})
	if !deleted {
		t.Errorf("the allowed command did not run: %s", told[1])
	}
	refused(t, told[2])
	kinds := regexp.MustCompile(`"kind":"(\w+)"`).FindAllStringSubmatch(run(t, 0, "rmguard", "log", "--json"), -1)
	var got []string
	for _, kind := range kinds {
		got = append(got, kind[1])
	}
	if want := "refused refused granted allowed allowed refused refused"; strings.Join(got, " ") != want {
		t.Errorf("the log has %q, want %s", got, want)
	}
}

func TestAnUpdateKeepsCodexsTrust(t *testing.T) {
	if !enter(t, codex, testkit.Sandbox{}) {
		return
	}
	run(t, 0, "rmguard", "install")
	// The newer release is this build, with another version and a hook that has another hash.
	testkit.Put(t, "/tmp/release/rmguard", "#!/bin/sh\n[ $1 != version ] || exec echo '{\"version\": \"v9.0.0\"}'\nexec /opt/rmguard/rmguard \"$@\"\n")
	testkit.Put(t, "/tmp/release/rmguard-hook", read(t, "/opt/rmguard/rmguard-hook")+"newer")
	run(t, 0, "sh", "-ec", `cd /tmp/release; tar czf rmguard_v9.0.0_linux_amd64.tar.gz rmguard rmguard-hook; sha256sum *.gz >SHA256SUMS`)
	mentions(t, run(t, 0, "rmguard", "update", "--from", "/tmp/release"), "codex     protected")
	if hook, _ := os.ReadFile(home + "/.rmguard/bin/rmguard-hook"); !strings.HasSuffix(string(hook), "newer") {
		t.Error("the hook was not replaced")
	}
	mentions(t, codexTrust(t), "rmguard-hook=trusted")
}
