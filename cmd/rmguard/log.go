package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/when"
	"rmguard/hook/journal"
	"rmguard/hook/rule"
)

type logCommand struct {
	Since string `placeholder:"WHEN" help:"Only events since then: 2h, 08:55, yesterday, 2026-01-31."`
	JSON  bool   `help:"Print JSON Lines."`
}

func (logCommand) Help() string {
	return `Events are listed oldest first. Secrets in commands were masked before they were logged.

Examples:

    rmguard log --since 2h
    rmguard log --json | jq -r .rule`
}

func (c logCommand) Run(con *console.Console) error {
	since, err := when.Since(c.Since, time.Now())
	if err != nil {
		return err
	}
	since = since.Truncate(time.Second) // as the log's own times are
	dir, err := controlDir()
	if err != nil {
		return err
	}
	shown := 0
	for _, file := range journal.Files(dir) {
		entries, err := readLog(con, file)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.Time.Before(since) {
				continue
			}
			if shown++; c.JSON {
				con.Out.Printf("%s\n", entry.line)
			} else {
				printEvent(con.Out, entry.Event)
			}
		}
	}
	if shown == 0 && !c.JSON {
		con.Out.Printf("No events.\n")
	}
	return nil
}

type logEntry struct {
	journal.Event
	line string
}

// readLog returns the whole lines of one file, and warns of the others.
func readLog(con *console.Console, file string) ([]logEntry, error) {
	if info, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var entries []logEntry
	damaged, newer := 0, 0
	for line := range strings.Lines(string(data)) {
		// A write that a full disk cut short leaves its start in front of the next line.
		entry := logEntry{line: strings.TrimSpace(line[max(0, strings.LastIndex(line, journal.LineStart)):])}
		var header struct{ Version int }
		switch {
		case entry.line == "":
		case json.Unmarshal([]byte(entry.line), &header) == nil && header.Version > journal.Version:
			newer++
		case json.Unmarshal([]byte(entry.line), &entry.Event) != nil || header.Version != journal.Version || rule.Printable(entry.line) != entry.line:
			damaged++
		default:
			entries = append(entries, entry)
		}
	}
	if damaged > 0 {
		con.Err.Printf("rmguard: %s: damaged lines left out: %d\n", rule.Printable(file), damaged)
	}
	if newer > 0 {
		con.Err.Printf("rmguard: %s: lines from a newer rmguard left out: %d; run `rmguard update`\n", rule.Printable(file), newer)
	}
	return entries, nil
}

func printEvent(out term.Output, e journal.Event) {
	colour := term.Yellow
	switch e.Kind {
	case journal.Refused:
		colour = term.Red
	case journal.Resumed:
		colour = term.Green
	}
	out.Printf("%s  %s", out.Paint(term.Dim, e.Time.Local().Format(time.DateTime)), out.Paint(colour, rule.Printable(string(e.Kind))))
	if e.Rule != "" {
		out.Printf("  [%s]", rule.Printable(string(e.Rule)))
	}
	if e.Agent != "" {
		out.Printf("  %s", rule.Printable(e.Agent))
	}
	out.Printf("\n")
	for _, field := range [][2]string{{"command", e.Command}, {"in", e.Cwd}, {"path", e.Path}, {"reason", e.Reason}, {"code", e.Code}} {
		if field[1] != "" {
			out.Printf("    %-8s %s\n", field[0], rule.Printable(field[1]))
		}
	}
}
