// Package releasetest builds a release for the tests.
package releasetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"rmguard/testdata/testkit"
)

// Version is that of the release.
const Version = "v1.0.0"

// HookLast, in Build's environment, lets the stand-ins for the hook finish after those for rmguard.
const HookLast = "HOOK_DELAY=0.5"

// frugalGo stands in for the go command, and compiles rmguard for this system alone. For darwin/amd64 it links an empty
// program with the release's flags, and for the others it writes a script that says what it stands for.
const frugalGo = `#!/bin/sh
if [ "$1" != build ] || [ "$GOOS/$GOARCH" = "$NATIVE" ]; then exec "$REAL_GO" "$@"; fi
for argument; do
	shift
	case $argument in ./cmd/*) program=${argument##*/} argument=$EMPTY_PROGRAM ;; esac
	if [ "${previous-}" = -o ]; then out=$argument; fi
	previous=$argument
	set -- "$@" "$argument"
done
if [ "$program" = rmguard-hook ]; then sleep "${HOOK_DELAY-0}"; fi
if [ "$GOOS/$GOARCH" = darwin/amd64 ]; then exec "$REAL_GO" "$@"; fi
mkdir -p "${out%/*}"
printf '#!/bin/sh\necho %s\n' "$program for $GOOS/$GOARCH" >"$out"
chmod 755 "$out"
`

// Build runs GoReleaser on a copy of the checkout, and returns the folder of the release's files.
func Build(t *testing.T, env ...string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("a release is built on macOS or Linux")
	}
	goreleaser, tools, checkout := testkit.Need(t, "goreleaser"), t.TempDir(), copyCheckout(t)
	testkit.WriteFile(t, filepath.Join(tools, "go"), frugalGo)
	testkit.Put(t, filepath.Join(tools, "empty.go"), "package main\n\nfunc main() {}\n")
	release := exec.Command(goreleaser, "release", "--snapshot", "--parallelism", "12")
	release.Dir = checkout
	release.Env = append(append(os.Environ(),
		"PATH="+tools+":"+os.Getenv("PATH"), "REAL_GO="+testkit.Need(t, "go"), "NATIVE="+runtime.GOOS+"/"+runtime.GOARCH,
		"EMPTY_PROGRAM="+filepath.Join(tools, "empty.go"), "RELEASE_VERSION="+Version, "RELEASE_LOCATION=", "RELEASE_DOWNLOAD=",
	), env...)
	if out, err := release.CombinedOutput(); err != nil {
		t.Fatalf("goreleaser: %v\n%s", err, out)
	}
	return filepath.Join(checkout, "dist")
}

// copyCheckout leaves out git's folder and what has been built.
func copyCheckout(t *testing.T) string {
	t.Helper()
	entries, err := os.ReadDir(testkit.Root())
	if err != nil {
		t.Fatal(err)
	}
	sources, checkout := []string{"-R"}, t.TempDir()
	for _, entry := range entries {
		if !slices.Contains([]string{".git", "bin", "dist"}, entry.Name()) {
			sources = append(sources, filepath.Join(testkit.Root(), entry.Name()))
		}
	}
	if out, err := exec.Command("cp", append(sources, checkout)...).CombinedOutput(); err != nil {
		t.Fatalf("cp: %v\n%s", err, out)
	}
	return checkout
}
