package main

import (
	"bufio"
	"errors"
	"strings"
	"time"

	"rmguard/cmd/internal/console"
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

func (c allowCommand) Run(con *console.Console) error {
	dir, err := controlDir()
	if err != nil {
		return err
	}
	code := strings.ToLower(strings.TrimSpace(c.Code))
	switch {
	case c.List:
		listLasting(con, dir)
		return nil
	case c.Revoke:
		return revokeLasting(con, dir, code)
	}
	refusal, err := consent.Find(dir, code, time.Now())
	if err != nil {
		return err
	}
	showRefusal(con, refusal)
	if !term.IsTerminal(con.In) {
		return errors.New("there is no terminal to ask at; run `rmguard allow` yourself, in your own terminal")
	}
	return askAndAllow(con, dir, refusal.ForAnySession())
}

func shownFolder(canonical string) string {
	return rule.Printable(host.Machine().OS().Native(canonical))
}

func showRefusal(con *console.Console, r consent.Refusal) {
	con.Out.Printf("In %s, the agent asked to run:\n\n", shownFolder(r.Cwd))
	printRefused(con, r.Command)
	if r.Why == "" { // an older rmguard stored only the command
		con.Out.Printf("\nThe verdict on it now: ")
		printVerdict(con, hook.Check(host.Machine(), hook.Request{Command: r.Command, Dialect: r.Dialect, Cwd: r.Cwd, Workspace: r.Workspace}))
	} else {
		con.Out.Printf("\nIt was refused at %s, because it:\n\n", r.Time.Format(time.DateTime))
		showReasons(con, r.Reasons())
	}
	con.Out.Printf("\n")
}

func printRefused(con *console.Console, command string) {
	for line := range strings.Lines(command) {
		con.Out.Printf("    %s\n", rule.Printable(strings.TrimSuffix(line, "\n")))
	}
}

func showReasons(con *console.Console, whys []string) {
	for _, why := range whys {
		con.Out.Printf("  - %s\n", rule.Printable(why))
	}
}

func askAndAllow(con *console.Console, dir string, r consent.Refusal) error {
	question := "Let it run once? [y/N] "
	if r.MayLast() {
		question = "Let it run? y: once, a: always in this folder, n: no [y/a/N] "
	}
	con.Err.Printf("%s", question)
	answer, _ := bufio.NewReader(con.In).ReadString('\n') // no answer is no
	answer = strings.ToLower(strings.TrimSpace(answer))

	now := time.Now()
	event := journal.Event{Time: now, Kind: journal.Granted, Command: r.Command, Cwd: host.Machine().OS().Native(r.Cwd), Code: r.Code()}
	switch {
	case answer == "y" || answer == "yes":
		if err := consent.Grant(dir, r, now); err != nil {
			return err
		}
		con.Out.Printf("Allowed once, until %s. Tell the agent to try again.\n", now.Add(consent.AllowanceLife).Format(time.TimeOnly))
	case (answer == "a" || answer == "always") && r.MayLast():
		if err := consent.GrantAlways(dir, r, now); err != nil {
			return err
		}
		event.Reason = "always"
		con.Out.Printf("Always allowed in %s. To end that: rmguard allow --revoke %s\n", shownFolder(r.Folder()), r.Code())
	default:
		con.Out.Printf("Nothing was allowed.\n")
		return console.ExitStatus(console.ExitNo)
	}
	journal.Append(dir, event)
	return nil
}

func listLasting(con *console.Console, dir string) {
	granted := consent.Lasting(dir)
	if len(granted) == 0 {
		con.Out.Printf("Nothing is always allowed.\n")
	}
	for i, r := range granted {
		if i > 0 {
			con.Out.Printf("\n")
		}
		con.Out.Printf("%s  in %s, since %s\n", r.Code(), shownFolder(r.Folder()), r.Time.Format(time.DateOnly))
		printRefused(con, r.Command)
		showReasons(con, r.Reasons())
	}
}

func revokeLasting(con *console.Console, dir, code string) error {
	if code == "" {
		return errors.New("--revoke needs a code; `rmguard allow --list` shows them")
	}
	r, err := consent.Revoke(dir, code)
	if err != nil {
		return err
	}
	journal.Append(dir, journal.Event{Kind: journal.Revoked, Command: r.Command, Cwd: host.Machine().OS().Native(r.Cwd), Code: r.Code()})
	con.Out.Printf("No longer allowed in %s:\n", shownFolder(r.Folder()))
	printRefused(con, r.Command)
	return nil
}
