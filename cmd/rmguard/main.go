// Command rmguard installs, explains and controls the guard, and undoes what it let through. Started as rm or
// unlink, it is the shim.
package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/alecthomas/kong"

	"rmguard/cmd/internal/shim"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
	"rmguard/hook/turns"
)

// The exit codes beside 0.
const (
	exitNo    = 1 // the answer is no: refused, unprotected, over budget
	exitError = 2 // a usage error, or the command could not do its work
)

// exitStatus ends a command that has already said what it found.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// app is what every command's Run method receives.
type app struct {
	in       *os.File
	out, err term.Output
	// chat is set when the command was typed as a prompt. There is no input then.
	chat *turns.Typed
}

type cli struct {
	Check checkCommand `cmd:"" help:"Show what a command would remove, and the verdict on it."`
	agentCommands
	controlCommands
	undoCommands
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
	a := &app{in: os.Stdin, out: term.New(os.Stdout), err: term.New(os.Stderr)}
	command, err := newParser(&cli{}).Parse(os.Args[1:])
	if usage, bare := errors.AsType[*kong.ParseError](err); bare && len(os.Args) == 1 {
		_ = usage.Context.PrintUsage(false)
		return 0 // An agent that has dropped an entry's arguments would take 2 for a refusal.
	}
	if err == nil {
		err = command.Run(a)
	}
	return a.exitCodeOf(err)
}

// exitCodeOf prints an error that has not been told yet.
func (a *app) exitCodeOf(err error) int {
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	a.err.Printf("rmguard: %s\n", rule.Printable(err.Error()))
	return exitError
}
