package scripts_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

type entry struct {
	name, text string
	mode       fs.FileMode
}

func pack(name string, entries ...entry) []byte {
	var packed bytes.Buffer
	if strings.HasSuffix(name, ".zip") {
		archive := zip.NewWriter(&packed)
		for _, e := range entries {
			header := zip.FileHeader{Name: e.name}
			header.SetMode(e.mode | 0o755)
			must(must(archive.CreateHeader(&header)).Write([]byte(e.text)))
		}
		check(archive.Close())
		return packed.Bytes()
	}
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		if e.mode == fs.ModeSymlink {
			check(archive.WriteHeader(&tar.Header{Name: e.name, Typeflag: tar.TypeSymlink, Linkname: e.text}))
			continue
		}
		check(archive.WriteHeader(&tar.Header{Name: e.name, Mode: 0o755, Size: int64(len(e.text))}))
		must(archive.Write([]byte(e.text)))
	}
	check(archive.Close())
	check(compressed.Close())
	return packed.Bytes()
}

func archiveName(version, goos string) string {
	if goos == "windows" {
		return "rmguard_" + version + "_windows_" + runtime.GOARCH + ".zip"
	}
	return "rmguard_" + version + "_" + goos + "_" + runtime.GOARCH + ".tar.gz"
}

// offer is what a server on loopback gives out.
type offer struct {
	sums    string
	archive []byte
	status  int // of the archive
	missing int // bytes that the archive is promised to have, and lacks
}

func offerOf(name string, archive []byte) offer {
	return offer{sums: fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name), archive: archive, status: http.StatusOK}
}

func (o offer) serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) == "SHA256SUMS" {
			fmt.Fprint(w, o.sums)
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(o.archive)+o.missing))
		w.WriteHeader(o.status)
		_, _ = w.Write(o.archive)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/latest/"
}

// eachFault calls try with the location of each broken release, and words that the message about it must hold.
func eachFault(t *testing.T, goos string, try func(t *testing.T, location, message string)) {
	name, suffix := archiveName("v9.0.0", goos), map[string]string{"windows": ".exe"}[goos]
	const failing = "#!/bin/sh\nexit 1\n"
	cli, hook := entry{name: "rmguard" + suffix, text: failing}, entry{name: "rmguard-hook" + suffix, text: failing}
	holding := func(entries ...entry) offer { return offerOf(name, pack(name, entries...)) }
	whole := holding(cli, hook)
	for _, fault := range []struct {
		name    string
		offer   offer
		message string
	}{
		{"wrong hash", offer{whole.sums, pack(name, hook, cli), 200, 0}, "but SHA256SUMS says"},
		{"cut download", offer{whole.sums, whole.archive[:40], 200, len(whole.archive) - 40}, "cannot fetch " + name},
		{"server error", offer{whole.sums, nil, 503, 0}, "503"},
		{"login page", offer{"<html>Sign in</html>", nil, 200, 0}, "SHA256SUMS"},
		{"other system only", offerOf(archiveName("v9.0.0", "plan9"), whole.archive), "lists no archive"},
		{"two versions", offer{whole.sums + strings.Replace(whole.sums, "v9", "v8", 1), whole.archive, 200, 0}, "more than one"},
		{"not an archive", offerOf(name, []byte("this is only some text")), "cannot unpack"},
		{"path that climbs", holding(cli, hook, entry{name: "../escaped"}), "escape its folder"},
		{"absolute path", holding(cli, hook, entry{name: filepath.ToSlash(t.TempDir()) + "/escaped"}), "escape its folder"},
		{"link", holding(cli, hook, entry{"up", "..", fs.ModeSymlink}), "escape its folder"},
		{"no hook", holding(cli), "does not hold rmguard-hook"},
		{"program that fails", whole, "does not run"},
	} {
		t.Run(fault.name, func(t *testing.T) { try(t, fault.offer.serve(t), fault.message) })
	}
}

func (u *user) expectNoChange(code int, argv []string, location string, texts ...string) {
	u.t.Helper()
	before := snapshot(filepath.Dir(u.home), u.temp)
	cmd := u.command(argv...)
	cmd.Env = append(cmd.Env, "RMGUARD_RELEASES="+location)
	u.expect(cmd, code, texts...)
	if after := snapshot(filepath.Dir(u.home), u.temp); after != before {
		u.t.Errorf("the files were\n%sand are\n%s", before, after)
	}
}

func TestUpdateChangesNothingOnAFault(t *testing.T) {
	u := newUser(t)
	u.expect(u.command(filepath.Join(testkit.Build(t, runtime.GOOS), exe("rmguard")), "install", "claude"), 0)
	eachFault(t, runtime.GOOS, func(t *testing.T, location, message string) {
		u.t = t
		u.expectNoChange(2, []string{u.installed("rmguard"), "update"}, location, message, "nothing was changed")
	})
}

func TestInstallShChangesNothingOnAFault(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("install.sh is for macOS and Linux")
	}
	testkit.Need(t, "curl")
	install := []string{"sh", must(filepath.Abs("install.sh"))}
	eachFault(t, runtime.GOOS, func(t *testing.T, location, message string) {
		newUser(t).expectNoChange(2, install, location, message, "Nothing was installed")
	})
	newUser(t).expectNoChange(2, install, "", "no release location")
}

// powerShell runs a script in which install.ps1 is $installer. A failure prints its bare message and exits 1.
func (u *user) powerShell(shell, script string) []string {
	own := u.t.TempDir() // PowerShell writes caches of its own
	u.env = append(u.env, "PROCESSOR_ARCHITECTURE="+strings.ToUpper(runtime.GOARCH), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
		"DOTNET_EnableDiagnostics=0", "XDG_CACHE_HOME="+own, "XDG_CONFIG_HOME="+own, "XDG_DATA_HOME="+own, "LOCALAPPDATA="+own, "APPDATA="+own,
		"INSTALLER="+must(filepath.Abs("install.ps1")))
	return []string{testkit.Need(u.t, shell), "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command",
		"$installer = $env:INSTALLER; try { " + script + " } catch { [Console]::WriteLine($_.Exception.Message); exit 1 }"}
}

func eachPowerShell(t *testing.T, try func(t *testing.T, shell string)) {
	t.Run("pwsh", func(t *testing.T) { try(t, "pwsh") })
	if runtime.GOOS == "windows" {
		t.Run("5.1", func(t *testing.T) { try(t, "powershell") })
	}
}

func TestInstallPs1ChangesNothingOnAFault(t *testing.T) {
	eachPowerShell(t, func(t *testing.T, shell string) {
		eachFault(t, "windows", func(t *testing.T, location, message string) {
			u := newUser(t)
			cmd := u.command(u.powerShell(shell, "& $installer")...)
			cmd.Env = append(cmd.Env, "RMGUARD_RELEASES="+location)
			u.expect(cmd, 1, message, "Nothing was installed")
			if left := append(must(filepath.Glob(u.temp+"/rmguard*")), must(filepath.Glob(u.home+"/.rmguard"))...); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
			if _, err := os.Stat(filepath.Join(u.temp, "escaped")); err == nil {
				t.Error("an entry escaped")
			}
		})
	})
}
