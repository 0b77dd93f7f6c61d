package host

import (
	"os"
	"runtime"
	"testing"

	"rmguard/shells/paths"
)

// realFiles stages files on this computer.
type realFiles struct{ t *testing.T }

func (r realFiles) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r realFiles) Mkdir(path string)       { r.must(os.MkdirAll(path, 0o755)) }
func (r realFiles) Write(path, text string) { r.must(os.WriteFile(path, []byte(text), 0o644)) }
func (r realFiles) Link(path, target string) {
	r.must(os.Symlink(Machine().OS().Native(target), path))
}

func realDisk(t *testing.T, top string) disk {
	d := disk{Machine: Machine(), stager: realFiles{t}, top: Machine().OS().Clean(top)}
	d.Write(top+"/probe", "")
	_, err := os.Stat(top + "/PROBE")
	d.ignoresCase = err == nil
	if runtime.GOOS != "windows" && os.Getuid() != 0 {
		d.deny = func(dir string) {
			realFiles{t}.must(os.Chmod(dir, 0))
			t.Cleanup(func() { _ = os.Chmod(dir, 0o755) })
		}
	}
	return d
}

var escaped paths.Machine

func TestMachineIsFree(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { escaped = Machine() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestHome(t *testing.T) {
	m, variable, dir := Machine(), "HOME", t.TempDir()
	if m.OS() == paths.Windows {
		variable = "USERPROFILE"
	}
	t.Setenv(variable, dir+string(os.PathSeparator))
	if got := m.Home(); got != m.OS().Clean(dir) {
		t.Errorf("the home folder is %q, want %q", got, dir)
	}
	t.Setenv(variable, "relative")
	if got := m.Home(); got != "" && !m.OS().IsAbs(got) {
		t.Errorf("a relative %s gives %q", variable, got)
	}
	for _, user := range []string{"", "..", "no-such-user"} {
		if got := m.HomeOf(user); got != "" {
			t.Errorf("the home of %q is %q", user, got)
		}
	}
}

func BenchmarkResolve(b *testing.B) {
	dir := Machine().OS().Clean(b.TempDir())
	for b.Loop() {
		paths.Resolve(Machine(), dir, "build/cache", false)
	}
}

func BenchmarkFolders(b *testing.B) {
	for b.Loop() {
		paths.Folders(Machine())
	}
}
