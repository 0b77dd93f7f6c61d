package disk

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheCloneOfALockedFileCanBeRemoved(t *testing.T) {
	locked, clone := t.TempDir()+"/locked", t.TempDir()+"/clone"
	if err := os.WriteFile(locked, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := unix.Chflags(locked, unix.UF_IMMUTABLE); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Chflags(locked, 0) }()
	if err := Clone(locked, clone); err != nil {
		t.Skip("this volume cannot clone:", err)
	}
	if err := os.Remove(clone); err != nil {
		t.Error(err)
	}
}
