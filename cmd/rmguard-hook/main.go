// Command rmguard-hook is what an agent runs before each shell command, with the payload on standard input.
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

var answered atomic.Bool

func main() {
	guard.Machine, guard.Getwd = host.Machine(), os.Getwd
	if len(os.Args) > 1 {
		guard.Shell = strings.TrimPrefix(strings.Join(os.Args[1:], "="), "--shell=")
	}
	time.AfterFunc(hook.Deadline, func() { answer(guard.Fail("was not judged within " + hook.Deadline.String())) })
	answer(guard.Run(os.Stdin))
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
