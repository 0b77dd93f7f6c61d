package testkit

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	// WineHome is the profile folder of the user dev under wine.
	WineHome = "C:/Users/dev"

	winePrefix   = SandboxHome + "/.wine"
	wineVariable = "RMGUARD_TEST_WINE"
)

// makePrefix runs once for each checkout and version of wine.
const makePrefix = `set -eu
wine wineboot --init
wine winecfg -v win10
wineserver --wait
cd "$WINEPREFIX"

# Go's runtime needs ProcessPrng, which wine 8 lacks. A DLL with no code can forward it.
dll=drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e $dll ]; then
	printf '%s\n' 'LIBRARY bcryptprimitives.dll' EXPORTS 'ProcessPrng = advapi32.SystemFunction036' >/tmp/forward.def
	ld -m i386pep --shared --entry 0 --strip-all -o $dll /tmp/forward.def
fi

mv drive_c/users drive_c/Users
find drive_c/Users dosdevices -type l ! -name c: -delete
mkdir -p drive_d drive_c/Users/dev/AppData/Local/Temp
ln -s ../drive_d dosdevices/d:
echo disable >.update-timestamp
`

// startWine gives a sandbox its own copy of the prefix. With a server kept running, a program starts ten times faster.
const startWine = `set -eu
tar -C /opt/wine --exclude ./drive_c/windows -cf - . | tar -C "$WINEPREFIX" -xf -
{ wineserver --persistent && wine wineboot; } </dev/null >/dev/null 2>&1
`

// Wine is a Sandbox that also holds a throwaway Windows: the drives C: and D:, the user dev, and no drive that shows
// the Linux folders. To put a file on a drive, bind it at its WinePath.
type Wine Sandbox

// WinePath returns where a path such as C:/Users/dev/x lies inside the sandbox. Unlike Windows, it minds case.
func WinePath(path string) string {
	return filepath.Join(winePrefix, "drive_"+strings.ToLower(path[:1]), strings.ReplaceAll(path[2:], `\`, "/"))
}

// UnderWine reports whether this process is a Windows program that Wine started.
func UnderWine() bool { return os.PathSeparator == '\\' && os.Getenv(wineVariable) == "1" }

// Enter is Sandbox.Enter with wine running. Inside, a test stages files at their WinePath and starts any number of
// programs with WineCommand. Call Build before it, and only when not Inside.
func (w Wine) Enter(t *testing.T) bool {
	t.Helper()
	if !Inside() {
		return w.sandbox(t).Enter(t)
	}
	if out, err := exec.Command("sh", "-c", startWine).CombinedOutput(); err != nil {
		t.Fatalf("starting wine: %v\n%s", err, out)
	}
	return true
}

// WineCommand prepares a Windows program to run in WineHome, for a test that has entered Wine.
func WineCommand(argv ...string) *exec.Cmd {
	if !Inside() {
		panic("WineCommand outside Wine.Enter would use the real home folder")
	}
	cmd := exec.Command("wine", argv...)
	cmd.Dir = WinePath(WineHome)
	return cmd
}

// Command prepares one Windows program to run in WineHome, in a new sandbox.
func (w Wine) Command(t testing.TB, argv ...string) *exec.Cmd {
	t.Helper()
	script := startWine + "cd " + WinePath(WineHome) + `; exec wine "$@"`
	return w.sandbox(t).Command(t, append([]string{"sh", "-c", script, "sh"}, argv...)...)
}

// RunTests builds a package's tests for Windows, runs those that match pattern, and returns their verbose output.
// The calling test fails unless some ran and all passed.
func (w Wine) RunTests(t testing.TB, importPath, pattern string) string {
	t.Helper()
	Need(t, "wine")
	exe := filepath.Join(Root(), "bin", "test-wine", strings.ReplaceAll(importPath, "/", "-")+".exe")
	defer lock(t, exe+".lock")()
	build := exec.Command("go", "test", "-c", "-vet=off", "-tags=wine", "-ldflags=-checklinkname=0", "-o", exe, importPath)
	build.Dir = Root()
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=windows")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go test -c: %v\n%s", err, out)
	}
	w.ReadOnly = with(w.ReadOnly, WinePath("C:/test.exe"), exe)
	out, err := w.Command(t, `C:\test.exe`, "-test.v", "-test.run", pattern).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: ") {
		t.Fatalf("under wine: %v\n%s", err, out)
	}
	return string(out)
}

func (w Wine) sandbox(t testing.TB) Sandbox {
	t.Helper()
	template := templatePrefix(t)
	w.ReadOnly = with(w.ReadOnly, "/opt/wine", template)
	w.ReadOnly[WinePath("C:/windows")] = filepath.Join(template, "drive_c", "windows")
	w.Env = slices.Concat(wineEnv(), w.Env)
	return Sandbox(w)
}

// templatePrefix returns a prefix that is kept between runs and never written again.
func templatePrefix(t testing.TB) string {
	t.Helper()
	Need(t, "wine")
	Need(t, "ld")
	version, err := Sandbox{Env: wineEnv()}.Command(t, "wine", "--version").Output()
	if err != nil || len(version) == 0 {
		Skip(t, "needs a wine that runs from /usr/bin")
	}
	template := filepath.Join(Root(), "bin", "_"+strings.Fields(string(version))[0]) // the go command skips such a name
	defer lock(t, template+".lock")()
	if _, err := os.Stat(template); err == nil {
		return template
	}
	draft, err := os.MkdirTemp(filepath.Dir(template), "_draft")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(draft)
	maker := Sandbox{Writable: map[string]string{winePrefix: draft}, Env: wineEnv()}
	if out, err := maker.Command(t, "sh", "-c", makePrefix).CombinedOutput(); err != nil {
		t.Fatalf("making a wine prefix: %v\n%s", err, out)
	}
	if err := os.Rename(draft, template); err != nil {
		t.Fatal(err)
	}
	return template
}

func wineEnv() []string {
	return []string{"WINEPREFIX=" + winePrefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", wineVariable + "=1"}
}

func with(mounts map[string]string, inside, outside string) map[string]string {
	all := map[string]string{inside: outside}
	maps.Copy(all, mounts)
	return all
}
