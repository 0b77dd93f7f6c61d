//go:build unix

package turns

import (
	"io/fs"
	"runtime"
	"syscall"

	"rmguard/hook/store"
)

// soleBirth is when a file was made, in Unix nanoseconds. It is 0 if that is not known, or the file has another name.
func soleBirth(path string, info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 && !info.IsDir() {
		return 0
	}
	born := store.BirthTime(path, info)
	// On macOS, giving a new file an earlier time, as tar does, takes its birth back to that time.
	if runtime.GOOS == "darwin" && born == info.ModTime().UnixNano() {
		return 0
	}
	return born
}
