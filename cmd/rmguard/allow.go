package main

import (
	"bufio"
	"errors"
	"strings"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook"
	"rmguard/hook/consent"
	"rmguard/hook/journal"
	"rmguard/hook/rule"
)

type allowCommand struct {
	Code   string `arg:"" optional:"" help:"The code at the end of the refusal, or from 'rmguard log'. Without it, the latest refusal."`
	List   bool   `xor:"mode" help:"Show what is always allowed."`
	Revoke bool   `xor:"mode" help:"End the lasting allowance that has CODE."`
}

func (allowCommand) Help() string {
	return `Shows the refused call and what it would do, and asks you at the terminal. The agent may then do just that, in any
spelling: once, within ten minutes, or always in that folder. The exit code is 1 if you decline.
You can also type 'rmguard allow' to the agent, as a prompt of its own.

Examples:

    rmguard allow
    rmguard allow 7k2m9x
    rmguard allow --list
    rmguard allow --revoke 7k2m9x`
}

func (c allowCommand) Run(a *app) error {
	dir, err := controlDir()
	if err != nil {
		return err
	}
	code := strings.ToLower(strings.TrimSpace(c.Code))
	switch {
	case c.List:
		listLasting(a, dir)
		return nil
	case c.Revoke:
		return revokeLasting(a, dir, code)
	}
	refusal, err := consent.Find(dir, code, time.Now())
	if err != nil {
		return err
	}
	showRefusal(a, refusal)
	if !term.IsTerminal(a.in) {
		return errors.New("there is no terminal to ask at; run `rmguard allow` yourself, in your own terminal")
	}
	return askAndAllow(a, dir, refusal.ForAnySession())
}

func shownFolder(canonical string) string {
	return rule.Printable(host.Machine().OS().Native(canonical))
}

func showRefusal(a *app, r consent.Refusal) {
	a.out.Printf("In %s, the agent asked to run:\n\n", shownFolder(r.Cwd))
	printRefused(a, r.Command)
	if r.Why == "" { // an older rmguard stored only the command
		a.out.Printf("\nThe verdict on it now: ")
		printVerdict(a, hook.Check(host.Machine(), hook.Request{Command: r.Command, Dialect: r.Dialect, Cwd: r.Cwd, Workspace: r.Workspace}))
	} else {
		a.out.Printf("\nIt was refused at %s, because it:\n\n", r.Time.Format(time.DateTime))
		showReasons(a, r.Reasons())
	}
	a.out.Printf("\n")
}

func printRefused(a *app, command string) {
	for line := range strings.Lines(command) {
		a.out.Printf("    %s\n", rule.Printable(strings.TrimSuffix(line, "\n")))
	}
}

func showReasons(a *app, whys []string) {
	for _, why := range whys {
		a.out.Printf("  - %s\n", rule.Printable(why))
	}
}

func askAndAllow(a *app, dir string, r consent.Refusal) error {
	question := "Let it run once? [y/N] "
	if r.MayLast() {
		question = "Let it run? y: once, a: always in this folder, n: no [y/a/N] "
	}
	a.err.Printf("%s", question)
	answer, _ := bufio.NewReader(a.in).ReadString('\n') // no answer is no
	answer = strings.ToLower(strings.TrimSpace(answer))

	now := time.Now()
	event := journal.Event{Time: now, Kind: journal.Granted, Command: r.Command, Cwd: host.Machine().OS().Native(r.Cwd), Code: r.Code()}
	switch {
	case answer == "y" || answer == "yes":
		if err := consent.Grant(dir, r, now); err != nil {
			return err
		}
		a.out.Printf("Allowed once, until %s. Tell the agent to try again.\n", now.Add(consent.AllowanceLife).Format(time.TimeOnly))
	case (answer == "a" || answer == "always") && r.MayLast():
		if err := consent.GrantAlways(dir, r, now); err != nil {
			return err
		}
		event.Reason = "always"
		a.out.Printf("Always allowed in %s. To end that: rmguard allow --revoke %s\n", shownFolder(r.Folder()), r.Code())
	default:
		a.out.Printf("Nothing was allowed.\n")
		return exitStatus(exitNo)
	}
	journal.Append(dir, event)
	return nil
}

func listLasting(a *app, dir string) {
	granted := consent.Lasting(dir)
	if len(granted) == 0 {
		a.out.Printf("Nothing is always allowed.\n")
	}
	for i, r := range granted {
		if i > 0 {
			a.out.Printf("\n")
		}
		a.out.Printf("%s  in %s, since %s\n", r.Code(), shownFolder(r.Folder()), r.Time.Format(time.DateOnly))
		printRefused(a, r.Command)
		showReasons(a, r.Reasons())
	}
}

func revokeLasting(a *app, dir, code string) error {
	if code == "" {
		return errors.New("--revoke needs a code; `rmguard allow --list` shows them")
	}
	r, err := consent.Revoke(dir, code)
	if err != nil {
		return err
	}
	journal.Append(dir, journal.Event{Kind: journal.Revoked, Command: r.Command, Cwd: host.Machine().OS().Native(r.Cwd), Code: r.Code()})
	a.out.Printf("No longer allowed in %s:\n", shownFolder(r.Folder()))
	printRefused(a, r.Command)
	return nil
}
