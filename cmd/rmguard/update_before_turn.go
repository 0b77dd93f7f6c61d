package main

import (
	"os"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/twin"
)

// init puts prepareTurnEvent before an agent's event, and hands the payload on.
func init() {
	if !isTurnEvent(os.Args[1:]) && (len(os.Args) > 1 || term.IsTerminal(os.Stdin)) {
		return
	}
	again, into, err := os.Pipe()
	if err != nil {
		return
	}
	data := readPayload(os.Stdin)
	if len(data) > 0 && prepareTurnEvent(data) {
		os.Exit(0)
	}
	os.Stdin = again
	go func() {
		_, _ = into.Write(data)
		_ = into.Close()
	}()
}

// prepareTurnEvent takes a package's upgrade, and reports whether another process has handled the event. It is silent,
// since nothing may fail a prompt: doctor reports an upgrade that is left.
func prepareTurnEvent(payload []byte) (handled bool) {
	defer func() { _ = recover() }()
	if twin.IsHandled(host.Machine(), twin.Key(0).With(payload)) {
		return true
	}
	if dir, err := controlDir(); err == nil {
		_ = agents.TakeUpgrade(dir)
	}
	return false
}
