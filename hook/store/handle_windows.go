package store

import (
	"errors"
	"os"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sys/windows"
)

// handle is an open file.
type handle struct{ *os.File }

func openHandle(path string, flags int) (handle, error) {
	file, err := os.OpenFile(path, flags, 0o600)
	return handle{file}, err
}

// tryLock is false only while another has the lock. It locks a byte far past the end, so that reads and writes go on.
func (h handle) tryLock(alone bool) bool {
	how := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if alone {
		how |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	err := windows.LockFileEx(windows.Handle(h.Fd()), how, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	return !errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// rename tries again for a while, because scanners hold new files open.
func rename(from, to string) error { return robustio.Rename(from, to) }
