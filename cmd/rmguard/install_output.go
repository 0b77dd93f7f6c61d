package main

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/compare"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
)

func printFailure(out term.Output, subject string, err error) {
	if err != nil {
		printNotes(out, "rmguard: "+subject, strings.Split(err.Error(), "\n"))
	}
}

func printNotes(out term.Output, subject string, notes []string) {
	for _, note := range notes {
		out.Printf("%s: %s\n", subject, rule.Printable(note))
	}
}

func printChanged(out term.Output, subject, verb string, changes []agents.Change) {
	var lines []string
	for _, change := range changes {
		if line := verb + " " + change.After.Path; !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	printNotes(out, subject, lines)
}

func printDiffs(out term.Output, changes ...agents.Change) {
	for _, change := range changes {
		difference := compare.Difference{Patch: udiff.Unified(change.After.Path, change.After.Path, change.Before.Text, change.After.Text)}
		difference.Print(out)
	}
}
