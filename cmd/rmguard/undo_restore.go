package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
	"rmguard/hook/undo"
)

func (c undoCommand) restore(a *app, store undo.Store) error {
	entry, err := c.choose(store)
	if errors.Is(err, undo.ErrNothingToUndo) {
		a.err.Printf("Nothing to undo: no saved delete has files missing. `rmguard undo --list` shows what is saved.\n")
		return exitStatus(exitNo)
	}
	if err != nil {
		return err
	}
	to := ""
	if c.To != nil {
		to = kong.ExpandPath(*c.To)
	}
	a.out.Printf("Undoing %s from %s: %s\n", entry.ID, entry.Time.Format(time.DateTime), savedCommand(entry))
	meter := restoreMeter{out: a.err, entry: entry, last: time.Now()}
	report, err := entry.Restore(to, meter.update)
	meter.clear()
	if err != nil {
		return err
	}

	restored := fmt.Sprintf("Restored %s and %s", numberOf(report.Files, "file"), numberOf(report.Folders, "folder"))
	switch {
	case report.Files+report.Folders == 0 && len(report.Kept)+len(report.Failed) == 0:
		a.out.Printf("Nothing is missing.\n")
	case report.Files+report.Folders == 0:
		a.out.Printf("Nothing was restored.\n")
	case to != "":
		a.out.Printf("%s in %s\n", restored, rule.Printable(to))
	default:
		printSome(a.out, restored+" of:", entry.Paths)
	}
	printSome(a.err, "These could not be saved in full when the command ran:", entry.Unsaved)
	printSome(a.err, "These were written to after they were saved, and hold what was written:", report.Changed)
	printSome(a.err, "These exist now, and were left as they are:", report.Kept)
	if len(report.Kept) > 0 {
		a.err.Printf("For the saved versions, run: rmguard undo %s --to NEW-FOLDER\n", entry.ID)
		if c.ID == "" && to == "" {
			a.err.Printf("For the delete before this one, run `rmguard undo` again.\n")
		}
	}
	var failures []string
	for _, failure := range report.Failed {
		failures = append(failures, failure.Error())
	}
	printSome(a.err, "These could not be restored:", failures)
	switch {
	case len(failures) > 0:
		return fmt.Errorf("the restore is not complete; `rmguard undo %s` tries the rest again", entry.ID)
	case len(report.Kept) > 0:
		return exitStatus(exitNo)
	}
	return nil
}

func (c undoCommand) choose(store undo.Store) (undo.Entry, error) {
	if c.ID != "" {
		return store.Find(c.ID)
	}
	return store.Latest(c.To == nil)
}

func printSome(out term.Output, heading string, lines []string) {
	const most = 20
	if len(lines) > 0 {
		out.Printf("%s\n", heading)
	}
	for _, line := range lines[:min(len(lines), most)] {
		out.Printf("  %s\n", rule.Printable(line))
	}
	if len(lines) > most {
		out.Printf("  and %d more\n", len(lines)-most)
	}
}

// restoreMeter shows how far a long restore has come: on one line at a terminal, and now and then in a log.
type restoreMeter struct {
	out   term.Output
	entry undo.Entry
	last  time.Time
	width int
}

func (m *restoreMeter) update(done undo.Progress) {
	interval := time.Second
	if m.out.Terminal {
		interval /= 5
	}
	if time.Since(m.last) < interval {
		return
	}
	m.last = time.Now()
	line := fmt.Sprintf("%d of %d files, %s of %s", done.Files, m.entry.Files, savedSize(done.Bytes), savedSize(m.entry.Bytes))
	if !m.out.Terminal {
		m.out.Printf("%s\n", line)
		return
	}
	m.width = max(m.width, len(line))
	m.out.Printf("\r%-*s", m.width, line)
}

func (m *restoreMeter) clear() {
	if m.width > 0 {
		m.out.Printf("\r%s\r", strings.Repeat(" ", m.width))
	}
}
