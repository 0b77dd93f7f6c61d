package shim

import (
	"io/fs"
	"os"
)

// sameVolume is always true, because a mounted volume is a link here, and links are not followed.
func sameVolume(_, _ fs.FileInfo) bool { return true }

func writeProtected(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir() && info.Mode()&0o200 == 0
}

// obstacleIn foresees nothing: Windows tells only when the move is tried.
func obstacleIn(string, fs.FileInfo) func(child fs.FileInfo) error {
	return func(fs.FileInfo) error { return nil }
}
