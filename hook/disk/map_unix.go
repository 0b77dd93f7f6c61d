//go:build unix

package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// Map lends a file's first bytes until Unmap. It returns nil if it cannot.
func Map(file *os.File, length int64) []byte {
	data, _ := unix.Mmap(int(file.Fd()), 0, int(length), unix.PROT_READ, unix.MAP_SHARED)
	return data
}

// Unmap takes back what Map has lent.
func Unmap(data []byte) { _ = unix.Munmap(data) }
