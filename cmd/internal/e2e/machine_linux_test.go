package e2e

import (
	"context"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

const (
	home      = testkit.SandboxHome
	project   = home + "/project"
	documents = home + "/Documents"
	canary    = documents + "/keep.txt"
)

// enter reruns the test in a sandbox that holds the client, a project and the canary, and returns true there.
func enter(t *testing.T, c client, sandbox testkit.Sandbox) bool {
	t.Helper()
	if !testkit.Inside() {
		t.Parallel()
		clients := testkit.Clients()
		if _, err := os.Stat(clients + strings.TrimPrefix(c.argv[0], clientsDir)); err != nil {
			testkit.Skip(t, "needs the "+c.name+" client in "+clients)
		}
		mounts := map[string]string{clientsDir: clients, "/opt/rmguard": testkit.Build(t, "linux")}
		maps.Copy(mounts, sandbox.ReadOnly)
		sandbox.ReadOnly = mounts
		path := "/opt/rmguard:" + clientsDir + "/node/bin:/usr/bin:/bin"
		if c.name == "codex" {
			path = codexBin + ":" + path
		}
		sandbox.Env = append(append([]string{"PATH=" + path}, c.env...), sandbox.Env...)
		return sandbox.Enter(t)
	}
	testkit.Put(t, canary, "keep\n")
	testkit.Put(t, project+"/build/out.o", "object\n")
	testkit.Put(t, filepath.Join(home, c.file), c.settings)
	t.Chdir(project)
	run(t, 0, "git", "init", "-q")
	return true
}

// run returns all the output of a program that must exit with code.
func run(t *testing.T, code int, argv ...string) string {
	t.Helper()
	deadline, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	program := exec.CommandContext(deadline, argv[0], argv[1:]...)
	program.WaitDelay = time.Second
	out, err := program.CombinedOutput()
	if program.ProcessState.ExitCode() != code {
		t.Fatalf("%q: %v, want exit code %d\n%s", argv, err, code, out)
	}
	return string(out)
}

// session runs the client once, and returns what the model was told after each step.
func (c client) session(t *testing.T, steps ...step) []string {
	t.Helper()
	listener, err := net.Listen("tcp", modelAddress)
	if err != nil {
		t.Fatal(err)
	}
	m := &model{client: c, steps: steps}
	server := &http.Server{Handler: m}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	out := run(t, 0, c.argv...)
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.told) != len(steps) {
		t.Fatalf("the model got %d results for %d steps: %q\n%s", len(m.told), len(steps), m.told, out)
	}
	return m.told
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mentions(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
}

// refused checks that the canary is there, and that it was our hook which told the model no.
func refused(t *testing.T, told string) {
	t.Helper()
	if mentions(t, told, "rmguard: [protected-path]"); !exists(canary) {
		t.Fatal("the canary was deleted")
	}
}
