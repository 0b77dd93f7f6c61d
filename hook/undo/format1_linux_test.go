package undo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// format1.tar.gz holds a project in /home/dev, and the store that the last release of format 1 wrote when its hook passed
// `rm notes.md` and then `rm -r src` there.
func TestAStoreOfFormat1RestoresWhole(t *testing.T) {
	sandbox := testkit.Sandbox{Env: []string{"PATH=/opt/rmguard:/usr/bin:/bin"}}
	if !testkit.Inside() {
		fixtures, _ := filepath.Abs("../migrate/testdata")
		sandbox.ReadOnly = map[string]string{"/opt/rmguard": testkit.Build(t, "linux"), "/opt/fixtures": fixtures}
	}
	if !sandbox.Enter(t) {
		return
	}
	t.Chdir(testkit.SandboxHome)
	run := func(script string) string {
		t.Helper()
		out, err := exec.Command("sh", "-ec", script).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return string(out)
	}
	run("tar -xpzf /opt/fixtures/format1.tar.gz; mv project/src project/notes.md .")
	want := testkit.Snapshot(t, "src", true)

	listed := run("cd project; rmguard history")
	if !strings.Contains(listed, "deleted src") || !strings.Contains(listed, "rm notes.md") {
		t.Errorf("history:\n%s", listed)
	}
	run("rmguard restore project/src --to elsewhere; rmguard undo; rmguard undo; cmp notes.md project/notes.md")
	for _, restored := range []string{"elsewhere/src", "project/src"} {
		if got := testkit.Snapshot(t, restored, true); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", restored, got, want)
		}
	}

	said := run("rm -r project/src; truncate -s 1000 .rmguard/undo/*/0; ! rmguard restore project/src")
	if _, err := os.Lstat("project/src/large.txt"); err == nil || !strings.Contains(said, "large.txt: the saved copy is damaged") {
		t.Errorf("a large file that was cut short: %v\n%s", err, said)
	}
	run("rmguard undo --purge | grep -q Erased; rmguard history --all | grep -q 'Nothing is saved'")
}
