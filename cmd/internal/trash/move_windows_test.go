package trash

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"rmguard/cmd/internal/host"
	"rmguard/testdata/testkit"
)

func TestRecordLeadsToTheRecycledItem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "日本語 notes.d")
	testkit.Put(t, filepath.Join(path, "file"), "12345")
	if _, err := Move(host.Machine(), path); err != nil {
		t.Fatal(err)
	}
	bin, _ := binOf(path)
	records, _ := filepath.Glob(filepath.Join(bin, "$I*.d"))
	for _, recordPath := range records {
		record, _ := os.ReadFile(recordPath)
		name := make([]uint16, binary.LittleEndian.Uint32(record[24:]))
		if _, err := binary.Decode(record[28:], binary.LittleEndian, name); err != nil || string(utf16.Decode(name)) != path+"\x00" {
			continue
		}
		defer os.Remove(recordPath)
		if err := os.Rename(strings.Replace(recordPath, `\$I`, `\$R`, 1), path); err != nil {
			t.Fatal(err)
		}
		if contents, _ := os.ReadFile(filepath.Join(path, "file")); string(contents) != "12345" || record[0] != 2 || record[8] != 5 {
			t.Errorf("contents %q, record %x", contents, record)
		}
		return
	}
	t.Fatalf("no record in %s names %s", bin, path)
}
