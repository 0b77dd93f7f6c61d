package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAFolderThatTurnsCannotBeRecordedInIsNamed(t *testing.T) {
	if runtime.GOOS == "windows" || os.Geteuid() == 0 {
		t.Skip("no mode keeps this user out of a folder")
	}
	for folder, matters := range map[string]bool{"sessions": true, "undo/3/scratch": true, "allowed": true, "packs/mine": false} {
		dir := t.TempDir()
		path := filepath.Join(dir, folder)
		if err := os.MkdirAll(path, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.Chmod(path, 0o500); err != nil {
			t.Fatal(err)
		}
		if err := tryWritingBelow(dir); matters != (err != nil && strings.HasPrefix(err.Error(), path+":")) {
			t.Errorf("%s: %v", folder, err)
		}
	}
}
