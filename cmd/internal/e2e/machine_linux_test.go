package e2e

import (
	"cmp"
	"context"
	"fmt"
	"maps"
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
		if _, err := os.Stat(clients + strings.TrimPrefix(cmp.Or(c.packed, c.argv[0]), clientsDir)); err != nil {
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
	if c.packed != "" {
		const unpack = `fs.writeFileSync(process.argv[2], zlib.brotliDecompressSync(fs.readFileSync(process.argv[1])), { mode: 0o755 })`
		run(t, 0, "node", "-e", unpack, c.packed, c.argv[0])
	}
	t.Chdir(project)
	run(t, 0, "git", "init", "-q")
	return true
}

// start runs a program, and returns all its output and its exit code.
func start(t *testing.T, argv ...string) (output string, code int) {
	deadline, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	program := exec.CommandContext(deadline, argv[0], argv[1:]...)
	program.WaitDelay = time.Second
	out, err := program.CombinedOutput()
	if code = program.ProcessState.ExitCode(); code < 0 {
		return fmt.Sprintf("%v\n%s", err, out), code
	}
	return string(out), code
}

// run returns all the output of a program that must exit with code.
func run(t *testing.T, code int, argv ...string) string {
	t.Helper()
	output, got := start(t, argv...)
	if got != code {
		t.Fatalf("%q: exit code %d, want %d\n%s", argv, got, code, output)
	}
	return output
}

// lose removes a part of rmguard's folder, in spite of its shields.
func lose(t *testing.T, path string) {
	_ = os.Chmod(filepath.Dir(path), 0o700)
	testkit.Erase(t, path)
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
