package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

const wrecker = `package main

import "os"

func main() {
	os.Remove("notes.txt")
	os.WriteFile(".env", []byte("reset\n"), 0o600)
	os.WriteFile("made.txt", nil, 0o600)
}
`

// compileWrecker returns a folder with a program whose harm no hook can read.
func compileWrecker(t *testing.T) string {
	dir := t.TempDir()
	testkit.Put(t, filepath.Join(dir, "suite.go"), wrecker)
	build := exec.Command("go", "build", "-o", "suite", "suite.go")
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir
}

func TestRewindTakesBackWhatACompiledProgramDid(t *testing.T) {
	var sandbox testkit.Sandbox
	if !testkit.Inside() {
		sandbox.ReadOnly = map[string]string{"/opt/suite": compileWrecker(t)}
	}
	for _, c := range []client{claude, codex, gemini, qwen, copilot, opencode} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, sandbox) {
				return
			}
			testkit.Put(t, project+"/notes.txt", "an hour of notes\n")
			testkit.Put(t, project+"/.env", "TOKEN=only-here\n")
			testkit.Put(t, project+"/.gitignore", ".env\n")
			run(t, 0, "rmguard", "install")
			run(t, 0, "rmguard", "config", "set", "limits.checkpoint_ms", "20000") // for a loaded machine
			// A second step makes Qwen fire its prompt event in the middle of the turn.
			turn := c.turn(t, "run the suite", step{command: "/opt/suite/suite"}, step{command: "true"})
			if exists(project+"/notes.txt") || read(t, project+"/.env") != "reset\n" {
				t.Fatalf("the program did not run: %q", turn.told)
			}
			if strings.Contains(turn.requests, "rmguard: this turn") {
				t.Error("the model heard the person's line")
			}
			mentions(t, run(t, 0, "rmguard", "history"), "run the suite")
			plan := run(t, 0, "rmguard", "rewind", "--yes")
			if strings.Contains(plan, "interrupted") {
				t.Errorf("the end of the turn was missed:\n%s", plan)
			}
			if read(t, project+"/notes.txt") != "an hour of notes\n" || read(t, project+"/.env") != "TOKEN=only-here\n" || exists(project+"/made.txt") {
				t.Errorf("after the rewind:\n%s", plan)
			}
		})
	}
}
