package e2e

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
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
	testkit.Put(t, home+"/.rmguard/config.toml", "limits.undo_save_ms = 4000\n")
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

func TestThirtyTwoHooksAtOnceEachLeaveAnUndo(t *testing.T) {
	if !enterAlone(t) {
		return
	}
	const hooks = 32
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
	run(t, 1, "rmguard", "undo")
	if got := testkit.Snapshot(t, "src", false); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAHookKilledMidSaveLeavesNoEntry(t *testing.T) {
	if !enterAlone(t) {
		return
	}
	fill(t, "src", 1000, 20_000)
	want := testkit.Snapshot(t, "src", true)
	begun := func() bool {
		found, _ := filepath.Glob(home + "/.rmguard/undo/*/*")
		return len(found) > 0
	}
	for attempt := 0; !begun() || !strings.Contains(run(t, 0, "rmguard", "undo", "--list"), "No deletes"); attempt++ {
		if attempt == 50 {
			t.Fatal("no kill landed in the middle of a save")
		}
		testkit.Erase(t, home+"/.rmguard/undo")
		hook := hookFor("rm -r src")
		if err := hook.Start(); err != nil {
			t.Fatal(err)
		}
		for start := time.Now(); !begun() && time.Since(start) < 5*time.Second; {
			time.Sleep(100 * time.Microsecond)
		}
		_ = hook.Process.Kill()
		_ = hook.Wait()
	}
	expectHook(t, 0, "rm -r src")
	testkit.Erase(t, "src")
	if run(t, 0, "rmguard", "undo"); testkit.Snapshot(t, "src", true) != want {
		t.Error("the save after a killed one is not whole")
	}
}

func TestAFullDiskChangesOnlyWhatCannotBeSaved(t *testing.T) {
	if !enterAlone(t, "--size", "65536", "--tmpfs", home+"/.rmguard") {
		return
	}
	fill(t, "src", 10, 30_000)
	fill(t, home+"/archive", 10, 30_000)
	judge := func() {
		expectHook(t, 0, "rm -r src")
		mentions(t, expectHook(t, 2, "rm -r ~/archive"), "[too-big-to-undo]")
		mentions(t, expectHook(t, 2, "rm -r ~"), "[protected-path]")
		mentions(t, run(t, 0, "rmguard", "undo", "--list"), "No deletes")
	}
	judge()
	mentions(t, run(t, 0, "rmguard", "log"), "not-saved")

	// Now not even the log has room.
	run(t, 1, "sh", "-c", "cd ~/.rmguard; rm log.jsonl refused; cat /dev/zero >ballast")
	judge()
}
