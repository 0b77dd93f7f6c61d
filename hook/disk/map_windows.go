package disk

import "os"

// Map returns nil, since Windows would keep other processes from cutting or removing a mapped file.
func Map(*os.File, int64) []byte { return nil }

// Unmap has nothing to take back.
func Unmap([]byte) {}
