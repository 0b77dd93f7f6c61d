//go:build unix

package statefile

import (
	"path/filepath"
	"syscall"
	"testing"
)

// A regression shows as a hang.
func TestFIFONeverBlocks(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "log")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{1, 1 << 20} {
		if (Ring{fifo, fifo + ".1", 1024}).Append(make([]byte, size)) == nil {
			t.Errorf("%d bytes count as stored", size)
		}
	}
	if data, _ := Read(fifo, 100); len(data) > 0 {
		t.Errorf("read %q", data)
	}
}
