package testkit

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// SandboxHome is the home folder inside a sandbox.
const SandboxHome = "/home/dev"

// Sandbox describes a throwaway machine: the system's programs read-only, no network but its own loopback, a cleared
// environment, and the user dev with an empty home.
type Sandbox struct {
	ReadOnly map[string]string // inside path to outside path
	Writable map[string]string // inside path to outside path, which must be a folder that the test made
	Env      []string          // NAME=value, over the defaults
	Shell    string            // dev's login shell; bash if empty
	Options  []string          // more bubblewrap options
}

// Command prepares a program to run in a new sandbox, or skips the test when there is no bubblewrap.
func (s Sandbox) Command(t testing.TB, argv ...string) *exec.Cmd {
	t.Helper()
	bwrap := Need(t, "bwrap")
	isolation := []string{"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--die-with-parent", "--new-session"}
	if out, err := exec.Command(bwrap, append(isolation, "--ro-bind", "/", "/", "--proc", "/proc", "true")...).CombinedOutput(); err != nil {
		Skip(t, "bubblewrap cannot make a sandbox here: "+string(out))
	}
	shell := s.Shell
	if shell == "" {
		shell = "/bin/bash"
	}
	passwd := filepath.Join(t.TempDir(), "passwd")
	accounts := "root:x:0:0::/root:/bin/bash\ndev:x:1000:1000::" + SandboxHome + ":" + shell + "\n"
	if err := os.WriteFile(passwd, []byte(accounts), 0o644); err != nil {
		t.Fatal(err)
	}

	args := append(isolation, "--dev", "/dev", "--proc", "/proc")
	for _, dir := range []string{"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	args = append(args, "--tmpfs", "/etc/profile.d", "--ro-bind", passwd, "/etc/passwd")
	for _, dir := range []string{SandboxHome, "/tmp", "/var/tmp", "/run"} {
		args = append(args, "--dir", dir)
	}
	for inside, outside := range s.Writable {
		args = append(args, "--bind", outside, inside)
	}
	for inside, outside := range s.ReadOnly {
		args = append(args, "--ro-bind", outside, inside)
	}
	args = append(append(args, s.Options...), "--chdir", SandboxHome, "--")

	cmd := exec.Command(bwrap, append(args, argv...)...)
	cmd.Env = append([]string{
		"PATH=/usr/bin:/bin", "HOME=" + SandboxHome, "USER=dev", "SHELL=" + shell, "TMPDIR=/tmp", "LANG=C.UTF-8",
		insideVariable + "=1",
	}, s.Env...)
	return cmd
}

const insideVariable = "RMGUARD_TEST_SANDBOX"

// Enter runs the calling test again inside a new sandbox. It returns true there. Outside it waits, passes the result
// on and returns false, so a test starts with: if !sandbox.Enter(t) { return }.
func (s Sandbox) Enter(t *testing.T) bool {
	t.Helper()
	if Inside() {
		return true
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	readOnly := map[string]string{"/opt/test": self}
	maps.Copy(readOnly, s.ReadOnly)
	s.ReadOnly = readOnly
	levels := strings.Split(t.Name(), "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	out, err := s.Command(t, "/opt/test", "-test.v", "-test.timeout=0", "-test.run", strings.Join(levels, "/")).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("in the sandbox: %v\n%s", err, out)
	}
	t.Logf("%s", out)
	return false
}

// Inside reports whether this process runs in a sandbox.
func Inside() bool {
	return os.Getenv(insideVariable) == "1" && os.Getenv("HOME") == SandboxHome
}
