// Command rmguard-hook is what an agent runs before each shell command, with the payload on standard input.
//
// The runtime need not watch the container's share of the processors in a program that lives for milliseconds.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"os"
	"strings"
	"sync/atomic"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
)

// guard is static, so its buffer costs only the pages that a payload fills.
var guard hook.Hook

var (
	answered atomic.Bool
	deadline time.Time
)

func main() {
	deadline = time.Now().Add(hook.Deadline)
	guard.Machine, guard.Getwd, guard.BeforeAnalysis = host.Machine(), os.Getwd, prepareAnalysis
	if len(os.Args) > 1 {
		guard.Shell = strings.TrimPrefix(strings.Join(os.Args[1:], "="), "--shell=")
	}
	answer(guard.Run(standardInput()))
}

// prepareAnalysis does what a pass by the prefilter can do without.
func prepareAnalysis() {
	growStack(0)
	startTimer()
}

func startTimer() { time.AfterFunc(time.Until(deadline), giveUp) }

func giveUp() { answer(guard.Fail("was not judged within " + hook.Deadline.String())) }

// growStack makes the stack as big as most analyses need while it is still short. Growing it from deep inside one
// copies it several times, and reads the tables of every function on it from the disk's cache.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0
	}
	var room [48 << 10]byte
	room[i] = 1
	return room[i/2]
}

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
	os.Exit(reply.Exit)
}
