package wildcard

import (
	"testing"

	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		os          paths.OS
		entry, path string
		want        bool
	}{
		{paths.Linux, "/a/b", "/a/b/c", true},
		{paths.Linux, "/a/b", "/a/bc", false},
		{paths.Linux, "**/.env", "/a/b/.env", true},
		{paths.Linux, "**/.env", "/a/.env.example", false},
		{paths.Linux, "/a/**/.env", "/a/.env", true},
		{paths.Linux, "/a/**/.env", "/b/.env", false},
		{paths.Linux, "/a/*/raw", "/a/x/raw/1.jpg", true},
		{paths.Linux, "/a/*/raw", "/a/x/y/raw", false},
		{paths.Linux, "/a/*", "/a", false},
		{paths.Linux, "/a/**", "/a/x", true},
		{paths.Linux, "/a/db*-*.sql", "/a/db1-2-3.sql", true},
		{paths.Linux, "/a/ab*ba", "/a/aba", false},
		{paths.Linux, "/a/[id]/*.ts", "/a/[id]/p.ts", true},
		{paths.Linux, "/a/*.pem", "/a/K.PEM", false},
		{paths.Windows, "C:/a/*.pem", "c:/A/K.PEM", true},
		{paths.Windows, "**/*.pem", "//host/share/k.pem", true},
		{paths.MacOS, "/a/caf\u00e9*", "/a/cafe\u0301.txt", true},
	} {
		if got := Covers(c.os, c.entry, c.path); got != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestFindBelow(t *testing.T) {
	disk := memdisk.New(paths.Linux, "/home/dev")
	for _, file := range []string{"/p/src/deep/.env", "/p/docs/a.md", "/p/docs/b.md", "/p/skipped/x/.env"} {
		disk.Write(file, "")
	}
	enter := func(dir string) bool { return dir != "/p/skipped/x" }
	for dir, want := range map[string]string{"/p": "/p/src/deep/.env", "/p/docs": "", "/p/skipped": "", "/home": ""} {
		if got, complete := FindBelow(disk, "/p/**/.env", dir, new(100), enter); got != want || !complete {
			t.Errorf("%s: %q, %v", dir, got, complete)
		}
	}
	if _, complete := FindBelow(disk, "**/.env", "/p/docs", new(1), enter); complete {
		t.Error("a search past its budget claims to be complete")
	}
}
