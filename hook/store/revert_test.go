package store

import (
	"errors"
	"os"
	"runtime"
	"testing"

	"rmguard/testdata/testkit"
)

func (f *fixture) revert(id string) Report {
	r, err := f.Read()
	f.must(err)
	defer r.Close()
	entry, err := r.Find(id)
	f.must(err)
	return r.Revert(entry.Items, Meta{Kind: Restore}, nil)
}

func TestARestoreDoesNotReplaceWhatTheStoreWouldDropAtOnce(t *testing.T) {
	f := setUp(t)
	f.limits.UndoKeepMiB = 1
	id := f.save("db", "small")
	testkit.Put(t, f.at("db"), noise(1, 2*mebibyte))
	report := f.revert(id)
	if info, err := os.Lstat(f.at("db")); err != nil || info.Size() != 2*mebibyte || len(report.Failed) != 1 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestAFileThatWasMadeUnreadableComesBack(t *testing.T) {
	if runtime.GOOS == "windows" || os.Geteuid() == 0 {
		t.Skip("no mode keeps this user from reading")
	}
	f := setUp(t)
	id := f.save("notes", "text")
	f.must(os.Chmod(f.at("notes"), 0))
	report := f.revert(id)
	if text, err := os.ReadFile(f.at("notes")); string(text) != "text" || report.Failed != nil {
		t.Errorf("%q, %v", text, errors.Join(append(report.Failed, err)...))
	}
}
