//go:build unix

package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"rmguard/hook/store"
	"rmguard/testdata/testkit"
)

func TestStoreIsPrivateAndPipesDoNotBlock(t *testing.T) {
	f := setUp(t, "src/a")
	f.must(syscall.Mkfifo(f.at("src/pipe"), 0o640))
	want := testkit.Snapshot(t, f.at("src"), true)
	f.delete("src")
	f.must(filepath.Walk(f.kept.Dir(), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	f.undo()
	if got := testkit.Snapshot(t, f.at("src"), true); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRestoreDoesNotWriteThroughANewLink(t *testing.T) {
	for _, deleted := range []string{"src", "src/deep/a"} {
		f := setUp(t, "src/deep/a", "other/deep/b")
		f.delete(deleted)
		testkit.Erase(t, f.at("src"))
		f.must(os.Symlink("other", f.at("src")))
		if report := f.undo(); report.Files != 0 || len(report.Kept) != 1 || report.Kept[0] != f.at("src") {
			t.Errorf("%s: report %+v", deleted, report)
		}
		f.holds("other/deep/a", "")
		f.nothingToUndo()
	}
}

// onSmallDisk runs the test as a plain user, with the store on a volume of its own of 4 MiB.
func onSmallDisk(t *testing.T, files ...string) *fixture {
	if runtime.GOOS != "linux" {
		t.Skip("the small volume comes from bubblewrap")
	}
	if !(testkit.Sandbox{Options: []string{"--size", fmt.Sprint(4 * mebibyte), "--tmpfs", "/small"}}).Enter(t) {
		return nil
	}
	f := setUp(t, files...)
	f.Store = Open("/small", patient())
	return f
}

func TestFullDiskKeepsWhatFits(t *testing.T) {
	f := onSmallDisk(t, "first", "last")
	if f == nil {
		return
	}
	large := strings.Repeat("x", 2*mebibyte)
	f.put("fits", large)
	f.put("big/1", large)
	f.put("big/2", large)
	saved := f.delete("first", "fits", "big", "last")
	if len(saved.Unsaved) != 1 || !store.IsOutOfRoom(saved.Unsaved[0].Err) {
		t.Errorf("%+v", saved)
	}
	f.undo()
	f.holds("fits", large)
	f.holds("last", "old last")
	f.holds("big/1", "")

	if err := os.WriteFile("/small/filler", make([]byte, 4*mebibyte), 0o600); err == nil {
		t.Fatal("the disk is not full")
	}
	f.put("empty", "")
	for _, name := range []string{"first", "empty"} {
		saved, _ = f.Save(Request{Paths: []string{f.at(name)}})
		if ids := f.ids(); saved.ID != "" || len(saved.Unsaved) != 1 || len(ids) != 1 {
			t.Errorf("%s: %+v, with %+v", name, saved, ids)
		}
	}
}

func TestUnreadableFileDoesNotCostTheRestOfItsFolder(t *testing.T) {
	f := onSmallDisk(t, "src/a", "src/locked")
	if f == nil {
		return
	}
	f.must(os.Chmod(f.at("src/locked"), 0))
	if saved := f.delete("src"); len(saved.Unsaved) != 1 || !errors.Is(saved.Unsaved[0].Err, fs.ErrPermission) {
		t.Errorf("%+v", saved)
	}
	f.undo()
	f.holds("src/a", "old src/a")

	// On the store's own volume a hard link needs no right to read.
	f = setUp(t, "locked")
	f.must(os.Chmod(f.at("locked"), 0))
	f.delete("locked")
	f.undo()
	f.must(os.Chmod(f.at("locked"), 0o600))
	f.holds("locked", "old locked")
}
