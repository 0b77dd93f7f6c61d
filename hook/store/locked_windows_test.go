package store

import (
	"errors"
	"testing"

	"golang.org/x/sys/windows"

	"rmguard/testdata/testkit"
)

func TestAFileThatIsOpenElsewhereCostsOnlyItself(t *testing.T) {
	f := setUp(t)
	testkit.Put(t, f.at("locked"), "text")
	name, _ := windows.UTF16PtrFromString(f.at("locked"))
	unshared, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
	f.must(err)
	defer windows.CloseHandle(unshared) //nolint:errcheck // the test is over
	stage := f.stage(Deleted, Unique, "beside", "kept")
	if err := stage.Add(f.at("locked"), Rewritten, Unique); err == nil || errors.Is(err, ErrUnwritable) {
		t.Errorf("the locked file gave %v", err)
	}
	f.holds(f.commit(stage), "beside", "kept")
}
