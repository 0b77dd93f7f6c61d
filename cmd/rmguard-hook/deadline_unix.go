//go:build unix

package main

import (
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// waitFor returns once a file is ready, and gives up at the deadline. A timer would start Go's own poller, at a
// cost that shows beside an empty program.
func waitFor(files []unix.PollFd) {
	for {
		left := int(max(time.Until(deadline).Milliseconds(), 0))
		if ready, err := unix.Poll(files, left); ready > 0 || err != nil && err != unix.EINTR { //nolint:errorlint // a system call's own error
			return
		}
		if left == 0 {
			giveUp()
		}
	}
}

// startTimer waits for no file, and so for the deadline.
func startTimer() { go waitFor(nil) }

type timedInput struct{}

func standardInput() io.Reader { return timedInput{} }

func (timedInput) Read(data []byte) (int, error) {
	waitFor([]unix.PollFd{{Events: unix.POLLIN}})
	return os.Stdin.Read(data)
}
