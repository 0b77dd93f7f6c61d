package main

import (
	"errors"
	"strings"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook"
	"rmguard/hook/journal"
	"rmguard/hook/override"
	"rmguard/hook/rule"
)

type allowCommand struct {
	Code string `arg:"" help:"The code at the end of the refusal, or from 'rmguard log'."`
}

func (allowCommand) Help() string {
	return `Shows the command and what it would remove, and asks you at the terminal. The agent may then run exactly that
command, in that folder, once, within ten minutes. The exit code is 1 if you decline.

Examples:

    rmguard allow 7k2m9x`
}

func (c allowCommand) Run(a *app) error {
	dir, err := controlDir()
	if err != nil {
		return err
	}
	code := strings.ToLower(strings.TrimSpace(c.Code))
	request, err := override.Find(dir, code, time.Now())
	if err != nil {
		return err
	}
	m := host.Machine()
	cwd := m.OS().Native(request.Cwd)
	a.out.Printf("In %s, the agent asked to run:\n\n", rule.Printable(cwd))
	for line := range strings.Lines(request.Command) {
		a.out.Printf("    %s\n", rule.Printable(strings.TrimSuffix(line, "\n")))
	}
	a.out.Printf("\nThe verdict on it now: ")
	printVerdict(a, hook.Check(m, hook.Request{Command: request.Command, Dialect: request.Dialect, Cwd: request.Cwd, Workspace: request.Workspace}))
	if strings.ContainsAny(request.Command, "$%") {
		a.out.Printf("\nVariables were read from this terminal. The agent's may differ: `rmguard log` shows what the hook found.\n")
	}
	a.out.Printf("\n")

	if !term.IsTerminal(a.in) {
		return errors.New("there is no terminal to ask at; run `rmguard allow` yourself, in your own terminal")
	}
	if !a.confirm("Let it run once?") {
		a.out.Printf("Nothing was allowed.\n")
		return exitStatus(exitNo)
	}
	now := time.Now()
	if err := override.Grant(dir, request, now); err != nil {
		return err
	}
	journal.Append(dir, journal.Event{Time: now, Kind: journal.Granted, Command: request.Command, Cwd: cwd, Code: code})
	a.out.Printf("Allowed once, until %s. Tell the agent to run the same command again.\n", now.Add(override.AllowanceLife).Format(time.TimeOnly))
	return nil
}
