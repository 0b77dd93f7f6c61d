package scripts_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// programs is one version of the two programs.
type programs struct{ version, cli, hook string }

func programsOf(t *testing.T, version string) programs {
	cli := filepath.Join(t.TempDir(), exe("rmguard"))
	build(t, testkit.Root(), []string{"CGO_ENABLED=0"}, "go", "build", "-o", cli,
		"-ldflags", "-s -w -X rmguard/cmd/internal/release.Version="+version, "./cmd/rmguard")
	hook := filepath.Join(testkit.Build(t, runtime.GOOS), exe("rmguard-hook"))
	return programs{version, string(must(os.ReadFile(cli))), string(must(os.ReadFile(hook)))}
}

func (p programs) serve(t *testing.T) (location string) {
	name := archiveName(p.version, runtime.GOOS)
	return offerOf(name, pack(name, entry{name: exe("rmguard"), text: p.cli}, entry{name: exe("rmguard-hook"), text: p.hook})).serve(t)
}

// put replaces the programs in a folder as a package manager does: by a rename, and with the release's fixed date.
func (p programs) put(t *testing.T, folder string) (cli string) {
	date := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, text := range map[string]string{"rmguard": p.cli, "rmguard-hook": p.hook} {
		path := filepath.Join(folder, exe(name))
		testkit.WriteFile(t, path+".new", text)
		check(os.Chtimes(path+".new", date, date))
		check(os.Rename(path+".new", path))
	}
	return filepath.Join(folder, exe("rmguard"))
}

func (u *user) expectVersion(p programs) {
	u.t.Helper()
	u.expect(u.command(u.installed("rmguard"), "--version"), 0, "rmguard "+p.version+" ")
	u.expectGuarded()
}

// prompt does what an agent does when its user types one.
func (u *user) prompt() {
	u.t.Helper()
	event := u.command(u.installed("rmguard"), "turn-event", "claude", "prompt")
	event.Stdin = strings.NewReader(`{"session_id":"s","hook_event_name":"UserPromptSubmit","prompt":"go on"}`)
	u.expect(event, 0)
}

func TestNewerVersions(t *testing.T) {
	older, newer := programsOf(t, "v1.0.0"), programsOf(t, "v1.1.0")
	olderLocation, newerLocation := older.serve(t), newer.serve(t)

	t.Run("the install script, then update", func(t *testing.T) {
		u := newUser(t)
		check(os.Mkdir(filepath.Join(u.home, ".gemini"), 0o755)) // An agent that is not asked for fails no install.
		u.env = append(u.env, "RMGUARD_RELEASES="+olderLocation)
		install := []string{"sh", must(filepath.Abs("install.sh")), "claude", "--no-trust"}
		if runtime.GOOS == "windows" {
			install = u.powerShell("powershell", "& $installer claude")
		} else {
			testkit.Need(t, "curl")
		}
		u.expect(u.command(install...), 0, "rmguard v1.0.0")
		rmguard := u.installed("rmguard")
		u.expect(u.command(rmguard, "doctor"), 1, "rmguard install gemini")
		check(os.Remove(filepath.Join(u.home, ".gemini")))

		settings := snapshot(filepath.Join(u.home, ".claude"))
		u.expectNoChange(1, []string{rmguard, "update", "--check"}, newerLocation, "v1.1.0 is available")
		u.expect(u.command(rmguard, "update", "--from", newerLocation), 0, "Updated to rmguard v1.1.0")
		u.expectVersion(newer)
		if snapshot(filepath.Join(u.home, ".claude")) != settings {
			t.Error("the update changed the agent's settings")
		}
		u.expectNoChange(0, []string{rmguard, "update"}, olderLocation, "v1.1.0 is up to date")
		u.expect(u.command(rmguard, "update", "--force"), 0, "Updated to rmguard v1.0.0")
		if left := must(fs.Glob(os.DirFS(u.home), ".rmguard/update-*")); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})

	// fromDeb installs a version from a folder that is laid out as the deb is.
	fromDeb := func(t *testing.T, p programs) (u *user, bin string) {
		u, bin = newUser(t), filepath.Join(t.TempDir(), "bin")
		check(os.MkdirAll(filepath.Join(bin, "..", "share", "rmguard", "deb"), 0o755))
		u.expect(u.command(p.put(t, bin), "install", "claude"), 0)
		return u, bin
	}

	t.Run("a package's upgrade reaches the hook at the next prompt", func(t *testing.T) {
		u, bin := fromDeb(t, older)
		rmguard := u.installed("rmguard")
		u.expect(u.command(rmguard, "install", "claude"), 0) // From the copy, which must remember its package.
		u.expectNoChange(2, []string{rmguard, "update"}, newerLocation, "install the newer .deb")
		u.expectNoChange(1, []string{rmguard, "update", "--check"}, newerLocation, "install the newer .deb")

		programs{newer.version, newer.cli, newer.hook[:len(newer.hook)/4]}.put(t, bin)
		u.prompt()
		u.expectVersion(older)
		u.expect(u.command(rmguard, "doctor"), 0, "do not run")

		newer.put(t, bin)
		u.expect(u.command(rmguard, "doctor"), 0, "has rmguard v1.1.0, but agents still run v1.0.0")
		u.prompt()
		u.expectVersion(newer)
		u.expect(u.command(rmguard, "doctor"), 0, "No problems found.")

		older.put(t, bin)
		u.prompt()
		u.expectVersion(newer)
		u.expect(u.command(rmguard, "doctor"), 0, "has gone back to rmguard v1.0.0")

		check(os.RemoveAll(filepath.Dir(bin)))
		u.prompt()
		u.expectVersion(newer)
		u.expect(u.command(rmguard, "doctor"), 0, "No problems found.")
		u.expectNoChange(0, []string{rmguard, "update"}, newerLocation, "up to date")
	})

	t.Run("doctor --fix takes a package's upgrade", func(t *testing.T) {
		u, bin := fromDeb(t, older)
		newer.put(t, bin)
		u.expect(u.command(u.installed("rmguard"), "doctor", "--fix"), 0, "No problems found.")
		u.expectVersion(newer)
		if runtime.GOOS != "windows" {
			u.expect(u.command(filepath.Join(u.home, ".local", "state", "rmguard", "rmguard"), "--version"), 0, newer.version)
		}
	})

	t.Run("npx's cache is not followed", func(t *testing.T) {
		u := newUser(t)
		cache := filepath.Join(u.home, ".npm", "_npx", "1f", "node_modules", "@rmguard", "linux-x64")
		u.expect(u.command(older.put(t, cache), "install", "claude"), 0)
		rmguard := newer.put(t, cache)
		u.prompt()
		u.expectVersion(older)
		u.expect(u.command(rmguard, "doctor"), 0, "this is rmguard v1.1.0, but agents still run v1.0.0")
	})
}
