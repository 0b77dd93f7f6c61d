//go:build unix

package testkit

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// AtTerminal runs a program as a person does who types some keys, and returns what the screen has shown.
func AtTerminal(t testing.TB, program *exec.Cmd, keys string) (shown string, exitCode int) {
	t.Helper()
	program.Env = append(program.Environ(), "PAGER=", "NO_COLOR=1")
	terminal, err := pty.StartWithSize(program, &pty.Winsize{Rows: 50, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	_, _ = terminal.WriteString(keys)
	screen, _ := io.ReadAll(terminal) // which ends in an error once the program has
	_ = program.Wait()
	return strings.ReplaceAll(string(screen), "\r\n", "\n"), program.ProcessState.ExitCode()
}
