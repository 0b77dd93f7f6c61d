package recovery

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// enter goes on in a sandbox, as a user whom modes bind. It returns nil outside.
func enter(t *testing.T, options ...string) *world {
	sandbox := testkit.Sandbox{Options: options, Env: []string{"PATH=/usr/bin:/bin"}}
	if !testkit.Inside() {
		t.Parallel()
		fixtures, _ := filepath.Abs("testdata")
		sandbox.ReadOnly = map[string]string{"/opt/bin": binaries(t), "/opt/fixtures": fixtures}
	}
	if !sandbox.Enter(t) {
		return nil
	}
	w := worldAt(t, testkit.SandboxHome)
	w.configure("undo_keep_days = 36500")
	return w
}

func TestAFullDiskIsToldAtThePromptAndAtTheEnd(t *testing.T) {
	w := enter(t, "--size", fmt.Sprint(16*mebibyte), "--tmpfs", "/small")
	if w == nil {
		return
	}
	w = w.with("RMGUARD_HOME=/small/guard")
	w.put("notes")
	w.programTurn("first", func() { w.remove("notes") })
	if os.WriteFile("/small/filler", []byte(noise(1, 16*mebibyte)), 0o600) == nil {
		t.Fatal("the disk is not full")
	}
	w.put("new")
	w.wantIn(w.prompt("second"), "this turn is not covered")
	w.wantIn(w.refusalOf("rm new"), "rmguard doctor")
	w.program(func() { w.write("new", "changed") })
	w.wantIn(w.end(), "this turn is not covered")

	// What was saved before can still be had, and points go on once there is room.
	w.run("restore", "notes")
	w.must(os.Remove("/small/filler"))
	if line := w.programTurn("third", func() { w.remove("new") }); strings.Contains(line, "not covered") {
		t.Error(line)
	}
	w.run("rewind", "--yes")
	w.wantFile("new", "changed")
}

func TestTheDiskKeepsItsReserve(t *testing.T) {
	w := enter(t, "--size", fmt.Sprint(16*mebibyte), "--tmpfs", "/small")
	if w == nil {
		return
	}
	w = w.with("RMGUARD_HOME=/small/guard")
	w.put("notes")
	for turn := range 8 {
		w.programTurn("rewrite", func() { w.write("large", noise(uint64(turn), 3*mebibyte)); w.remove("notes") })
		if size := sizeOf("/small"); size > 12*mebibyte+mebibyte/4 {
			t.Fatalf("the store holds %d bytes", size)
		}
	}
	w.run("restore", "notes")
}

func TestModesThatForbidDoNotStopARewind(t *testing.T) {
	w := enter(t)
	if w == nil {
		return
	}
	w.put("locked/gone", "locked/sub/gone", "locked/edited")
	chmod := func(name string, mode os.FileMode) { w.must(os.Chmod(w.path(name), mode)) }
	chmod("locked/edited", 0o444)
	chmod("locked", 0o555)
	before := w.tree()
	w.programTurn("force", func() {
		chmod("locked", 0o755)
		w.remove("locked/gone", "locked/sub", "locked/edited")
		w.write("locked/edited", "new")
		chmod("locked", 0o555)
	})
	after := w.tree()
	w.run("rewind", "--yes")
	w.wantTree(before, "after the rewind")
	w.run("redo", "--yes")
	w.wantTree(after, "after the redo")

	w.put("unreadable")
	chmod("unreadable", 0)
	w.agentRemoves("unreadable")
	w.run("undo")
	chmod("unreadable", 0o600)
	w.wantFile("unreadable", onlyCopy("unreadable"))
}

func TestAStoreThatCannotBeWrittenCanBeRead(t *testing.T) {
	w := enter(t)
	if w == nil {
		return
	}
	w.put("notes")
	w.turn("tidy", func() { w.agentRemoves("notes") })
	w.shellOut("chmod -R a-w ~/.rmguard")
	w.wantIn(w.run("history"), "deleted notes")
	w.wantIn(w.run("restore", "notes"), "redo` cannot take this back")
	w.wantFile("notes", onlyCopy("notes"))
}
