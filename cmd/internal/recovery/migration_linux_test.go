package recovery

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/hook/history"
	"rmguard/testdata/testkit"
)

func (w *world) shellOut(script string) {
	w.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = w.home, w.env
	if out, err := shell.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// format1.tar.gz holds a project, and the store that the last release of format 1 wrote when its hook passed
// `rm notes.md` and then `rm -r src` there.
func TestAStoreOfFormat1MigratesWhole(t *testing.T) {
	testkit.Need(t, "gzip")
	w := enter(t)
	if w == nil {
		return
	}
	w.shellOut("tar -xpzf /opt/fixtures/format1.tar.gz; mv project/src project/notes.md .")
	want := testkit.Snapshot(t, w.path("../src"), true)
	w.wantIn(w.run("history"), "c0cecfd9", "deleted src", "28202b63", "rm notes.md")
	w.run("restore", "src", "--to", "../elsewhere")
	w.run("undo")
	w.run("undo", "28202b63")
	w.wantFile("notes.md", w.read("../notes.md"))
	for _, restored := range []string{"../elsewhere/src", "src"} {
		if got := testkit.Snapshot(t, w.path(restored), true); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", restored, got, want)
		}
	}
}

func TestWhatWasDamagedInAnOldStoreIsSaidToBe(t *testing.T) {
	testkit.Need(t, "gzip")
	w := enter(t)
	if w == nil {
		return
	}
	w.shellOut("tar -xpzf /opt/fixtures/format1.tar.gz; rm -r project/src; truncate -s 1000 .rmguard/undo/*/0")
	if said, code := w.try("restore", "src"); code == 0 || !strings.Contains(said, "large.txt") || w.has("src/large.txt") || !w.has("src/main.c") {
		t.Errorf("exit code %d\n%s", code, said)
	}
}

// format2.tar.gz holds a project and the store that the last release of format 2 wrote over three turns, with calls, an edit
// by hand and a rewind. Its folder "expected" has that release's history, and the project before each turn.
func TestAStoreOfFormat2MigratesWhole(t *testing.T) {
	testkit.Need(t, "gzip")
	w := enter(t)
	if w == nil {
		return
	}
	w.shellOut("tar -xpzf /opt/fixtures/format2.tar.gz")

	// An agent's events leave the old store alone, and their points come after it.
	w.turn("after the upgrade", func() { w.agentWrites("extra.txt", "new") })
	if !w.has("../.rmguard/undo/entries") {
		t.Error("an event has migrated")
	}
	w.wantFormat2()
	w.run("rewind", "--yes")
	w.run("rewind", "--yes")
	w.wantNone("extra.txt")
	w.wantFile("notes.md", w.read("../expected/3/notes.md"))
	w.wantIn(w.run("history"), "(taken back)")
	w.run("undo", "78d552fa")
	if !w.has("../sketches/idea.txt") || w.has("../.rmguard/undo/entries") || w.has("../.rmguard/undo/large") {
		t.Error("a file outside the project is missing, or the old store is still there")
	}
}

func (w *world) wantFormat2() {
	w.Helper()
	var earlier []history.Summary
	w.must(json.Unmarshal([]byte(w.read("../expected/history.json")), &earlier))
	now := w.history()
	for _, was := range earlier {
		isSame := func(e history.Summary) bool {
			hasPaths := slices.Equal(e.Deleted, was.Deleted) && slices.Equal(e.Changed, was.Changed) && slices.Equal(e.Created, was.Created)
			return e.ID == was.ID && e.Kind == was.Kind && e.Turn == was.Turn && e.Command == was.Command && e.Prompt == was.Prompt && hasPaths
		}
		if len(slices.DeleteFunc(slices.Clone(now), func(e history.Summary) bool { return !isSame(e) })) != 1 {
			w.Fatalf("%+v is not once in\n%+v", was, now)
		}
	}
	for folder, id := range map[string]string{"1": "1879b80d", "2": "dd5d02ba", "3": "3e383d61"} {
		got, said, code := w.copyAt(id)
		want := w.in("../expected/" + folder).tree()
		maps.DeleteFunc(got, func(name string, _ file) bool { return name == "steady.txt" || strings.HasPrefix(name, "media/") })
		if wrong := got.differences(want); code != 0 || len(wrong) > 0 {
			w.Fatalf("before turn %s: exit code %d\n%s\n%s", folder, code, said, strings.Join(wrong, "\n"))
		}
	}
	w.run("undo", "975e2897", "--to", "../back")
	w.wantFile("../back/media/b.raw", w.read("../expected/b.raw"))
	if size := sizeOf(w.path("../back")); size != 35851584 {
		w.Errorf("the linked file and its neighbour have %d bytes", size)
	}
	w.remove("../back")
}
