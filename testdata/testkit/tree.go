package testkit

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rmguard/hook/disk"
)

// Snapshot describes a tree, a line for each name: its mode, its contents or target and, if asked, its time.
func Snapshot(t interface{ Fatal(...any) }, root string, withTimes bool) string {
	var lines strings.Builder
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if info == nil {
			return err
		}
		fmt.Fprintf(&lines, "%q %v", filepath.ToSlash(path[len(root):]), info.Mode())
		target, notLink := os.Readlink(path)
		if withTimes && (notLink != nil || runtime.GOOS != "windows") {
			fmt.Fprint(&lines, " ", info.ModTime().UnixNano())
		}
		if info.Mode().IsRegular() {
			contents, err := os.ReadFile(path)
			fmt.Fprintf(&lines, " %.8x %v", sha256.Sum256(contents), err == nil)
		}
		fmt.Fprintf(&lines, " %q\n", target)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines.String()
}

// Put writes a file, and the folders above it.
func Put(t testing.TB, path, contents string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(contents), 0o644); err != nil {
		t.Fatal(err)
	}
}

// TempDir is t.TempDir for a home in which rmguard may be installed, whose shields would fail the clean-up.
func TempDir(t testing.TB) string {
	dir := t.TempDir()
	t.Cleanup(func() { disk.Unshield(dir) })
	return dir
}

// Erase removes a tree that the test made, read-only folders included.
func Erase(t interface{ Fatal(...any) }, root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.IsDir() || UnderWine()) {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	if err := os.RemoveAll(root); err != nil {
		t.Fatal(err)
	}
}
