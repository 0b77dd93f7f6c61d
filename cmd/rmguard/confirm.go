package main

import (
	"bufio"
	"strings"
)

// confirm asks the person at the terminal. Anything but yes is no.
func (a *app) confirm(question string) bool {
	a.err.Printf("%s [y/N] ", question)
	answer, err := bufio.NewReader(a.in).ReadString('\n')
	if err != nil { // Ctrl-D leaves the cursor after the question
		a.err.Printf("\n")
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
