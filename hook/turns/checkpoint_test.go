package turns

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/store"
	"rmguard/testdata/testkit"
)

func (w *world) storeSize() (bytes int64) {
	_ = filepath.Walk(w.guard, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}

func TestWhatIsRegenerableIsLeftOutUnlessGitTracksIt(t *testing.T) {
	w := newRepository(t)
	w.put("node_modules/patched/index.js", "fixture.pyc")
	w.git("add", "-f", "node_modules", "fixture.pyc")
	w.put("web/node_modules/x.js", "a.pyc", "cache/CACHEDIR.TAG", "cache/blob", "local.env", "out/results.csv", "train.log")
	w.turn(func() {
		for _, name := range []string{"node_modules", "fixture.pyc", "web", "a.pyc", "cache", "local.env", "out", "train.log"} {
			w.remove(name)
		}
	})
	w.rewind()
	for name, want := range map[string]bool{
		"node_modules/patched/index.js": true, "fixture.pyc": true, "local.env": true, "out/results.csv": true, "train.log": true,
		"web/node_modules": false, "a.pyc": false, "cache/blob": false,
	} {
		if w.exists(name) != want {
			t.Errorf("%s is back: %v", name, !want)
		}
	}
}

func TestAFileThatOnlyStopsBeingWatchedHasNotChanged(t *testing.T) {
	w := newWorld(t)
	w.put("cache/blob", "cache/deep/blob")
	w.turn(func() { w.put("cache/CACHEDIR.TAG") })
	w.turn(func() { w.remove("cache/CACHEDIR.TAG") })
	w.wantNothingToRewind()
}

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	w := newWorld(t)
	for i := range 20 {
		w.write("f", fmt.Sprintf("old %2d", i))
		info, _ := os.Stat(w.path("f"))
		w.turn(func() {
			w.write("f", "new   ")
			if runtime.GOOS != "windows" { // where a listing shows no ctime
				w.must(os.Chtimes(w.path("f"), info.ModTime(), info.ModTime()))
			}
		})
		if w.rewind(); w.read("f") != fmt.Sprintf("old %2d", i) {
			t.Fatalf("round %d gave %q", i, w.read("f"))
		}
	}
}

func TestAProtectedPlaceIsNotWalked(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{".", "Documents", ".ssh"} {
		w.root = filepath.Join(w.m.home, name)
		w.put("diary.txt")
		w.turn(func() { w.remove("diary.txt") })
		w.wantNothingToRewind()
	}
	w.root = filepath.Join(w.m.home, "code")
}

func TestWithCheckpointsOffATurnHoldsWhatItsCallsSaved(t *testing.T) {
	w := newWorld(t)
	w.configure("checkpoints = false")
	w.put("seen", "unseen")
	w.turn(func() {
		w.call(store.Deleted, w.path("seen"))
		w.remove("seen")
		w.remove("unseen")
	})
	if w.rewind(); !w.exists("seen") || w.exists("unseen") {
		t.Errorf("after the rewind: %v", w.tree())
	}
}

func TestWhenRoomRunsOutTheOnlyCopiesAreHeld(t *testing.T) {
	w := newRepository(t)
	w.configure("[limits]\nundo_keep_mib = 8")
	for i := range 12 {
		w.write(fmt.Sprint("tracked", i), strings.Repeat(fmt.Sprintln(i+100), 200_000))
	}
	w.commit()
	w.write("draft", strings.Repeat("mine\n", 300_000))
	w.write("huge", strings.Repeat("x", 3<<20))
	line := w.turn(func() { w.remove("draft"); w.remove("huge"); w.remove(".git") })
	w.wantMention(line, "lost huge with no copy saved")
	plan := w.rewind()
	w.wantMention(strings.Join(plan.Notes, ""), "such as huge (it is too large)")
	if !w.exists("draft") || left(plan)["huge"] != notSaved || w.git("status", "--porcelain") != "?? draft" {
		t.Errorf("left %v, and git says %q", left(plan), w.git("status", "--porcelain"))
	}
}

func TestWhatTheTimeLimitLeavesIsDoneNextTime(t *testing.T) {
	w := newWorld(t)
	for i := range 600 {
		w.put(fmt.Sprintf("%d/%d", i%60, i))
	}
	before := w.tree()
	w.configure("[limits]\ncheckpoint_ms = 1")
	w.prompt()
	if !strings.HasSuffix(LeftOut(w.m, w.root), "(there was no time for it yet)") {
		t.Fatal("600 files were saved in a millisecond, or it was not recorded that they were not")
	}
	// Files that only the second checkpoint finds are not the turn's to remove.
	w.configure("")
	w.end()
	w.wantNothingToRewind()
	w.turn(func() { w.remove(".") })
	w.rewind()
	w.wantTree(before)
}

func TestALargeFileThatChangesEveryTurnPushesNothingElseOut(t *testing.T) {
	w := newWorld(t)
	w.configure("[limits]\nundo_keep_mib = 12")
	w.put("notes.txt")
	w.turn(func() { w.remove("notes.txt") })
	first := w.state().Turn().ID
	for i := range 20 {
		w.turn(func() { w.write("app.db", strings.Repeat(fmt.Sprintln(i+100), 1<<19)) })
	}
	if size := w.storeSize(); size > 16<<20 {
		t.Errorf("40 MiB of versions left %d bytes in a store of 12 MiB", size)
	}
	if w.rewind(); !strings.HasPrefix(w.read("app.db"), "118\n") {
		t.Error("the last version but one is lost")
	}
	if w.rewindTurn(first); !w.exists("notes.txt") {
		t.Error("the small file is lost")
	}
}

func TestASmallChangeAddsLittle(t *testing.T) {
	w := newWorld(t)
	for i := range 500 {
		w.put(fmt.Sprintf("%d/%d", i%25, i))
	}
	w.turn(func() {})
	before := w.storeSize()
	for i := range 50 {
		w.turn(func() { w.write("0/0", fmt.Sprint(i)) })
	}
	if growth := w.storeSize() - before; growth > 50*8<<10 {
		t.Errorf("50 turns added %d bytes", growth)
	}
}

func TestDamageToItsOwnFilesNeverMakesARewindRemoveAnything(t *testing.T) {
	isRemoval := func(step Step) bool { return step.Action == Remove }
	for _, name := range []string{"index", "facts", "ledger", "../../pins"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.put("a", "dir/b")
			w.turn(func() { w.put("first") })
			w.rewind()
			w.put("by the person")
			before := w.tree()
			w.prompt()
			file := hostAt(w.m, w.root).projectFile(w.root, name)
			if text, err := os.ReadFile(file); err == nil {
				testkit.Put(t, file, string(text[:len(text)/2]))
			} else {
				testkit.Erase(t, file)
			}
			w.end()
			if plan, err := Rewind(w.m, Request{Cwd: w.root}); err == nil && slices.ContainsFunc(plan.Steps, isRemoval) {
				t.Fatalf("a rewind would %v", plan.Steps)
			}
			w.turn(func() { w.remove("dir") })
			w.rewind()
			w.wantTree(before)
		})
	}
}

func TestCheckpointsGoOnAfterAPurge(t *testing.T) {
	w := newWorld(t)
	w.put("a")
	w.turn(func() {})
	_, _, err := store.Open(w.guard, config.Default().Limits).Purge()
	w.must(err)
	w.turn(func() { w.remove("a") })
	if w.rewind(); !w.exists("a") {
		t.Error("a is lost")
	}
}

func TestATurnCanBeRewoundWhenTheDiskHasOnlyItsReserveLeft(t *testing.T) {
	w := newWorld(t)
	w.put("dir/a")
	before := w.tree()
	w.prompt()
	w.remove("dir")
	w.configure("[limits]\nundo_reserve_mib = 1000000000")
	w.wantMention(w.end(), "deleted "+filepath.Join("dir", "a"))
	w.rewind()
	w.wantTree(before)
}

func TestANewSessionDropsWhatHasExpired(t *testing.T) {
	w := newWorld(t)
	w.turn(func() {})
	old := time.Now().AddDate(0, 0, -9)
	w.must(filepath.Walk(w.guard, func(path string, _ fs.FileInfo, _ error) error { return os.Chtimes(path, old, old) }))
	other := w.as("two")
	other.root = w.path("sub")
	other.put("a")
	other.prompt()
	if w.state().Turn().ID != "" || !isGone(hostAt(w.m, w.root).projectFile(w.root, "")) || other.state().Turn().ID == "" {
		t.Error("the old session and project are there, or the new ones are not")
	}
}
