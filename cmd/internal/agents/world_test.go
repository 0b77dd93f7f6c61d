package agents

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// TestMain lets this binary stand in for a hook that crashes, so that launch forms can be tested on every system.
func TestMain(m *testing.M) {
	if os.Getenv("RMGUARD_TEST_CRASH") != "" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		fmt.Println("not a verdict")
		os.Exit(1)
	}
	debug.SetGCPercent(800) // most of the time goes to parsing settings
	os.Exit(m.Run())
}

// newHost is a throwaway home with a project in it. The environment loses everything that could lead to a real agent.
func newHost(t *testing.T) Host {
	t.Helper()
	root := resolved(testkit.TempDir(t))
	h := Host{OS: runtime.GOOS, Home: filepath.Join(root, "home"), root: root}
	h.Dir, h.Work = filepath.Join(h.Home, ".rmguard"), filepath.Join(h.Home, "project")
	write(t, filepath.Join(h.Work, ".git", "HEAD"), "")
	path := filepath.Join(os.Getenv("SYSTEMROOT"), "System32", "WindowsPowerShell", "v1.0")
	if runtime.GOOS != "windows" {
		path = filepath.Join(root, "tools")
		link(t, "/bin/bash", filepath.Join(path, "bash"))
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if name != "" && !slices.Contains([]string{"SYSTEMROOT", "PATHEXT", "TMP", "TEMP", "TMPDIR"}, strings.ToUpper(name)) {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	t.Setenv("PATH", path)
	t.Setenv("HOME", h.Home)
	t.Setenv("USERPROFILE", h.Home)
	return h
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func link(t *testing.T, target, path string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.Symlink(target, path))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// install takes Hermes's consent step but not Codex's, which the end-to-end tests take with the real Codex.
func install(t *testing.T, h Host, a *Agent) (Result, error) {
	t.Helper()
	i, err := Open(h, Options{NoTrust: a == &codex})
	must(t, err)
	defer i.Close()
	return i.Install(a)
}

func mustInstall(t *testing.T, h Host, a *Agent) Result {
	t.Helper()
	result, err := install(t, h, a)
	must(t, err)
	return result
}

func uninstall(t *testing.T, h Host, a *Agent) {
	t.Helper()
	i, err := Open(h, Options{})
	must(t, err)
	defer i.Close()
	_, err = i.Uninstall(a)
	must(t, err)
}

func registered(t *testing.T, h Host, a *Agent) *registration {
	t.Helper()
	r, err := a.registry.read(h, read(t, a.path(h)))
	if err != nil || r == nil || !r.current {
		t.Fatalf("%s is not registered (%v):\n%s", a.Name, err, read(t, a.path(h)))
	}
	return r
}
