// Command rmguard installs, explains and controls the guard, and undoes what it let through. Started as rm or
// unlink, it is the shim.
package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/shim"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/wayback"
)

type cli struct {
	Check checkCommand `cmd:"" help:"Show what a command would remove, and the verdict on it."`
	agentCommands
	controlCommands
	wayback.Commands
	Keep  keepCommand  `cmd:"" help:"Have points hold more places outside your projects."`
	Trash trashCommand `cmd:"" help:"Move files and folders to the system's trash."`
	packCommands
	releaseCommands
}

func main() {
	if name := filepath.Base(os.Args[0]); shim.StandsInFor(name) {
		os.Exit(shim.Main(name, os.Args[1:]))
	}
	if isTurnEvent(os.Args[1:]) {
		os.Exit(runTurnEvent(os.Args[2:]))
	}
	if len(os.Args) == 1 && answerBareEntry() {
		return
	}
	os.Exit(run())
}

func run() int {
	con := &console.Console{In: os.Stdin, Out: term.New(os.Stdout), Err: term.New(os.Stderr)}
	command, err := newParser(&cli{}).Parse(os.Args[1:])
	if usage, bare := errors.AsType[*kong.ParseError](err); bare && len(os.Args) == 1 {
		_ = usage.Context.PrintUsage(false)
		return 0 // An agent that has dropped an entry's arguments would take 2 for a refusal.
	}
	if err == nil {
		err = command.Run(con)
	}
	return con.ExitCodeOf(err)
}
