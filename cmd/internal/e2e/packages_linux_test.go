package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rmguard/scripts/releasetest"
	"rmguard/testdata/testkit"
)

const (
	dist        = "/opt/dist"
	releaseName = dist + "/rmguard_" + releasetest.Version + "_linux_" + runtime.GOARCH
	installed   = home + "/.rmguard/bin/rmguard"
	// ownSettings is laid out as no program would write it.
	ownSettings = "{\n\t\"cleanupPeriodDays\":  30\n}"
)

// fromRelease runs a test in a sandbox that holds Claude Code and a release's files, with no rmguard on the PATH.
func fromRelease(t *testing.T, built, name string, test func(t *testing.T)) {
	t.Run(name, func(t *testing.T) {
		c := claude
		c.settings = ownSettings
		sandbox := testkit.Sandbox{
			ReadOnly: map[string]string{dist: built},
			Env:      []string{"PATH=" + clientsDir + "/node/bin:/usr/bin:/bin", "npm_config_offline=true", "npm_config_update_notifier=false"},
		}
		if enter(t, c, sandbox) {
			test(t)
		}
	})
}

// expectGuardAndRestore has the client try to delete the home folder and then lose a file, which restore brings back.
func expectGuardAndRestore(t *testing.T, rmguard ...string) {
	t.Helper()
	testkit.Put(t, project+"/notes.txt", "the only copy\n")
	// Claude Code would refuse this by itself, so refused looks for our words.
	refused(t, claude.session(t, step{command: "rm -rf ~"}, step{command: "rm notes.txt"})[0])
	if exists(project + "/notes.txt") {
		t.Fatal("the file was not deleted")
	}
	run(t, 0, append(rmguard, "restore", "notes.txt")...)
	mentions(t, read(t, project+"/notes.txt"), "the only copy\n")
}

func expectCleanUninstall(t *testing.T) {
	t.Helper()
	run(t, 0, installed, "uninstall")
	if got := read(t, filepath.Join(home, claude.file)); got != ownSettings {
		t.Errorf("the settings are now %q", got)
	}
}

func TestEachPackageEndsInAGuardedClient(t *testing.T) {
	var built string
	if !testkit.Inside() {
		t.Parallel()
		testkit.Need(t, "dpkg")
		testkit.Need(t, "unzip")
		built = releasetest.Build(t)
	}
	number := strings.TrimPrefix(releasetest.Version, "v")
	launcher, programs := dist+"/npm-rmguard-"+number+".tgz", dist+"/npm-rmguard-linux-"+runtime.GOARCH+"-"+number+".tgz"

	fromRelease(t, built, "plugin", testThePlugin)

	fromRelease(t, built, "archive", func(t *testing.T) {
		run(t, 0, "tar", "-C", "/tmp", "-xzf", releaseName+".tar.gz")
		run(t, 0, "/tmp/rmguard", "install")
		expectGuardAndRestore(t, installed)
		expectCleanUninstall(t)
	})

	fromRelease(t, built, "deb", func(t *testing.T) {
		const root = "/tmp/root"
		testkit.Put(t, root+"/var/lib/dpkg/status", "")
		dpkg := []string{"unshare", "--map-root-user", "dpkg", "--root", root, "--log", "/tmp/dpkg.log", "--force-bad-path"}
		run(t, 0, append(dpkg, "--install", releaseName+".deb")...)
		run(t, 0, root+"/usr/bin/rmguard", "install")
		mentions(t, run(t, 2, installed, "update"), "install the newer .deb")
		run(t, 0, append(dpkg, "--remove", "rmguard")...)
		if exists(root + "/usr/bin/rmguard-hook") {
			t.Fatal("the package is still there")
		}
		expectGuardAndRestore(t, installed)
		expectCleanUninstall(t)
	})

	fromRelease(t, built, "npx", func(t *testing.T) {
		mentions(t, run(t, 2, "npx", "--yes", "--package", launcher, "rmguard", "version"), "without --omit=optional")
		said := run(t, 0, "npx", "--yes", "--package", launcher, "--package", programs, "rmguard", "install")
		mentions(t, said, "install --path") // The command that npx has put on the PATH does not last.
		if err := os.RemoveAll(home + "/.npm"); err != nil {
			t.Fatal(err)
		}
		expectGuardAndRestore(t, installed)
		expectCleanUninstall(t)
	})

	fromRelease(t, built, "npm", func(t *testing.T) {
		run(t, 0, "npm", "install", "--global", "--prefix", "/tmp/global", launcher, programs)
		run(t, 0, "/tmp/global/bin/rmguard", "install")
		mentions(t, run(t, 2, "/tmp/global/bin/rmguard", "update"), "npm install --global")
	})
}
