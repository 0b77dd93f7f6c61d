package history

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/store"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

type fixture struct {
	*testing.T
	Archive
	work    string
	machine paths.Machine
}

func setUp(t *testing.T) *fixture {
	work, _ := filepath.EvalSymlinks(t.TempDir())
	system := paths.Linux
	if filepath.Separator != '/' {
		system = paths.Windows
	}
	return &fixture{t, Open(t.TempDir(), config.Default().Limits), work, testkit.MemoryWorld(system)}
}

func (f *fixture) at(name string) string { return filepath.Join(f.work, name) }

// entry saves files, given as name and old content in turn, and returns the entry's id and a time just before it.
func (f *fixture) entry(meta store.Meta, files ...string) (string, time.Time) {
	time.Sleep(2 * time.Millisecond) // Windows' clock is coarse
	before := time.Now()
	meta.Workspace, meta.CallID = f.work, store.NewID()
	stage := f.kept.Stage(meta)
	for file := range slices.Chunk(files, 2) {
		if err := stage.AddContent(f.at(file[0]), 0o644, []byte(file[1])); err != nil {
			f.Fatal(err)
		}
	}
	saved, err := stage.Commit()
	if err != nil {
		f.Fatal(err)
	}
	time.Sleep(2 * time.Millisecond)
	return saved.ID, before
}

// gives checks the saved contents of what differs from the disk.
func (f *fixture) gives(name string, at At, want string) {
	f.Helper()
	snapshot, err := f.Find(f.machine, Query{Path: f.at(name)}, at)
	if err != nil {
		f.Fatal(err)
	}
	defer snapshot.Close()
	var got []string
	for _, file := range snapshot.Differences() {
		contents, _ := snapshot.Open(file)
		text, _ := io.ReadAll(contents)
		got = append(got, string(text))
	}
	if strings.Join(got, " ") != want {
		f.Errorf("%s at %+v gives %q, want %q", name, at, got, want)
	}
}

func (f *fixture) restore(name string) {
	snapshot, err := f.Find(f.machine, Query{Path: f.at(name)}, At{})
	if err != nil {
		f.Fatal(err)
	}
	defer snapshot.Close()
	snapshot.ForRestore("")
	if report, _ := snapshot.Restore(nil, "restore", f.work, nil); report.Failed != nil {
		f.Fatal(report.Failed)
	}
}

func TestAFileIsFoundByIDAndByTime(t *testing.T) {
	f := setUp(t)
	first, beforeFirst := f.entry(store.Meta{}, "a", "v1")
	_, beforeSecond := f.entry(store.Meta{}, "a", "v2")
	other, _ := f.entry(store.Meta{}, "ab", "other")
	f.entry(store.Meta{Command: "declined"}, "a", "v3")
	testkit.Put(t, f.at("a"), "v3")
	f.gives("a", At{}, "v2")
	f.gives("a", At{ID: strings.ToUpper(first)}, "v1")
	f.gives("a", At{Time: beforeFirst}, "v1")
	f.gives("a", At{Time: beforeSecond}, "v2")
	f.gives("ab", At{Time: time.Now()}, "other")
	if _, err := f.Find(f.machine, Query{Path: f.at("a")}, At{ID: other}); !errors.Is(err, ErrNothingSaved) {
		t.Errorf("an entry without the file gave %v", err)
	}
}

func TestRestoringTwiceGoesNoFurtherThanOnce(t *testing.T) {
	for _, name := range []string{"dir/a", "dir"} {
		f := setUp(t)
		f.entry(store.Meta{}, "dir/a", "v1", "dir/b", "other")
		f.entry(store.Meta{}, "dir/a", "v2")
		testkit.Put(t, f.at("dir/a"), "v3")
		for range 3 {
			f.restore(name)
			if got, _ := os.ReadFile(f.at("dir/a")); string(got) != "v2" {
				t.Fatalf("restoring %s gave %s", name, got)
			}
		}
	}
}

func TestATurnGivesItsStartAndADeletedFileItsLastEdit(t *testing.T) {
	f := setUp(t)
	const turn, next = "aaaaaaaa", "bbbbbbbb"
	f.entry(store.Meta{Turn: turn}, "src/gone", "start", "src/edited", "start")
	_, midTurn := f.entry(store.Meta{Turn: turn}, "src/gone", "last", "src/edited", "middle")
	f.entry(store.Meta{ID: turn, Turn: turn, Kind: store.Turn, Command: "tidy up"}, "src/gone", "start", "src/edited", "start", "src/unseen", "unseen")
	f.entry(store.Meta{ID: next, Turn: next, Kind: store.Turn}, "later", "untouched")
	testkit.Put(t, f.at("src/edited"), "end")
	f.gives("src/gone", At{}, "last")
	f.gives("src/gone", At{ID: turn}, "start")
	f.gives("src/gone", At{Time: midTurn}, "last")
	f.gives("src", At{}, "start last unseen")
	f.gives("src", At{ID: turn}, "start start unseen")
	f.gives("later", At{ID: turn}, "untouched")
	entries, err := f.List(f.machine, Query{Path: f.at("src/gone")})
	if err != nil || len(entries) != 3 || entries[2].Prompt != "tidy up" || entries[0].Files != 1 {
		t.Errorf("%+v, %v", entries, err)
	}
	f.gives("src/gone", At{Time: entries[0].Time}, "start")
}
