package trash

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"rmguard/cmd/internal/host"
	"rmguard/testdata/testkit"
)

const homeTrash = testkit.SandboxHome + "/.local/share/Trash"

var withVolume = testkit.Sandbox{Options: []string{"--tmpfs", "/media/disk"}}

func mustMove(t *testing.T, path string) {
	t.Helper()
	if _, err := Move(host.Machine(), path); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Lstat(path); err == nil {
		t.Fatalf("%s is still there", path)
	}
}

func tool(t *testing.T, input string, argv ...string) string {
	t.Helper()
	command := exec.Command(argv[0], argv[1:]...)
	command.Stdin = strings.NewReader(input)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", argv, err, out)
	}
	return string(out)
}

func TestTrashCLIListsAndRestores(t *testing.T) {
	testkit.Need(t, "trash-restore")
	if !withVolume.Enter(t) {
		return
	}
	for _, dir := range []string{testkit.SandboxHome + "/work", "/media/disk/work"} {
		for _, name := range []string{"plain.txt", "100% a+b #1?;=.txt", "日本語", "new\nline", strings.Repeat("é", 127)} {
			path := filepath.Join(dir, name)
			testkit.Put(t, path+"/sub/file", name)
			want := testkit.Snapshot(t, path, true)
			mustMove(t, path)
			if listed := tool(t, "", "trash-list"); !strings.Contains(listed, " "+path+"\n") {
				t.Fatalf("%q is not in:\n%s", path, listed)
			}
			tool(t, "0\n", "sh", "-c", "cd "+dir+" && trash-restore")
			if got := testkit.Snapshot(t, path, true); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		}
	}
}

func TestSameNameAtOnceLosesNothing(t *testing.T) {
	if !(testkit.Sandbox{}).Enter(t) {
		return
	}
	testkit.Put(t, homeTrash+"/files/notes", "a stray file without a record")
	var group sync.WaitGroup
	for range 20 {
		path := filepath.Join(t.TempDir(), "notes")
		testkit.Put(t, path, path)
		group.Go(func() {
			if _, err := Move(host.Machine(), path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	files, _ := os.ReadDir(homeTrash + "/files")
	records, _ := os.ReadDir(homeTrash + "/info")
	if len(files) != 21 || len(records) != 20 {
		t.Errorf("%d files and %d records", len(files), len(records))
	}
}

func TestChoiceOfTrashOnAnotherVolume(t *testing.T) {
	if !withVolume.Enter(t) {
		return
	}
	for _, step := range []struct{ setUp, trash, recorded string }{
		{"mkdir .Trash", "/media/disk/.Trash-1000", "d/a"},
		{"chmod +t .Trash", "/media/disk/.Trash/1000", "d/a"},
		{"mv .Trash x; mv .Trash-1000 y; ln -s x .Trash; ln -s y .Trash-1000", homeTrash, "/media/disk/d/a"},
	} {
		tool(t, "", "sh", "-ec", "cd /media/disk; "+step.setUp)
		testkit.Put(t, "/media/disk/d/a", "kept")
		mustMove(t, "/media/disk/d/a")
		contents, _ := os.ReadFile(step.trash + "/files/a")
		record, _ := os.ReadFile(step.trash + "/info/a.trashinfo")
		if string(contents) != "kept" || !strings.Contains(string(record), "\nPath="+step.recorded+"\n") {
			t.Errorf("after %s: %q, %q", step.setUp, contents, record)
		}
	}
}

func TestWithoutATrashNothingIsRemoved(t *testing.T) {
	if !(testkit.Sandbox{Options: []string{"--size", "65536", "--tmpfs", homeTrash}}).Enter(t) {
		return
	}
	const path = testkit.SandboxHome + "/big"
	contents := strings.Repeat("x", 1<<20)
	testkit.Put(t, path, contents)
	testkit.Put(t, "/.Trash-1000", "in the way")
	for _, data := range []string{"", path} { // a full trash, and one that cannot be made
		t.Setenv("XDG_DATA_HOME", data)
		_, err := Move(host.Machine(), path)
		if left, _ := os.ReadFile(path); err == nil || string(left) != contents {
			t.Errorf("got %v, with %d bytes left", err, len(left))
		}
		if records, _ := os.ReadDir(homeTrash + "/info"); len(records) > 0 {
			t.Errorf("a short copy is listed: %v", records)
		}
	}
}

func TestRecycleBinUnderWine(t *testing.T) {
	testkit.Wine{}.RunTests(t, "rmguard/cmd/internal/trash", ".")
}
