package store

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"rmguard/testdata/testkit"
)

func TestTheDiskKeepsItsReserve(t *testing.T) {
	if !(testkit.Sandbox{Options: []string{"--size", fmt.Sprint(16 * mebibyte), "--tmpfs", "/small"}}).Enter(t) {
		return
	}
	f := setUp(t)
	f.Store = Open("/small", f.limits) // of whose 16 MiB a quarter is the reserve
	notebook := f.save("notebook", "text")
	first := f.save("first", noise(1, 8*mebibyte))

	testkit.Put(t, f.at("second"), noise(2, 6*mebibyte))
	stage := f.Stage(Meta{})
	if err := stage.Add(f.at("second"), Deleted, Unique); !errors.Is(err, ErrUnwritable) || !IsOutOfRoom(err) {
		t.Errorf("a copy into the reserve gave %v", err)
	}
	stage.Abort()
	f.holds(first, "first", noise(1, 8*mebibyte))

	// Something else fills the disk, and the store gives way.
	testkit.Put(t, "/small/other", noise(3, 5*mebibyte))
	if f.Writable() == nil {
		t.Error("the store is writable below its reserve")
	}
	stage = f.Stage(Meta{})
	stage.NotSaved(f.at("second"), "no room")
	f.commit(stage)
	f.must(f.Writable())
	f.lacks(first, "first", ErrEvicted)
	f.holds(notebook, "notebook", "text")
}

func TestRevertWorksInAReadOnlyFolder(t *testing.T) {
	if !(testkit.Sandbox{}).Enter(t) { // as a user whom modes bind
		return
	}
	f := setUp(t)
	id := f.save("dir/gone", "old", "dir/sub/gone", "old")
	testkit.Erase(t, f.at("dir"))
	testkit.Put(t, f.at("dir/stays"), "")
	f.must(os.Chmod(f.at("dir"), 0o555))
	defer testkit.Erase(t, f.at("dir"))
	want := testkit.Snapshot(t, f.at("dir"), false)
	r, _ := f.Read()
	defer r.Close()
	for range 2 {
		entry, _ := r.Find(id)
		report := r.Revert(entry.Items, Meta{Kind: Restore}, nil)
		if id = report.ID; report.Failed != nil || report.Files+report.Removed < 2 {
			t.Fatalf("report %+v", report)
		}
	}
	if got := testkit.Snapshot(t, f.at("dir"), false); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUnderWine(t *testing.T) {
	testkit.Wine{}.RunTests(t, "rmguard/hook/store", "Once|Linked|Mended|Abort|Revert|Erased|WhileItIs|Unwritable|OpenElsewhere")
}
