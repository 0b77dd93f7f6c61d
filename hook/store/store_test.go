package store

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"rmguard/hook/config"
	"rmguard/testdata/testkit"
)

type fixture struct {
	*testing.T
	Store
	work string
}

func setUp(t *testing.T) *fixture {
	work, _ := filepath.EvalSymlinks(t.TempDir())
	return &fixture{t, Open(t.TempDir(), config.Default().Limits), work}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) at(name string) string { return filepath.Join(f.work, name) }

// noise is the same for the same seed and size.
func noise(seed, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	return string(data)
}

// stage writes files, given as name and content in turn, and stages them.
func (f *fixture) stage(fate Fate, worth Worth, files ...string) *Stage {
	f.Helper()
	stage := f.Stage(Meta{Command: NewID(), Workspace: f.work})
	for file := range slices.Chunk(files, 2) {
		testkit.Put(f, f.at(file[0]), file[1])
		f.must(stage.Add(f.at(file[0]), fate, worth))
	}
	return stage
}

func (f *fixture) commit(stage *Stage) string {
	f.Helper()
	saved, err := stage.Commit()
	f.must(err)
	return saved.ID
}

func (f *fixture) save(files ...string) string { return f.commit(f.stage(Rewritten, Unique, files...)) }

func (f *fixture) read(id, name string) (string, error) {
	r, err := f.Read()
	f.must(err)
	defer r.Close()
	entry, err := r.Find(id)
	for _, item := range entry.Items {
		if item.Path == f.at(name) {
			contents, err := r.OpenItem(item)
			if err != nil {
				return "", err
			}
			defer contents.Close()
			data, err := io.ReadAll(contents)
			return string(data), err
		}
	}
	return "", errors.Join(err, entry.Problem)
}

func (f *fixture) holds(id, name, want string) {
	f.Helper()
	if got, err := f.read(id, name); got != want || err != nil {
		f.Errorf("%s holds %.20q, %v; want %.20q", name, got, err, want)
	}
}

func (f *fixture) lacks(id, name string, why error) {
	f.Helper()
	if _, err := f.read(id, name); !errors.Is(err, why) {
		f.Errorf("%s: got %v, want %v", name, err, why)
	}
}

func (f *fixture) files(folder string) []string {
	found, _ := filepath.Glob(f.path(folder, "*"))
	return found
}

// contents is all the bytes in packs and large files.
func (f *fixture) contents() string {
	var all strings.Builder
	for _, file := range append(f.files(packsFolder), f.files(largeFolder)...) {
		data, _ := os.ReadFile(file)
		all.Write(data)
	}
	return all.String()
}

func (f *fixture) pruneNow() { f.must(f.tryPrune("", time.Now().Add(time.Minute))) }

func TestEachContentIsKeptOnce(t *testing.T) {
	f := setUp(t)
	small, large := noise(1, 20_000), noise(2, 2*mebibyte)
	checkpoint := f.Stage(Meta{})
	ref, err := checkpoint.PutBytes([]byte(small))
	f.must(err)
	checkpoint.Pin("project", []Ref{ref})
	f.commit(checkpoint)
	f.save("a", small, "b", small, "large", large)
	deleting := f.stage(Deleted, Unique, "c", small)
	deleting.copied = cheapCopying // from here on it would link
	testkit.Put(t, f.at("other"), large)
	f.must(deleting.Add(f.at("other"), Deleted, Unique))
	id := f.commit(deleting)
	if size := len(f.contents()); size > len(small)+len(large)+100 {
		t.Errorf("the store holds %d bytes", size)
	}
	f.holds(id, "c", small)
	f.holds(id, "other", large)
}

func TestManySmallContentsShareAPackAndNeedNoIndex(t *testing.T) {
	f := setUp(t)
	put := func() (refs []Ref) {
		stage := f.Stage(Meta{})
		for i := range 12_000 { // more than the index's first two levels hold
			ref, err := stage.PutBytes(fmt.Append(nil, "content ", i))
			f.must(err)
			refs = append(refs, ref)
		}
		stage.Pin("project", refs)
		f.commit(stage)
		return refs
	}
	put()
	refs := put()
	if packs := f.files(packsFolder); len(packs) != 1 {
		t.Errorf("packs: %v", packs)
	}
	f.must(os.WriteFile(f.path(indexName), []byte(noise(0, 100_000)), 0o600))
	r, err := f.Read()
	f.must(err)
	defer r.Close()
	if data, err := r.readPacked(refs[11_999]); string(data) != "content 11999" {
		t.Errorf("with a damaged index: %q, %v", data, err)
	}
}

func TestOnlyWhatIsUnlinkedIsEverLinked(t *testing.T) {
	for fate, mayLink := range map[Fate]bool{Rewritten: false, AtRisk: false, Deleted: true} {
		f := setUp(t)
		large := noise(1, 2*mebibyte)
		testkit.Put(t, f.at("large"), large)
		stage := f.Stage(Meta{})
		stage.copied = cheapCopying
		f.must(stage.Add(f.at("large"), fate, Unique))
		id := f.commit(stage)
		kept, _ := os.Stat(f.files(largeFolder)[0])
		if original, _ := os.Stat(f.at("large")); os.SameFile(kept, original) != mayLink {
			t.Errorf("fate %d: linked is %v", fate, !mayLink)
		}
		testkit.Put(t, f.at("large"), "cut short in place")
		if mayLink {
			f.lacks(id, "large", ErrDamaged)
		} else {
			f.holds(id, "large", large)
		}
	}
}

func TestALinkThatWasWrittenToIsReported(t *testing.T) {
	f := setUp(t)
	testkit.Put(t, f.at("large"), noise(1, 2*mebibyte))
	f.must(os.Chtimes(f.at("large"), time.Time{}, time.Unix(1e9, 0)))
	stage := f.Stage(Meta{})
	stage.copied = cheapCopying
	f.must(stage.Add(f.at("large"), Deleted, Unique))
	items := stage.entry.Items
	f.commit(stage)
	testkit.Put(t, f.at("large"), noise(2, 2*mebibyte))
	f.must(os.Remove(f.at("large")))
	r, _ := f.Read()
	defer r.Close()
	if report := r.WriteBack(items, WriteOptions{}); len(report.Changed) != 1 || report.Unverified != 1 {
		t.Errorf("report %+v", report)
	}
}

func TestDamageIsFoundAndMendedByTheNextSave(t *testing.T) {
	for folder, text := range map[string]string{packsFolder: noise(1, 100), largeFolder: noise(1, 2*mebibyte)} {
		f := setUp(t)
		first := f.save("a", text)
		file, err := os.OpenFile(f.files(folder)[0], os.O_WRONLY, 0)
		f.must(err)
		_, err = file.WriteAt([]byte("damage"), 50)
		f.must(errors.Join(err, file.Close()))
		f.lacks(first, "a", ErrDamaged)
		f.holds(f.save("a", text), "a", text)
		f.pruneNow()
		f.holds(first, "a", text)
	}
}

func TestAPackThatIsCutShortKeepsWhatIsLeftOfIt(t *testing.T) {
	f := setUp(t)
	id := f.save("a", "whole", "b", "cut short")
	f.must(os.Truncate(f.files(packsFolder)[0], 8))
	for range 2 {
		f.holds(id, "a", "whole")
		f.lacks(id, "b", ErrDamaged)
		f.pruneNow()
	}
}

func TestRunsOfZerosComeBack(t *testing.T) {
	f := setUp(t)
	hole := string(make([]byte, mebibyte))
	id := f.save("image", hole+"middle"+hole)
	f.must(os.Remove(f.at("image")))
	r, _ := f.Read()
	defer r.Close()
	entry, _ := r.Find(id)
	report := r.WriteBack(entry.Items, WriteOptions{})
	if got, _ := os.ReadFile(f.at("image")); string(got) != hole+"middle"+hole {
		t.Errorf("got %d bytes, %+v", len(got), report)
	}
}

func TestAManifestIsWholeOrDamaged(t *testing.T) {
	entry := Entry{Meta: Meta{Kind: Call, Command: "rm \"a\"\nend 0\n\xff", Cwd: `C:\x y`}, Time: time.Unix(5, 6)}
	entry.Unsaved = []Unsaved{{"a b", "why"}}
	entry.Items = []Item{{Path: "\n", Kind: File, Ref: Ref{3, sumOf(nil), packed}, Mode: 0o755 | os.ModeSetuid, After: Stamp{1, -2}, owner: owner{0, 0, true}}}
	_, text := entry.encode()
	var back Entry
	if err := back.decode(text); err != nil || fmt.Sprint(back) != fmt.Sprint(entry) {
		t.Errorf("got %+v, %v", back, err)
	}
	for i := range text {
		flipped := slices.Clone(text)
		flipped[i] ^= 4
		if new(Entry).decode(text[:i]) == nil || new(Entry).decode(flipped) == nil {
			t.Errorf("damage at byte %d passed", i)
		}
	}
}

func TestAbortLeavesNothingAndPrunesNothing(t *testing.T) {
	f := setUp(t)
	f.limits.UndoKeepMiB = 3
	id := f.save("first", noise(1, 2*mebibyte))
	before := f.contents()
	refused := f.stage(Deleted, Unique, "second", noise(2, 2*mebibyte), "small", "shared text")
	other := f.stage(Deleted, Unique, "same", "shared text")
	if refused.Abort(); len(f.contents()) > len(before)+100 {
		t.Error("the aborted stage left something")
	}
	f.holds(f.commit(other), "same", "shared text")
	f.holds(id, "first", noise(1, 2*mebibyte))
}

func TestTheDeadlineIsToldFromAnUnwritableStore(t *testing.T) {
	f := setUp(t)
	testkit.Put(t, f.at("a"), "text")
	late := f.Stage(Meta{})
	late.SetDeadline(time.Now().Add(-time.Second))
	if err := late.Add(f.at("a"), Deleted, Unique); !errors.Is(err, ErrTooSlow) || errors.Is(err, ErrUnwritable) {
		t.Errorf("late: %v", err)
	}
	f.must(errors.Join(f.Writable(), f.Probe()))
	blocked := Open(f.at("a"), f.limits)
	for _, err := range []error{blocked.Stage(Meta{}).Add(f.at("a"), Deleted, Unique), blocked.Probe()} {
		if !errors.Is(err, ErrUnwritable) {
			t.Errorf("with a file in the store's place: %v", err)
		}
	}
}

func TestSavesAndPruningAtOnceLoseNothing(t *testing.T) {
	f := setUp(t)
	var savers sync.WaitGroup
	for i := range 8 {
		savers.Go(func() {
			for round := range 10 {
				name, text := fmt.Sprint(i), noise(round, 1000)
				id := f.save(name, text)
				f.pruneNow()
				f.holds(id, name, text)
				r, _ := f.Read()
				entry, _ := r.Find(id)
				_ = entry.remove()
				r.Close()
			}
		})
	}
	savers.Wait()
}

func TestRevertCanBeTakenBack(t *testing.T) {
	f := setUp(t)
	stage := f.stage(Rewritten, Unique, "edited", "old", "gone/deep/file", "old", "now-a-folder", "old", "now-a-file/inner", "old")
	f.must(stage.Add(f.at("now-a-file"), Rewritten, Unique))
	id := f.commit(stage)
	before := testkit.Snapshot(t, f.work, false)
	for _, name := range []string{"gone", "now-a-folder", "now-a-file"} {
		testkit.Erase(t, f.at(name))
	}
	for _, name := range []string{"edited", "now-a-folder/sub/new", "now-a-file"} {
		testkit.Put(t, f.at(name), "new")
	}
	for _, want := range []string{before, testkit.Snapshot(t, f.work, false), before} {
		r, _ := f.Read()
		entry, err := r.Find(id)
		f.must(err)
		report := r.Revert(entry.Items, Meta{Kind: Restore}, nil)
		r.Close()
		if got := testkit.Snapshot(t, f.work, false); got != want || report.Failed != nil {
			t.Fatalf("%+v left\n%s\nwant\n%s", report, got, want)
		}
		id = report.ID
	}
}
