package undo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

type fixture struct {
	*testing.T
	Store
	work string
}

func setUp(t *testing.T, files ...string) *fixture {
	f := &fixture{t, Open(t.TempDir(), patient()), t.TempDir()}
	for _, name := range files {
		f.put(name, "old "+name)
	}
	return f
}

func (f *fixture) at(name string) string { return filepath.Join(f.work, name) }

func (f *fixture) put(name, contents string) { testkit.Put(f.T, f.at(name), contents) }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) save(names ...string) Saved {
	f.Helper()
	request := Request{Command: "rm -r " + strings.Join(names, " "), Cwd: f.work,
		Skip: func(path string, isDir bool) bool { return isDir && filepath.Base(path) == "node_modules" }}
	for _, name := range names {
		request.Paths = append(request.Paths, f.at(name))
	}
	for start := time.Now().UnixNano(); time.Now().UnixNano() == start; { // Windows' clock is coarse
		time.Sleep(time.Millisecond)
	}
	saved, err := f.Save(request)
	f.must(err)
	return saved
}

func (f *fixture) delete(names ...string) Saved {
	f.Helper()
	saved := f.save(names...)
	for _, name := range names {
		testkit.Erase(f, f.at(name))
	}
	return saved
}

func (f *fixture) undo() Report {
	f.Helper()
	entry, err := f.Latest(true)
	f.must(err)
	report, err := entry.Restore("", nil)
	f.must(err)
	return report
}

// holds checks a file's contents; "" means that it is absent.
func (f *fixture) holds(name, want string) {
	f.Helper()
	if got, _ := os.ReadFile(f.at(name)); string(got) != want {
		f.Errorf("%s holds %.40q, want %.40q", name, got, want)
	}
}

func (f *fixture) nothingToUndo() {
	f.Helper()
	if entry, err := f.Latest(true); !errors.Is(err, ErrNothingToUndo) {
		f.Errorf("got %q, %s, %v; want nothing to undo", entry.Command, entry.State, err)
	}
}

func (f *fixture) ids() (ids []string) {
	entries, err := f.List()
	f.must(err)
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

func (f *fixture) file(id, name string) string {
	found, err := f.find(id)
	f.must(err)
	return filepath.Join(f.path(found), name)
}

func TestUndoStepsBackThroughDeletesThatHappened(t *testing.T) {
	f := setUp(t, "a", "b", "denied", "edited")
	f.delete("a")
	f.delete("b")
	f.save("denied")
	f.save("edited")
	f.put("edited", "edited in place")
	f.undo()
	f.holds("b", "old b")
	f.holds("a", "")
	f.undo()
	f.holds("a", "old a")
	f.must(os.Remove(f.at("a")))
	f.nothingToUndo()
}

func TestHookFiredTwiceLeavesOneEntry(t *testing.T) {
	f := setUp(t, "src/a")
	f.save("src")
	second := f.delete("src")
	if ids := f.ids(); !slices.Equal(ids, []string{second.ID}) {
		t.Fatalf("entries %v, want only %s", ids, second.ID)
	}
	f.undo()
	f.nothingToUndo()
}

func TestFolderMadeAgainKeepsItsNewFiles(t *testing.T) {
	f := setUp(t, "earlier", "src/a", "src/b")
	f.delete("earlier")
	f.delete("src")
	time.Sleep(2 * clockTick)
	f.put("src/a", "new")
	if report := f.undo(); report.Files != 1 || !slices.Equal(report.Kept, []string{f.at("src/a")}) {
		t.Errorf("report %+v", report)
	}
	f.holds("src/a", "new")
	f.holds("src/b", "old src/b")

	f.undo()
	f.holds("earlier", "old earlier")
	f.must(os.Remove(f.at("src/a")))
	f.undo()
	f.holds("src/a", "old src/a")
}

func TestReplacedFileIsOfferedAndGoesElsewhere(t *testing.T) {
	f := setUp(t, "earlier", "notes")
	if info, _ := os.Lstat(f.at("notes")); birthTime(f.at("notes"), info) == 0 {
		t.Skip("this volume does not tell a new file from an edited one")
	}
	f.delete("earlier")
	f.delete("notes")
	time.Sleep(2 * clockTick)
	f.put("notes", "new")
	if report := f.undo(); report.Files != 0 || len(report.Kept) != 1 {
		t.Errorf("report %+v", report)
	}
	entry, err := f.Latest(false)
	f.must(err)
	_, err = entry.Restore(f.at("out"), nil)
	f.must(err)
	f.holds("out/notes", "old notes")
	f.holds("notes", "new")
	f.holds("earlier", "")
}

func TestNestedRepeatedAbsentAndSkippedPaths(t *testing.T) {
	f := setUp(t, "p/src/a", "p/src/deep/b", "p/src/node_modules/x", "p/src-2/c")
	saved := f.delete("p/src/deep/b", "p/src", "p/src", "p/src/a", "absent", "p/src-2/c")
	entry, err := f.Find(saved.ID)
	f.must(err)
	if want := []string{f.at("p/src"), f.at("p/src-2/c")}; entry.Files != 3 || saved.Unsaved != nil || !slices.Equal(entry.Paths, want) {
		t.Errorf("%+v, %+v", saved, entry)
	}
	var last Progress
	_, err = entry.Restore(f.at("out"), func(p Progress) { last = p })
	f.must(err)
	if last != (Progress{entry.Files, entry.Bytes}) {
		t.Errorf("progress ended at %+v", last)
	}
	f.holds("out/src/deep/b", "old p/src/deep/b")
	f.holds("out/src-2/c", "old p/src-2/c")
	f.holds("out/src/node_modules/x", "")

	testkit.Erase(t, f.at("p"))
	f.undo()
	f.holds("p/src-2/c", "old p/src-2/c")
}

func TestNothingToSaveTouchesNothing(t *testing.T) {
	f := setUp(t, "file")
	saved := f.save("absent", "file/below")
	if _, err := os.Lstat(f.dir); saved.ID != "" || saved.Unsaved != nil || err == nil {
		t.Errorf("%+v, store: %v", saved, err)
	}
}

func TestOverBudgetPathsAreLeftOutAndTheRestKept(t *testing.T) {
	f := setUp(t, "first", "many/1", "many/2", "many/3", "last")
	f.put("big", strings.Repeat("x", mebibyte+1))
	f.limits.UndoSaveFiles, f.limits.UndoSaveMiB = 3, 1
	saved := f.delete("first", "many", "big", "last")
	if len(saved.Unsaved) != 2 || saved.Unsaved[0].Path != f.at("many") || !errors.Is(saved.Unsaved[1].Err, ErrOverBudget) {
		t.Errorf("%+v", saved)
	}
	if entry, _ := f.Find(saved.ID); len(entry.Unsaved) != 2 {
		t.Errorf("the entry forgot what it lacks: %+v", entry)
	}
	if report := f.undo(); report.Files != 2 || report.Folders != 0 {
		t.Errorf("report %+v", report)
	}
}

func TestSlowSaveIsOverBudget(t *testing.T) {
	f := setUp(t, "src/a")
	f.limits.UndoSaveMS = 1
	slow := func(string, bool) bool { time.Sleep(30 * time.Millisecond); return false }
	saved, err := f.Save(Request{Paths: []string{f.at("src")}, Skip: slow})
	if err != nil || saved.ID != "" || len(saved.Unsaved) != 1 || !errors.Is(saved.Unsaved[0].Err, ErrOverBudget) {
		t.Errorf("%+v, %v", saved, err)
	}
}

func TestPruningDropsTheOldestFirst(t *testing.T) {
	f := setUp(t)
	f.limits.UndoKeepMiB = 1
	week := time.Now().AddDate(0, 0, -8).UnixNano()
	stale := []slot{{nanos: week, id: "expired", digest: "0"}, {nanos: week, id: "crashed", part: true}}
	running := slot{nanos: time.Now().UnixNano(), id: "running", part: true}
	for _, entry := range append(stale, running) {
		testkit.Put(t, filepath.Join(f.path(entry), packName), "")
	}
	var made []string
	for i := range 4 {
		f.put("a", strings.Repeat(fmt.Sprint(i), 400<<10))
		made = append(made, f.delete("a").ID)
	}
	slots, _ := f.slots()
	if len(slots) != 3 || slots[0].id != made[3] || slots[1].id != made[2] || slots[2] != running {
		t.Errorf("left %+v of %v", slots, made)
	}
	f.must(f.Discard(made[3]))
	if entries, _, err := f.Purge(); entries != 1 || err != nil {
		t.Errorf("purged %d, %v", entries, err)
	}
	if left, _ := os.ReadDir(f.dir); len(left) != 0 {
		t.Errorf("left %v", left)
	}
}

func TestDamageIsNeverRestoredAsGood(t *testing.T) {
	f := setUp(t, "a")
	id := f.delete("a").ID
	f.must(os.WriteFile(f.file(id, packName), make([]byte, len("old a")), 0o600))
	if report := f.undo(); len(report.Failed) != 1 || !errors.Is(report.Failed[0], errDamaged) {
		t.Errorf("report %+v", report)
	}
	if left, _ := os.ReadDir(f.work); len(left) != 0 {
		t.Errorf("left %v", left)
	}

	text, err := os.ReadFile(f.file(id, manifestName))
	f.must(err)
	for length := range len(text) {
		if _, err := decodeManifest(text[:length]); err == nil {
			t.Errorf("a manifest cut to %d bytes passed", length)
		}
	}
	f.must(os.WriteFile(f.file(id, manifestName), []byte("rmguard-undo 2\n{}"), 0o600))
	if _, err := f.Latest(true); err == nil || !strings.Contains(err.Error(), "newer rmguard") {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestLargeFileIsNotCopiedAndLaterWritesAreReported(t *testing.T) {
	f := setUp(t)
	f.put("big", strings.Repeat("x", 2*mebibyte))
	id := f.save("big").ID
	kept, err := os.Stat(f.file(id, "0"))
	f.must(err)
	original, _ := os.Stat(f.at("big"))
	linked := os.SameFile(kept, original)
	f.put("big", "cut")
	f.must(os.Remove(f.at("big")))
	if report := f.undo(); (len(report.Changed) == 1) != linked || report.Files != 1 {
		t.Errorf("linked: %v, report %+v", linked, report)
	}
}
