package checkpoint

import (
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/store"
	"rmguard/testdata/testkit"
)

func newProject(t *testing.T) *Project {
	p, err := Open(t.TempDir(), config.Default().Limits, t.TempDir(), Git{}, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func take(t *testing.T, p *Project) []Change {
	t.Helper()
	from := p.Generation
	if err := p.Take(time.Minute); err != nil {
		t.Fatal(err)
	}
	changes, _ := p.Between(from, p.Generation)
	return changes
}

// A second write in the tick of the first leaves the index with the right times and the wrong content. No test can time
// that, so this one puts such an entry in the index.
func TestARacyFileIsReadAgainAndNoOther(t *testing.T) {
	for _, racy := range []bool{true, false} {
		p := newProject(t)
		testkit.Put(t, p.Native("f"), "later")
		take(t, p)
		x := p.readIndex(true)
		entries := x.listings["."].decode(nil)
		entries[0].Racy, entries[0].Ref = racy, store.Ref{Size: 5}
		x.set(".", appendListing(nil, folderStamp{}, entries))
		if err := x.rewrite(); err != nil {
			t.Fatal(err)
		}
		if changes := take(t, p); (len(changes) == 1) != racy {
			t.Errorf("racy is %v, and the changes are %+v", racy, changes)
		}
	}
}

func TestAFileIsRacyForATickOfItsVolumesClock(t *testing.T) {
	fine, coarse := State{Changed: 100e9 + 1}, State{Changed: 100e9}
	soon, later := time.Unix(100, 5e6), time.Unix(101, 0)
	if !fine.isRacy(soon) || fine.isRacy(later) || !coarse.isRacy(later) || coarse.isRacy(time.Unix(103, 0)) {
		t.Error("the tick is wrong")
	}
}

func TestTheOrderOfWorth(t *testing.T) {
	p := newProject(t)
	p.Generation, p.statusAt, p.status = 1, 1, Uncommitted{".": Clean, "big.db": Ignored, "notes": Dirty, "build/tool/x": Ignored}
	file := func(name string, size int64) entry { return entry{name, State{Kind: File, Size: size}} }
	visits := []*visit{
		{path: "build/tool", entries: []entry{file("x", 1)}},
		{path: ".", entries: []entry{file("big.db", 9<<20), file("main.go", 1), file("notes", 5000)}},
		{path: ".git", zone: inGit, entries: []entry{file("HEAD", 1)}},
	}
	var order string
	for _, task := range (&saver{Project: p}).list(visits) {
		order += task.path() + " "
	}
	if want := "notes big.db .git/HEAD main.go build/tool/x "; order != want {
		t.Errorf("the order is %q, want %q", order, want)
	}
}

func TestABuildFolderIsWalkedOnlySoFar(t *testing.T) {
	p := newProject(t)
	for i := range maxProbableNames + 1 {
		testkit.Put(t, filepath.Join(p.Root, "target", "deps", strconv.Itoa(i)), "")
	}
	if take(t, p); len(p.Unreached) != 1 || p.LeftOut != (LeftOut{}) {
		t.Errorf("it did not reach %q, and left out %+v", p.Unreached, p.LeftOut)
	}
}
