package undo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rmguard/hook/store"
	"rmguard/testdata/testkit"
)

const mebibyte = 1 << 20

type fixture struct {
	*testing.T
	Store
	work string
}

func setUp(t *testing.T, files ...string) *fixture {
	work, _ := filepath.EvalSymlinks(t.TempDir())
	f := &fixture{t, Open(t.TempDir(), patient()), work}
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
	if info, _ := os.Lstat(f.at("notes")); store.BirthTime(f.at("notes"), info) == 0 {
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
	if _, err := os.Lstat(f.kept.Dir()); saved.ID != "" || saved.Unsaved != nil || err == nil {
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

func TestUndoPassesOverEditsAndOverwrites(t *testing.T) {
	f := setUp(t, "deleted", "edited", "moved", "swept", "spared")
	f.delete("deleted")
	for _, call := range []struct {
		fate  store.Fate
		names []string
	}{{store.Rewritten, []string{"edited"}}, {store.Replaced, []string{"moved"}}, {store.AtRisk, []string{"swept", "spared"}}} {
		stage := f.kept.Stage(store.Meta{})
		for _, name := range call.names {
			f.must(stage.Add(f.at(name), call.fate, store.Unique))
		}
		_, err := stage.Commit()
		f.must(err)
	}
	f.put("edited", "new")
	f.put("spared", "new")
	f.must(errors.Join(os.Remove(f.at("moved")), os.Remove(f.at("swept"))))
	if report := f.undo(); report.Files != 1 || report.Kept != nil {
		t.Errorf("report %+v", report)
	}
	f.undo()
	f.nothingToUndo()
	for name, want := range map[string]string{"swept": "old swept", "deleted": "old deleted", "edited": "new", "spared": "new", "moved": ""} {
		f.holds(name, want)
	}
}

func TestAParentThatHasBecomeAFileIsInTheWay(t *testing.T) {
	f := setUp(t, "dir/a")
	id := f.delete("dir/a").ID
	testkit.Erase(t, f.at("dir"))
	f.put("dir", "a file")
	if entry, _ := f.Find(id); entry.State != Deleted {
		t.Errorf("state %s", entry.State)
	}
	if report := f.undo(); !slices.Equal(report.Kept, []string{f.at("dir")}) {
		t.Errorf("report %+v", report)
	}
	f.nothingToUndo()
}

func TestAnEntryWithoutItsDataIsReportedAndPassedOver(t *testing.T) {
	f := setUp(t, "earlier", "src/lost")
	f.delete("earlier")
	packs := filepath.Join(f.kept.Dir(), "packs", "*")
	older, _ := filepath.Glob(packs)
	f.delete("src")
	all, _ := filepath.Glob(packs)
	f.must(os.Remove(all[1-slices.Index(all, older[0])]))
	if entries, _ := f.List(); entries[0].State != Unreadable || !strings.Contains(entries[0].Problem, "damaged") {
		t.Errorf("listed as %+v", entries[0])
	}
	if entry, err := f.Latest(true); !errors.Is(err, store.ErrDamaged) || !entry.PassOver() {
		t.Fatalf("%+v, %v", entry, err)
	}
	f.undo()
	f.holds("earlier", "old earlier")
}

func TestANewerFormatStopsUndo(t *testing.T) {
	f := setUp(t, "a")
	f.delete("a")
	manifests, _ := filepath.Glob(filepath.Join(f.kept.Dir(), "entries", "*"))
	f.must(os.WriteFile(manifests[0], []byte("rmguard-undo 3\n{}"), 0o600))
	if entry, err := f.Latest(true); err == nil || !strings.Contains(err.Error(), "newer rmguard") || entry.PassOver() {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestTwoUndosAtOnceGiveNoError(t *testing.T) {
	f := setUp(t)
	for i := range 100 {
		f.put("src/"+strconv.Itoa(i), "text")
	}
	f.delete("src")
	entry, err := f.Latest(true)
	f.must(err)
	reports := make(chan Report)
	for range 2 {
		go func() {
			report, err := entry.Restore("", nil)
			report.Failed = append(report.Failed, err)
			reports <- report
		}()
	}
	if a, b := <-reports, <-reports; a.Files+b.Files != 100 || errors.Join(append(a.Failed, b.Failed...)...) != nil || a.Kept != nil || b.Kept != nil {
		t.Errorf("%+v and %+v", a, b)
	}
}
