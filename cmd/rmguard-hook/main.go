// Command rmguard-hook is what an agent runs before each shell command or file tool, with the payload on standard input.
//
// The runtime need not watch the container's share of the processors in a program that lives for milliseconds.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"os"
	"sync/atomic"
	"time"

	"rmguard/cmd/internal/host"
	_ "rmguard/cmd/internal/roomystack"
	"rmguard/cmd/internal/twin"
	"rmguard/hook"
	"rmguard/hook/config"
	"rmguard/hook/handover"
	"rmguard/hook/store/catalog"
)

// guard is static, so its buffer costs only the pages that a payload fills.
var guard hook.Hook

var (
	answered atomic.Bool
	deadline time.Time
	input    twin.Reader
)

func main() {
	deadline = time.Now().Add(hook.Deadline)
	guard.Machine, guard.Getwd, guard.BeforeAnalysis = host.Machine(), os.Getwd, beforeAnalysis
	guard.CLI = askCLI
	guard.SetArguments(os.Args[1:])
	input.From = standardInput()
	answer(guard.Run(&input))
}

func beforeAnalysis() {
	startTimer()
	if twin.IsHandled(guard.Machine, input.Key) {
		answer(hook.Reply{})
	}
}

func askCLI(request handover.Request, deadline time.Time) handover.Answer {
	return handover.Ask(catalog.Layout(config.Dir(guard.Machine)).Programs(), request, deadline)
}

func giveUp() { answer(guard.Fail("was not judged within " + hook.Deadline.String())) }

// answer ends the process with the first reply to arrive.
func answer(reply hook.Reply) {
	if answered.Swap(true) {
		select {}
	}
	// The exit code still carries the verdict if a stream is closed.
	if reply.Stdout != "" {
		_, _ = os.Stdout.WriteString(reply.Stdout)
	}
	if reply.Stderr != "" {
		_, _ = os.Stderr.WriteString(reply.Stderr)
	}
	time.Sleep(guard.Linger(reply))
	os.Exit(reply.Exit)
}
