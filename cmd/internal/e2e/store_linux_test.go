package e2e

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"rmguard/cmd/internal/bench"
	"rmguard/testdata/testkit"
)

// enterAlone is enter without a client, and with time enough for a save on a busy machine.
func enterAlone(t *testing.T, options ...string) bool {
	sandbox := testkit.Sandbox{Env: []string{"PATH=/opt/rmguard:/usr/bin:/bin"}, Options: options}
	if !testkit.Inside() {
		t.Parallel()
		sandbox.ReadOnly = map[string]string{"/opt/rmguard": testkit.Build(t, "linux")}
	}
	if !sandbox.Enter(t) {
		return false
	}
	testkit.Put(t, home+"/.rmguard/config.toml", patientLimits)
	testkit.Put(t, project+"/.git/HEAD", "")
	t.Chdir(project)
	return true
}

func hookFor(command string) *exec.Cmd {
	hook := exec.Command("rmguard-hook")
	hook.Stdin = bytes.NewReader(bench.Payload(command, "posix", project))
	return hook
}

func expectHook(t *testing.T, code int, command string) string {
	t.Helper()
	hook := hookFor(command)
	out, err := hook.CombinedOutput()
	if hook.ProcessState.ExitCode() != code {
		t.Errorf("%s: %v, want exit code %d\n%s", command, err, code, out)
	}
	return string(out)
}

func fill(t *testing.T, dir string, files, size int) {
	for i := range files {
		testkit.Put(t, fmt.Sprintf("%s/%d/%d", dir, i%10, i), strings.Repeat(fmt.Sprint(i%10), size))
	}
}

func TestFiftyHooksAtOnceEachLeaveAnUndo(t *testing.T) {
	if !enterAlone(t) {
		return
	}
	checkEarlier := earlier(t)
	const hooks = 50
	for i := range hooks {
		fill(t, fmt.Sprint("src/", i), 10, 100+i)
	}
	want := testkit.Snapshot(t, "src", false)
	done := make(chan string)
	for i := range hooks {
		go func() { done <- expectHook(t, 0, fmt.Sprint("rm -r src/", i)) }()
	}
	for range hooks {
		<-done
	}
	testkit.Erase(t, "src")
	for range hooks {
		run(t, 0, "rmguard", "undo")
	}
	checkEarlier()
	if got := testkit.Snapshot(t, "src", false); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// earlier deletes a folder through the hook, and returns a check that it can still be restored.
func earlier(t *testing.T) (check func()) {
	fill(t, "earlier", 3, 1000)
	want := testkit.Snapshot(t, "earlier", true)
	expectHook(t, 0, "rm -r earlier")
	testkit.Erase(t, "earlier")
	return func() {
		t.Helper()
		run(t, 0, "rmguard", "restore", "earlier")
		if got := testkit.Snapshot(t, "earlier", true); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
		testkit.Erase(t, "earlier")
	}
}

func TestAHookKilledAtAnyPointLeavesTheStoreWhole(t *testing.T) {
	if !enterAlone(t) {
		return
	}
	checkEarlier := earlier(t)
	fill(t, "src", 100, 20_000)
	start := time.Now()
	expectHook(t, 0, "rm -r src")
	step := time.Since(start) / 20
	// Each try is killed a little later, until one ends by itself. Without its index, the store is pruned each time too.
	for delay, finished := time.Duration(0), false; !finished; delay += step + delay/20 {
		testkit.Put(t, "src/small", delay.String())
		testkit.Put(t, "src/large", strings.Repeat(delay.String(), 400_000))
		testkit.Erase(t, home+"/.rmguard/undo/index")
		hook := hookFor("rm -r src")
		if err := hook.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(delay)
		_ = hook.Process.Kill()
		finished = hook.Wait() == nil
		checkEarlier()
		if listed := run(t, 0, "rmguard", "undo", "--list"); strings.Contains(listed, "unreadable") {
			t.Fatalf("after a kill at %v:\n%s", delay, listed)
		}
	}
	want := testkit.Snapshot(t, "src", true)
	testkit.Erase(t, "src")
	if run(t, 0, "rmguard", "undo"); testkit.Snapshot(t, "src", true) != want {
		t.Error("the save after the killed ones is not whole")
	}
}

func TestAFullDiskStopsDeletesButNotEditsOrRestores(t *testing.T) {
	if !enterAlone(t, "--size", "262144", "--tmpfs", home+"/.rmguard") {
		return
	}
	checkEarlier := earlier(t)
	fill(t, "src", 10, 30_000)
	mentions(t, expectHook(t, 2, "rm -r src"), "cannot be written")
	checkEarlier()

	// Now not even the log has room.
	run(t, 1, "sh", "-c", "cd ~/.rmguard; rm -f log.jsonl refused; cat /dev/zero >ballast")
	mentions(t, expectHook(t, 2, "rm -r src"), "cannot be written")
	mentions(t, expectHook(t, 2, "rm -r ~"), "[protected-path]")
	mentions(t, expectHook(t, 0, "echo new >src/1/1"), "no copy was kept")
	checkEarlier()
}
