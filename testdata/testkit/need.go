// Package testkit is shared by the tests: outside tools, the sandbox, the built binaries and the cases' world.
package testkit

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Skip skips a test that lacks something. With RMGUARD_NO_SKIP set, as in CI, the test fails instead.
func Skip(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("RMGUARD_NO_SKIP") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}

// Need returns the path of a program, or skips the test.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Skip(t, "needs "+program+" on the PATH")
	}
	return path
}

// Clients is the folder of the real agent clients: RMGUARD_CLIENTS, or else where .ci/tools puts them.
func Clients() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("RMGUARD_CLIENTS"), filepath.Join(home, ".cache", "rmguard-tools", "clients"))
}
