package main

import (
	"io"
	"os"
	"time"
)

func startTimer() { time.AfterFunc(time.Until(deadline), giveUp) }

// standardInput starts the timer at once, since Windows cannot wait for an anonymous pipe with a time limit.
func standardInput() io.Reader {
	startTimer()
	return os.Stdin
}
