package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "rmguard/testdata/testkit" // lets a temp folder be removed under wine
)

func TestWriteWaitsForAScannerToLetGo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := Write(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	scanner, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(200*time.Millisecond, func() { _ = scanner.Close() })
	err = Write(path, []byte("new"), 0o600)
	if got, _ := os.ReadFile(path); err != nil || string(got) != "new" {
		t.Errorf("got %q, %v", got, err)
	}
}
