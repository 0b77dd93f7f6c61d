package turnstate

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangeTime is when a file was last written, renamed or given another mode.
func ChangeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
