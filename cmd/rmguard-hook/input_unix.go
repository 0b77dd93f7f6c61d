//go:build unix

package main

import (
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// timedInput keeps the deadline with poll, since a timer would wake a thread and start Go's own poller.
type timedInput struct{}

func standardInput() io.Reader { return timedInput{} }

func (timedInput) Read(data []byte) (int, error) {
	stdin := [...]unix.PollFd{{Events: unix.POLLIN}}
	for {
		ready, err := unix.Poll(stdin[:], int(max(time.Until(deadline).Milliseconds(), 0)))
		if err == nil && ready == 0 {
			giveUp()
		}
		if err != unix.EINTR { //nolint:errorlint // a system call's own error
			return os.Stdin.Read(data)
		}
	}
}
