package statefile

import (
	"errors"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// takeTurn keeps appends apart where Windows' own append is not atomic, as under wine. It locks a byte far past the
// end, so readers are not held up, and it goes ahead without the lock rather than delay a verdict for long.
func takeTurn(file syscall.Handle) (done func()) {
	handle, place := windows.Handle(file), &windows.Overlapped{OffsetHigh: 1 << 30}
	for start := time.Now(); time.Since(start) < time.Second; time.Sleep(time.Millisecond) {
		err := windows.LockFileEx(handle, windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, place)
		if err == nil {
			return func() { _ = windows.UnlockFileEx(handle, 0, 1, 0, place) }
		}
		if !errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
			break
		}
	}
	return func() {}
}
