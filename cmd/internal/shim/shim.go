// Package shim stands in for rm and unlink. It refuses protected places, deletes what is regenerable and trashes the rest.
package shim

import (
	"bufio"
	"os"
	"runtime"

	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/trash"
)

// StandsInFor reports whether a program of this name is the shim's to play.
func StandsInFor(program string) bool { return program == "rm" || program == "unlink" }

// Main runs as program, on the process's own streams, and returns the exit code.
func Main(program string, args []string) int {
	_, posixlyCorrect := os.LookupEnv("POSIXLY_CORRECT")
	r := run{
		program: program, flagsComeFirst: posixlyCorrect,
		answers: bufio.NewReader(os.Stdin), terminal: term.IsTerminal(os.Stdin), stdout: os.Stdout, stderr: os.Stderr,
		loadGuard: func() (trash.Guard, error) { return trash.LoadGuard(host.Machine()) },
	}
	if runtime.GOOS == "darwin" {
		r.wording, r.flagsComeFirst = bsd, true
	}
	return r.main(args)
}
