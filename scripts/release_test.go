package scripts_test

import (
	"crypto/sha256"
	"debug/macho"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rmguard/scripts/releasetest"
	"rmguard/testdata/testkit"
)

// build runs a tool in the developer's own environment, which has Go's caches.
func build(t *testing.T, dir string, env []string, argv ...string) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", argv, err, out)
	}
}

// cloneCheckout commits the working tree to a repository of its own, and clones that by URL.
func cloneCheckout(t *testing.T) string {
	git, origin, clone := testkit.Need(t, "git"), t.TempDir(), t.TempDir()
	env := []string{"GIT_CONFIG_GLOBAL=" + filepath.Join(origin, "none"), "GIT_CONFIG_NOSYSTEM=1"}
	build(t, origin, env, git, "init", "--quiet")
	build(t, origin, env, git, "--work-tree", testkit.Root(), "add", "--all")
	build(t, origin, env, git, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message", "test")
	build(t, clone, env, git, "clone", "--quiet", "file:///"+strings.TrimPrefix(filepath.ToSlash(origin), "/"), ".")
	return clone
}

func TestRelease(t *testing.T) {
	testkit.Need(t, "goreleaser")
	var dist string
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(dist, path.Base(r.URL.Path)))
	}))
	defer server.Close()
	repository := "http://" + server.Listener.Addr().String()
	location := "RELEASE_LOCATION=" + repository + "/releases/latest/download"
	dist = releasetest.Build(t, location)
	server.Start()
	sums := string(must(os.ReadFile(filepath.Join(dist, "SHA256SUMS"))))

	t.Run("a second build elsewhere is identical", func(t *testing.T) {
		again := releasetest.Build(t, location, "TZ=Asia/Tokyo", "GOFLAGS=-tags=stray", releasetest.HookLast)
		if second := string(must(os.ReadFile(filepath.Join(again, "SHA256SUMS")))); second != sums {
			t.Errorf("first\n%ssecond\n%s", sums, second)
		}
	})

	t.Run("the install script, then verify", func(t *testing.T) {
		u := newUser(t)
		install := u.command("sh", "-s", "claude")
		install.Stdin = strings.NewReader(string(must(os.ReadFile(filepath.Join(dist, "install.sh")))))
		u.expect(install, 0, "rmguard "+releasetest.Version)
		u.expectGuarded()
		for line := range strings.Lines(sums) {
			u.expect(u.command(u.installed("rmguard"), "verify", filepath.Join(dist, strings.Fields(line)[1])), 0, "ok")
		}
		u.expectNoChange(0, []string{u.installed("rmguard"), "update"}, "", "up to date")
	})

	t.Run("the formula and the manifest name each archive by its tag", func(t *testing.T) {
		for file, systems := range map[string][]string{"homebrew/Formula/rmguard.rb": {"darwin", "linux"}, "scoop/rmguard.json": {"windows"}} {
			text := string(must(os.ReadFile(filepath.Join(dist, file))))
			for _, goos := range systems {
				for _, goarch := range []string{"amd64", "arm64"} {
					name := strings.Replace(archiveName(releasetest.Version, goos), runtime.GOARCH, goarch, 1)
					hash := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(filepath.Join(dist, name)))))
					_, after, _ := strings.Cut(text, repository+"/releases/download/"+releasetest.Version+"/"+name)
					if regexp.MustCompile(`[0-9a-f]{64}`).FindString(after) != hash || !strings.Contains(sums, hash+"  "+name) {
						t.Errorf("%s or SHA256SUMS lacks %s with the hash %s:\n%s", file, name, hash, text)
					}
				}
			}
		}
	})

	t.Run("macOS programs carry a UUID", func(t *testing.T) {
		const loadUUID = 0x1b
		dir := t.TempDir()
		build(t, dir, nil, "tar", "-xzf", filepath.Join(dist, "rmguard_"+releasetest.Version+"_darwin_amd64.tar.gz"))
		for _, name := range []string{"rmguard", "rmguard-hook"} {
			program := must(macho.Open(filepath.Join(dir, name)))
			if !slices.ContainsFunc(program.Loads, func(load macho.Load) bool { return program.ByteOrder.Uint32(load.Raw()) == loadUUID }) {
				t.Errorf("%s has no LC_UUID", name)
			}
			check(program.Close())
		}
	})
}

func TestACloneAndGoInstall(t *testing.T) {
	u, bin := newUser(t), t.TempDir()
	build(t, cloneCheckout(t), []string{"GOBIN=" + bin}, "go", "install", "./cmd/...")
	u.expect(u.command(filepath.Join(bin, exe("rmguard")), "install", "claude"), 0)
	u.expectGuarded()
}

// Away from Windows the archive holds launchers for this system's programs, under the Windows names.
func TestInstallPs1(t *testing.T) {
	bin, name := testkit.Build(t, runtime.GOOS), archiveName("v1.0.0", "windows")
	var programs []entry
	for _, program := range []string{"rmguard", "rmguard-hook"} {
		text := fmt.Sprintf("#!/bin/sh\necho \"ran $*\"\nexec '%s' \"$@\"\n", filepath.Join(bin, program))
		if runtime.GOOS == "windows" {
			text = string(must(os.ReadFile(filepath.Join(bin, program+".exe"))))
		}
		programs = append(programs, entry{name: program + ".exe", text: text})
	}
	release := offerOf(name, pack(name, programs...))
	release.sums = "\ufeff" + strings.Replace(release.sums, "\n", "\r\n", 1)
	folder := filepath.Join(t.TempDir(), "releases [1]")
	check(os.Mkdir(folder, 0o755))
	check(os.WriteFile(filepath.Join(folder, name), release.archive, 0o644))
	check(os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(release.sums), 0o644))

	eachPowerShell(t, func(t *testing.T, shell string) {
		for script, location := range map[string]string{
			"function Get-FileHash { throw 'not in 5.1' }; & $installer claude": folder,
			"Get-Content -Raw -LiteralPath $installer | Invoke-Expression":      release.serve(t),
		} {
			u := newUser(t)
			u.env = append(u.env, "RMGUARD_RELEASES="+location)
			said := []string{"ran install", "ran doctor"}
			if runtime.GOOS == "windows" {
				said = nil
			}
			u.expect(u.command(u.powerShell(shell, script)...), 0, said...)
			u.expectGuarded()
		}
	})
}
