// Package console is what every command of the CLI is given: its streams, and a way to ask and to end.
package console

import (
	"bufio"
	"errors"
	"os"
	"strconv"
	"strings"

	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
	"rmguard/hook/turns"
)

// The exit codes beside 0.
const (
	ExitNo    = 1 // the answer is no: refused, unprotected, over budget
	ExitError = 2 // a usage error, or the command could not do its work
)

// ExitStatus ends a command that has already said what it found.
type ExitStatus int

func (s ExitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// Console is what every command's Run method receives.
type Console struct {
	In       *os.File
	Out, Err term.Output
	// Chat is set when the command was typed as a prompt. There is no input then.
	Chat *turns.Typed
}

// Confirm asks the person at the terminal. Anything but yes is no.
func (c *Console) Confirm(question string) bool {
	c.Err.Printf("%s [y/N] ", question)
	answer, err := bufio.NewReader(c.In).ReadString('\n')
	if err != nil { // Ctrl-D leaves the cursor after the question
		c.Err.Printf("\n")
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// ExitCodeOf prints an error that has not been told yet.
func (c *Console) ExitCodeOf(err error) int {
	var status ExitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	c.Err.Printf("rmguard: %s\n", rule.Printable(err.Error()))
	return ExitError
}
