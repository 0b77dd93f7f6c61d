package disk_test

import (
	"os"
	"path/filepath"
	"testing"

	"rmguard/hook/disk"
	_ "rmguard/testdata/testkit" // which lets wine remove the test's folder
)

// The listing is made before the write, so that it is as stale as NTFS leaves it.
func TestAFileThatIsOpenForWritingHasItsTrueSize(t *testing.T) {
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	folder, err := disk.OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	_, _ = folder.Names(10)
	_, _ = file.WriteString("twelve bytes")
	var stat disk.Stat
	if _, err := folder.Look("log", &stat); err != nil || stat.Size != 12 {
		t.Errorf("%d bytes, %v", stat.Size, err)
	}
}
