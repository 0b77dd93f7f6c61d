package main

import (
	"io"
	"os"
)

// standardInput starts the timer at once, since Windows cannot wait for an anonymous pipe with a time limit.
func standardInput() io.Reader {
	startTimer()
	return os.Stdin
}
