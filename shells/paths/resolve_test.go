package paths_test

import (
	"strings"
	"testing"

	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

// The suite that real disks share is in cmd/internal/host. These cases need a disk that only memory can stage.

func expect(t *testing.T, m paths.Machine, cwd, typed, want string, kind paths.Kind) {
	t.Helper()
	if got := paths.Resolve(m, cwd, typed, true); got.Path != want || got.Kind != kind {
		t.Errorf("%s: got %s of kind %d, want %s of kind %d", typed, got.Path, got.Kind, want, kind)
	}
}

func TestMacOSAliases(t *testing.T) {
	d := memdisk.New(paths.MacOS, "/Users/dev")
	d.Mount("/System/Volumes/Data")
	d.Link("/Volumes/Macintosh HD", "/")
	for _, typed := range []string{
		"/System/Volumes/Data/Users/dev", "/system/volumes/data/USERS/dev", "/.nofollow/Users/dev", "/.resolve/1/Users/dev", "/Volumes/Macintosh HD/Users/dev",
	} {
		expect(t, d, "/", typed, "/Users/dev", paths.Dir)
	}
	expect(t, d, "/", "/System/Volumes/Data", "/System/Volumes/Data", paths.Dir)
}

func TestProcSelfIsTheShell(t *testing.T) {
	d := memdisk.New(paths.Linux, "/home/dev")
	d.Link("/proc/self/cwd", "/where/the/hook/runs")
	expect(t, d, "/home/dev", "/proc/self/cwd/..", "/home", paths.Dir)
}

// offline fails the test when anything is asked of a share but whether it is in use.
type offline struct {
	*memdisk.Disk
	t *testing.T
}

func (o offline) Lstat(path string) paths.Info { return o.Disk.Lstat(o.local(path)) }
func (o offline) Spelling(path string) string  { return o.Disk.Spelling(o.local(path)) }

func (o offline) local(path string) string {
	if paths.Windows.IsRemote(path) && !paths.Windows.IsRoot(path) {
		o.t.Errorf("asked about %s", path)
	}
	return path
}

func TestWindowsDrivesSharesAndDevices(t *testing.T) {
	d := offline{memdisk.New(paths.Windows, "C:/Users/dev"), t}
	d.Mkdir("D:/data")
	d.Mkdir("E:/last")
	d.Setenv("=E:", `E:\last`)
	d.Setenv("ComputerName", "DESK")
	d.Link("C:/share", `\\nas\files`)
	d.Link("C:/Users/dev/sibling", `..\guest`)
	d.Link("C:/Users/dev/rooted", `\Users`)
	d.Link("C:/junction", `\??\D:\data`)
	for _, c := range []struct {
		typed, want string
		kind        paths.Kind
	}{
		{"D:", "D:/", paths.Dir},
		{"d:data", "D:/data", paths.Dir},
		{"E:", "E:/last", paths.Dir},
		{`Q:\x`, "Q:/x", paths.Absent},
		{`\share\a`, "//nas/files/a", paths.Hidden},
		{"sibling", "C:/Users/guest", paths.Absent},
		{"rooted", "C:/Users", paths.Dir},
		{`\junction`, "D:/data", paths.Dir},
		{`\\desk\c$\users`, "C:/Users", paths.Dir},
		{`\\server\c$\users`, "//server/c$/users", paths.Hidden},
		{`\\?\Volume{1}`, "//./Volume{1}", paths.BlockDevice},
		{`\\?\GLOBALROOT\Device\Harddisk0\Partition1`, "//./GLOBALROOT/Device/Harddisk0/Partition1", paths.BlockDevice},
		{`\\?\GLOBALROOT\Device\HarddiskVolume3\Users`, "//./GLOBALROOT/Device/HarddiskVolume3/Users", paths.Hidden},
		{`\\.\pipe\x`, "//./pipe/x", paths.Special},
	} {
		expect(t, d, "C:/Users/dev", c.typed, c.want, c.kind)
	}
	expect(t, d, "//nas/files/a", `\b`, "//nas/files/b", paths.Hidden)
}

func TestFromGitBash(t *testing.T) {
	d := memdisk.New(paths.Windows, "C:/Users/dev")
	d.Setenv("TEMP", `D:\Temp`)
	for typed, want := range map[string]string{
		"/c": "C:/", "/c/": "C:/", "c:": "C:/", "/d/x/": "D:/x/", "/mnt/c/Users": "C:/Users", "/cygdrive/e/x": "E:/x", "/c/../d/x": "D:/x",
		"/tmp": "D:/Temp", "/tmp/x": "D:/Temp/x", "/": "C:/Program Files/Git/", "/usr": "C:/Program Files/Git/usr", "/cc": "C:/Program Files/Git/cc",
		"/dev/null": "//./NUL", "/dev/sdb": "//./PhysicalDrive1", "//host/share": "//host/share", "x/y": "x/y", `C:\x`: `C:\x`, "": "",
	} {
		if got := paths.FromGitBash(d, typed); got != want {
			t.Errorf("%s becomes %s, want %s", typed, got, want)
		}
	}
	d.Setenv("EXEPATH", `D:\Git\bin`)
	if got := paths.FromGitBash(d, "/etc"); got != "D:/Git/etc" {
		t.Errorf("with Git elsewhere, /etc becomes %s", got)
	}
	if got := paths.FromGitBash(memdisk.New(paths.Linux, ""), "/c/x"); got != "/c/x" {
		t.Errorf("on Linux, /c/x becomes %s", got)
	}
}

type counting struct {
	paths.Machine
	calls *int
}

func (c counting) Lstat(path string) paths.Info { *c.calls++; return c.Machine.Lstat(path) }

func TestCachedAsksOnce(t *testing.T) {
	calls := 0
	m := paths.Cached(counting{memdisk.New(paths.Linux, "/home/dev"), &calls})
	for range 3 {
		paths.Resolve(m, "/home/dev", "a/b/c", false)
	}
	if calls != 3 {
		t.Errorf("%d calls, want one each for /home, /home/dev and /home/dev/a", calls)
	}
}

func FuzzResolve(f *testing.F) {
	for _, seed := range []string{"", "loop/x", "up/..", `\\?\UNC\a`, `\\.\`, "//?/", `\\a\..`, "D:..", `\??\C:\a.`, "/.resolve", `\\.\..\..`, `\\.\UNC\`, `\\?\UNC\\a`} {
		f.Add(seed)
	}
	var disks []*memdisk.Disk
	for os, home := range []string{paths.Linux: "/home/dev", paths.MacOS: "/Users/dev", paths.Windows: "C:/Users/dev"} {
		d := memdisk.New(paths.OS(os), home)
		d.Link(home+"/loop", "loop")
		d.Link(home+"/up", "..")
		disks = append(disks, d)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		for _, d := range disks {
			os, got := d.OS(), paths.Resolve(d, d.Home(), paths.FromGitBash(d, typed), true).Path
			inside := got[len(os.Root(got)):] + "/"
			if !os.IsAbs(got) || strings.Contains(inside, "//") || strings.Contains("/"+inside, "/../") || !os.Within(got, os.Parent(got)) {
				t.Fatalf("%q resolves to %q", typed, got)
			}
			for _, cwd := range []string{d.Home(), d.Home() + "/up", d.Home() + "/missing"} {
				if cached, plain := paths.Resolve(paths.Cached(d), cwd, typed, false), paths.Resolve(d, cwd, typed, false); cached != plain {
					t.Fatalf("%q from %s: %v with the cache, and %v without", typed, cwd, cached, plain)
				}
			}
		}
	})
}
