package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

// packageDir is taken before any test can change folder.
var packageDir, _ = os.Getwd()

// Root is the top folder of the checkout. It is found on disk, so tests can be built with -trimpath and share their
// compiled packages with the release's test.
func Root() string {
	for dir := packageDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("no go.mod above " + packageDir)
}

// Build compiles rmguard and rmguard-hook for goos, and returns the folder that holds them. The folder is kept between
// runs, so that the linker runs only after a change; tests must not write to it.
func Build(t testing.TB, goos string) string {
	t.Helper()
	dir := filepath.Join(Root(), "bin", "test-"+goos)
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "./cmd/...")
	build.Dir = Root()
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos)
	unlock := lock(t, dir+".lock")
	defer unlock()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return dir
}

// lock keeps test packages that run at once from linking the same file.
func lock(t testing.TB, path string) (unlock func()) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	file := flock.New(path)
	if err := file.Lock(); err != nil {
		t.Fatal(err)
	}
	return func() { _ = file.Unlock() }
}
