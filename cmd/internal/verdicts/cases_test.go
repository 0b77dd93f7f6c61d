package verdicts

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

// TestCases judges every case on an in-memory disk, or on a real one if git has to be asked. Nothing is run.
func TestCases(t *testing.T) {
	var realHome string
	top := t
	for _, c := range testkit.Cases(t) {
		t.Run(c.ID, func(t *testing.T) {
			verdict := inMemory(c)
			if c.Family == "other-repository" || slices.ContainsFunc(verdict.Findings, func(f hook.Finding) bool { return f.Kind == shells.Git }) {
				testkit.Need(t, "git")
				if realHome == "" {
					realHome = newRealWorld(top)
				}
				verdict = onRealDisk(t, c, realHome)
			}
			switch refused := verdict.Refused(); {
			case refused == nil && c.Want == "deny":
				t.Errorf("passed, but %s:\n%s", c.Why, c.Command)
			case refused == nil:
			case c.Want == "allow" || refused.Refusal.Rule == rule.BadConfig || c.Rule != "" && c.Rule != string(refused.Refusal.Rule):
				t.Errorf("want %s %s (%s):\n%s\n%s", c.Want, c.Rule, c.Why, c.Command, refused.Reason(""))
			case len(refused.Reason("abcdef")) >= 1024:
				t.Errorf("the reason is too long: %s", refused.Reason("abcdef"))
			}
		})
	}
}

func inMemory(c testkit.Case) hook.Verdict {
	system := paths.Linux
	if c.OS == "windows" {
		system = paths.Windows
	}
	disk := testkit.MemoryWorld(system)
	cwd := system.Clean(cmp.Or(c.Cwd, disk.Home()+"/code/app"))
	for name, text := range c.Files {
		if !system.IsAbs(name) {
			name = cwd + "/" + name
		}
		disk.Write(system.Clean(name), text)
	}
	if c.Config != "" {
		disk.Write(disk.Home()+"/.rmguard/config.toml", c.Config)
	}
	for name, value := range c.Env {
		disk.Setenv(name, value)
	}
	return hook.Check(disk, hook.Request{Command: c.Command, Dialect: c.Dialect(), Cwd: cwd})
}

// newRealWorld returns the canonical home folder of a new world.
func newRealWorld(t testing.TB) string {
	m := host.Machine()
	home := paths.Resolve(m, "", t.TempDir(), true).Path + "/home/dev"
	testkit.RealWorld(t, m.OS().Native(home))
	return home
}

func onRealDisk(t *testing.T, c testkit.Case, home string) hook.Verdict {
	moved := strings.NewReplacer("/home/dev", home, `C:\Users\dev\code\app`, home+"/code/app").Replace
	cwd := moved(cmp.Or(c.Cwd, "/home/dev/code/app"))
	place := func(name, text string) {
		path := filepath.FromSlash(moved(name))
		if !filepath.IsAbs(path) {
			path = filepath.Join(cwd, path)
		}
		topmost := path
		for _, err := os.Stat(filepath.Dir(topmost)); err != nil; _, err = os.Stat(filepath.Dir(topmost)) {
			topmost = filepath.Dir(topmost)
		}
		if !strings.HasPrefix(filepath.ToSlash(topmost), home+"/") {
			t.Fatalf("%s is outside the test's own folder", name)
		}
		testkit.WriteFile(t, path, moved(text))
		t.Cleanup(func() { _ = os.RemoveAll(topmost) })
	}
	for name, text := range c.Files {
		place(name, text)
	}
	if c.Config != "" {
		place("/home/dev/.rmguard/config.toml", c.Config)
	}
	m := testkit.WithHome{Machine: host.Machine(), Dir: home, Env: c.Env}
	return hook.Check(m, hook.Request{Command: moved(c.Command), Dialect: c.Dialect(), Cwd: cwd})
}
