package paths

import (
	"strings"
	"testing"
)

func TestCleanOnWindows(t *testing.T) {
	for typed, want := range map[string]string{
		`c:\`:                         "C:/",
		`C:\a\\b\.\..\c\`:             "C:/a/c",
		`C:\..\..`:                    "C:/",
		`C:\a. \b...`:                 "C:/a/b",
		`C:\a\b\.. `:                  "C:/a",
		`C:\a\f::$DATA`:               "C:/a/f",
		`C:\a\f:side`:                 "C:/a/f:side",
		`\\?\c:\a.`:                   "C:/a.",
		`\\.\C:\a.`:                   "C:/a",
		`\\?\C:`:                      "//./C:",
		`\\?\UNC\host\share\a`:        "//host/share/a",
		`\\host\share\`:               "//host/share",
		`\\host`:                      "//host",
		`\\LOCALHOST\d$`:              "D:/",
		`\\localhost\public\a`:        "//localhost/public/a",
		`\\?\Volume{1-2}\Users\..\..`: "//./Volume{1-2}",
	} {
		if got := Windows.Clean(typed); got != want || !Windows.IsAbs(typed) {
			t.Errorf("%s cleans to %s, want %s", typed, got, want)
		}
	}
	for _, typed := range []string{"", "a", `\a`, "/a", "C:", "C:a", `\\`} {
		if Windows.IsAbs(typed) {
			t.Errorf("%q is taken for absolute", typed)
		}
	}
}

func TestParts(t *testing.T) {
	for _, c := range []struct {
		os                       OS
		path, root, parent, base string
	}{
		{Linux, "/", "/", "/", ""},
		{Linux, "/a", "/", "/", "a"},
		{MacOS, `/a/b\c`, "/", "/a", `b\c`},
		{Windows, "C:/", "C:/", "C:/", ""},
		{Windows, "C:/a", "C:/", "C:/", "a"},
		{Windows, "C:/a/b", "C:/", "C:/a", "b"},
		{Windows, "//host/share", "//host/share", "//host/share", ""},
		{Windows, "//host/share/a", "//host/share", "//host/share", "a"},
	} {
		o, p := c.os, c.path
		if o.Root(p) != c.root || o.Parent(p) != c.parent || o.Base(p) != c.base || o.Join(c.parent, c.base) != p || o.IsRoot(p) != (p == c.root) {
			t.Errorf("%s has the root %q, the parent %q and the base %q", p, o.Root(p), o.Parent(p), o.Base(p))
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		os        OS
		path, dir string
		want      bool
	}{
		{Linux, "/a", "/", true},
		{Linux, "/a", "/a", true},
		{Linux, "/ab", "/a", false},
		{Linux, "/A/b", "/a", false},
		{Linux, "/a", "", false},
		{MacOS, "/STRASSE/b", "/straße", true},
		{MacOS, "/cafe\u0301", "/cafe", false},
		{Windows, "C:/USERS/é", "C:/Users", true},
		{Windows, "D:/a", "C:/", false},
		{Windows, "//host/shared", "//host/share", false},
	} {
		if c.os.Within(c.path, c.dir) != c.want {
			t.Errorf("%q within %q: want %v", c.path, c.dir, c.want)
		}
	}
	if n := testing.AllocsPerRun(10, func() { Windows.Within("C:/Users/Dev/x", "C:/users/dev") }); n != 0 {
		t.Errorf("%v allocations for ASCII paths", n)
	}
}

func BenchmarkFoldAccents(b *testing.B) {
	name := strings.Repeat("Été", 10)
	for b.Loop() {
		MacOS.Fold(name)
	}
}
