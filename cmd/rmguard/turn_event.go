// The runtime need not watch the container's share of the processors for an event that a prompt waits for.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0

package main

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/twin"
	"rmguard/hook/agent"
	"rmguard/hook/handover"
	"rmguard/hook/payload"
	"rmguard/hook/turns"
)

// checkpointMemory is where the collector starts to work hard. Below it, collecting would only cost a prompt time.
const checkpointMemory = 64 << 20

// isTurnEvent reports whether the arguments are those of an agent's prompt or end-of-turn entry. They never reach the
// parser, which would answer a mistake in them with the exit code 2.
func isTurnEvent(args []string) bool { return len(args) > 0 && args[0] == "turn-event" }

// runTurnEvent answers "turn-event AGENT prompt|end", and always returns 0. At the end of a turn, the exit code 2 sends
// stderr to the model and has it carry on.
func runTurnEvent(args []string) (exitCode int) {
	if len(args) == 1 && args[0] == handover.Argument {
		answerHook()
	} else if len(args) >= 2 {
		answerEvent(agent.Name(args[0]), agent.EventKind(args[1]), readPayload(os.Stdin))
	}
	return 0
}

// answerBareEntry takes an event from an entry that has no arguments, or whose agent has dropped them. It returns false
// if there is no payload.
func answerBareEntry() bool {
	if term.IsTerminal(os.Stdin) {
		return false
	}
	data := readPayload(os.Stdin)
	if name, kind := agent.Identify(bytes.NewReader(data)); kind != "" {
		answerEvent(name, kind, data)
	}
	// An agent would pass the help on to its model.
	return bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \t\r\n"), []byte("{"))
}

func answerEvent(name agent.Name, kind agent.EventKind, data []byte) {
	defer func() { _ = recover() }()
	prepareRuntime()
	if twin.IsHandled(host.Machine(), twin.Key(0).With(data)) {
		return
	}
	if dir, err := controlDir(); err == nil {
		_ = agents.TakeUpgrade(dir) // Nothing may fail a prompt. doctor reports an upgrade that is left.
	}
	_, _ = os.Stdout.WriteString(turns.Handle(host.Machine(), string(name), string(kind), bytes.NewReader(data), os.Getwd, answerTyped))
}

// answerHook does for the hook what that cannot afford to link.
func answerHook() {
	prepareRuntime()
	_ = handover.Serve(os.Stdin, os.Stdout, func(request handover.Request) handover.Answer { // or the hook goes on without
		return turns.Serve(host.Machine(), request)
	})
}

func prepareRuntime() {
	debug.SetTraceback("crash") // what cannot be recovered from ends in a signal, and not in the exit code 2
	// With no processor to spare, the runtime keeps waking up to take one from a thread that is in a system call.
	runtime.GOMAXPROCS(runtime.NumCPU() + 1)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(checkpointMemory)
}

// payloadPatience is how long an input that stays open is waited for.
const payloadPatience = 2 * time.Second

// readPayload returns what has arrived by the input's end, or in that time. It stops just past the largest payload.
func readPayload(stdin io.Reader) []byte {
	piped, into := io.Pipe()
	go func() {
		_, _ = io.Copy(into, io.LimitReader(stdin, payload.MaxMiB<<20+1))
		_ = into.Close()
	}()
	defer time.AfterFunc(payloadPatience, func() { _ = into.Close() }).Stop()
	data, _ := io.ReadAll(piped) // which only ends by being closed
	return data
}
