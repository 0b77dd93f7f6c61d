package turnstate

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangeTime is when a file was last written, or made if that is later, as it is for a copy.
func ChangeTime(info fs.FileInfo) time.Time {
	times := info.Sys().(*syscall.Win32FileAttributeData)
	return time.Unix(0, max(times.LastWriteTime.Nanoseconds(), times.CreationTime.Nanoseconds()))
}
