package store

import (
	"os"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// age makes an entry older.
func (f *fixture) age(id string, by time.Duration) {
	r, _ := f.Read()
	defer r.Close()
	entry, err := r.Find(id)
	f.must(err)
	f.must(entry.remove())
	entry.Time = entry.Time.Add(-by)
	name, text := entry.encode()
	f.must(writeWhole(f.path(entriesFolder, name.String()), text))
}

func TestLargeDeletesDoNotEvictSmallFiles(t *testing.T) {
	f := setUp(t)
	f.limits.UndoKeepMiB = 5
	notebook := f.save("notebook", "an hour's work")
	first := f.save("first", noise(1, 3*mebibyte), "beside", "small")
	second := f.save("second", noise(2, 5*mebibyte))
	f.holds(notebook, "notebook", "an hour's work")
	f.holds(first, "beside", "small")
	f.lacks(first, "first", ErrEvicted)
	f.holds(second, "second", noise(2, 5*mebibyte))
}

func TestEvictionGoesByWorth(t *testing.T) {
	f := setUp(t)
	f.limits.UndoKeepMiB = 10
	only := f.save("only", noise(1, 5*mebibyte))
	older := f.save("database", noise(2, 2*mebibyte))
	f.age(older, time.Minute)
	built := f.commit(f.stage(Deleted, ProbablyRegenerable, "build", noise(3, 100)))
	f.save("database", noise(4, 2*mebibyte))
	f.holds(built, "build", noise(3, 100))
	f.save("more", noise(5, mebibyte+1))
	f.lacks(built, "build", ErrNoEntry)
	f.lacks(older, "database", ErrEvicted)
	f.holds(only, "only", noise(1, 5*mebibyte))
}

func TestCopiesOfLiveFilesGoBeforeTheOnlyCopy(t *testing.T) {
	for _, pieces := range []int{1, 4} { // a file of its own, or packed
		f := setUp(t)
		f.limits.UndoKeepMiB = 14
		deleted := f.save("deleted", noise(0, 6*mebibyte))
		for i, project := range []string{"gone", "b", "c", "d", "e"} {
			if project != "gone" {
				f.must(os.Mkdir(f.at(project), 0o755))
			}
			stage := f.Stage(Meta{Workspace: f.at(project)})
			var refs []Ref
			for piece := range pieces {
				ref, err := stage.PutBytes([]byte(noise(10*(i+1)+piece, 2*mebibyte/pieces)))
				f.must(err)
				refs = append(refs, ref)
			}
			stage.Pin(project, refs)
			f.commit(stage)
		}
		f.holds(deleted, "deleted", noise(0, 6*mebibyte))
		held := f.contents()
		if len(held) > 14*mebibyte || !strings.Contains(held, noise(10, 2*mebibyte/pieces)) {
			t.Errorf("in %d pieces, the store holds %d bytes, or has dropped the project that is gone", pieces, len(held))
		}
	}
}

func TestAStoreOfSmallEntriesLosesItsOldest(t *testing.T) {
	f := setUp(t)
	f.limits.UndoKeepMiB = 1
	var ids []string
	for i := range 60 {
		ids = append(ids, f.save("a", noise(i, 30_000)))
	}
	f.lacks(ids[0], "a", ErrNoEntry)
	f.holds(ids[45], "a", noise(45, 30_000))
	if size := len(f.contents()); size > mebibyte {
		t.Errorf("the store holds %d bytes", size)
	}
}

func TestWhatExpiresOrIsErasedLeavesTheDisk(t *testing.T) {
	f := setUp(t)
	expired := f.save("a", "expired secret", "shared", "still wanted")
	erased := f.save("b", "erased secret", "large", noise(1, 500_000))
	kept := f.save("shared", "still wanted", "large", noise(1, 500_000))
	f.age(expired, 8*day)
	testkit.Put(t, f.path(packsFolder, "left"+partSuffix), "secret of a killed hook")
	f.pruneNow()
	f.must(f.Erase(erased))
	if strings.Contains(f.contents(), "secret") {
		t.Error("a secret is still in the store")
	}
	f.holds(kept, "shared", "still wanted")
	f.holds(kept, "large", noise(1, 500_000))
	if entries, _, err := f.Purge(); entries != 1 || err != nil || f.contents() != "" {
		t.Errorf("purged %d, %v", entries, err)
	}
}

func TestASaveLeavesTheOtherEntriesUnread(t *testing.T) {
	f := setUp(t)
	f.save("a", "the first save prunes")
	leftover := f.path(packsFolder, "left"+partSuffix)
	testkit.Put(t, leftover, "")
	f.save("a", "the second does not")
	if _, err := os.Lstat(leftover); err != nil {
		t.Error("the store was pruned again")
	}
}

func TestNothingIsPrunedWhileItIsRead(t *testing.T) {
	f := setUp(t)
	id := f.save("a", "text")
	f.age(id, 8*day)
	r, _ := f.Read()
	f.pruneNow()
	f.holds(id, "a", "text")
	r.Close()
	f.pruneNow()
	f.lacks(id, "a", ErrNoEntry)
}

func TestAPinHoldsItsContentsUntilOneIsLost(t *testing.T) {
	f := setUp(t)
	pin := func(text string) (wasPinned bool) {
		stage := f.Stage(Meta{})
		ref, err := stage.PutBytes([]byte(text))
		f.must(err)
		if wasPinned = stage.Pinned("project"); wasPinned {
			stage.PinMore("project", []Ref{ref})
		} else {
			stage.Pin("project", []Ref{ref})
		}
		f.commit(stage)
		f.pruneNow()
		return wasPinned
	}
	if pin("first") || !pin("second") || !strings.Contains(f.contents(), "first") || !strings.Contains(f.contents(), "second") {
		t.Errorf("the store holds %q", f.contents())
	}
	f.must(os.Remove(f.files(packsFolder)[0]))
	if pin("third") {
		t.Error("the pin outlived one of its contents")
	}
}

func TestUsageIsByProject(t *testing.T) {
	f := setUp(t)
	f.save("a", noise(1, 1000))
	small := f.work
	f.work = f.at("other")
	f.save("b", noise(2, 2*mebibyte))
	r, _ := f.Read()
	defer r.Close()
	total, projects, err := r.Usage()
	if err != nil || len(projects) != 2 || projects[1].Workspace != small || projects[0].Bytes < 2*mebibyte || total != projects[0].Bytes+projects[1].Bytes {
		t.Errorf("%d, %+v, %v", total, projects, err)
	}
}
