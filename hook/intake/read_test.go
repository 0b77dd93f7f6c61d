package intake

import (
	"os"
	"path/filepath"
	"testing"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
	"rmguard/testdata/testkit"
)

func TestLinksStayWhileTheirNoteCannotBeRead(t *testing.T) {
	layout := catalog.Layout(t.TempDir())
	inIntake := func(name string) string { return filepath.Join(layout.Intake(), name) }
	for _, name := range []string{"1-unreadable.copy", "2-unfinished", "2-unfinished.copy", "3-orphan.copy"} {
		testkit.Put(t, inIntake(name), "text")
	}
	if err := os.Mkdir(inIntake("1-unreadable"), 0o700); err != nil { // which not even root can read as a file
		t.Fatal(err)
	}
	if notes := Waiting(layout); len(notes) > 0 {
		t.Errorf("%d notes are finished", len(notes))
	}
	for name, stays := range map[string]bool{"1-unreadable.copy": true, "2-unfinished": false, "2-unfinished.copy": false, "3-orphan.copy": false} {
		if isThere := disk.KindAt(inIntake(name)) != disk.Absent; isThere != stays {
			t.Errorf("%s is there: %v", name, isThere)
		}
	}
}
