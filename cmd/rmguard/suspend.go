package main

import (
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/consent"
	"rmguard/hook/journal"
)

type suspendCommand struct {
	For time.Duration `default:"15m" help:"How long, up to 24h."`
}

func (suspendCommand) Help() string {
	return `Running agents see it at once, and their settings are not touched. The guard comes back by itself.
Self-protection stays on, and whatever is deleted, overwritten or discarded is still saved.
To let one refused command through, 'rmguard allow' is safer.

Examples:

    rmguard suspend
    rmguard suspend --for 1h30m`
}

func (c suspendCommand) Run(con *console.Console) error {
	dir, err := controlDir()
	if err != nil {
		return err
	}
	now := time.Now()
	if err := consent.Suspend(dir, c.For, now); err != nil {
		return err
	}
	journal.Append(dir, journal.Event{Time: now, Kind: journal.Suspended, Reason: "for " + c.For.String()})
	con.Out.Printf("rmguard is %s until %s. `rmguard resume` ends that sooner.\n",
		con.Out.Paint(term.Yellow, "suspended"), now.Add(c.For).Format(time.DateTime))
	return nil
}

type resumeCommand struct{}

func (resumeCommand) Help() string {
	return `Examples:

    rmguard resume`
}

func (resumeCommand) Run(con *console.Console) error {
	dir, err := controlDir()
	if err != nil {
		return err
	}
	_, suspended := consent.SuspendedUntil(dir, time.Now())
	if err := consent.Resume(dir); err != nil {
		return err
	}
	if !suspended {
		con.Out.Printf("rmguard was not suspended.\n")
		return nil
	}
	journal.Append(dir, journal.Event{Kind: journal.Resumed})
	con.Out.Printf("The suspension has ended.\n")
	return nil
}
