package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rmguard/cmd/internal/term"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/secrets"
	"rmguard/hook/timeline"
)

type showCommand struct {
	ID   string `arg:"" optional:"" complete:"id" help:"An id from history. With a path, also a checkpoint or a time. The default is the last turn."`
	Path string `arg:"" optional:"" complete:"path" help:"Print this file as it was before that entry, or at that time."`
	Stat bool   `help:"Print one line for each file that the entry changed."`
}

func (showCommand) Help() string {
	return `Prints a turn or a call with the diff of what it did, or one version of a file.

Examples:

    rmguard show 3fa9c210
    rmguard show yesterday notes.txt`
}

func (c showCommand) Run(a *app) error {
	return a.paging(func(ar *archive) error {
		if c.Path != "" {
			return ar.no(c.showVersion(ar))
		}
		if c.ID != "" && !event.IsID(c.ID) {
			return fmt.Errorf("%q is not an id from `rmguard history`; to see a file, name a point and then the file", c.ID)
		}
		e, err := ar.entryOf(c.ID)
		if err != nil {
			return ar.no(err)
		}
		return c.showEntry(ar, e)
	})
}

func (c showCommand) showEntry(ar *archive, e *history.Entry) error {
	ar.printGroup(e.WithCalls(), false)
	if text := strings.TrimSpace(e.Text); ar.commandOf(e) != text && e.Kind == event.Call && strings.Contains(text, "\n") {
		for line := range strings.Lines(text) {
			ar.out.Printf("    %s\n", term.Harmless(line))
		}
	}
	ar.out.Printf("\n")
	comparison := ar.comparison("before", "after")
	comparison.Changes = e.Done()
	if slices.ContainsFunc(comparison.Changes, func(c history.Change) bool { return !c.After.IsKnown() }) {
		comparison.Labels[1] = "now"
		comparison.WithDisk(e.Projects())
	}
	return ar.printComparison(comparison, c.Stat)
}

func (c showCommand) showVersion(ar *archive) error {
	view := ar.viewOf(c.Path)
	moment, err := view.Moment(atOf(c.ID))
	if err != nil {
		return err
	}
	state := view.StateAt(moment, view.Path)
	node, native := &state.Node, ar.Machine.OS().Native(view.Path)
	if node.Kind != disk.File && moment.Entry != nil {
		if done := moment.Entry.Done(); len(done) == 1 && done[0].Path == view.Path && done[0].After.IsHeldFile() {
			ar.err.Printf("It was not there before %s, so this is what that made.\n", moment.Entry.ID)
			node = done[0].After
		} else if len(done) > 0 && node.IsKnown() {
			return c.showEntry(ar, moment.Entry)
		}
	}
	switch {
	case node.IsAbsent():
		err = ar.no(fmt.Errorf("%s %w", native, rewind.ErrDidNotExist))
		ar.suggest(view)
		return err
	case node.Gap != timeline.Held || state.IsLater:
		return fmt.Errorf("%w %s from then: %s", rewind.ErrNothingSaved, native, max(node.Gap, timeline.NotSeen).Why())
	case node.Kind.IsLink():
		ar.out.Printf("a link to %s\n", rule.Printable(node.Target))
		return nil
	case node.Kind != disk.File:
		return fmt.Errorf("%s was not a file; `rmguard diff --stat` shows what has changed in a folder", native)
	}
	return ar.printContent(view.Path, node)
}

// largestShown bounds what is put on a terminal, and what is looked through for secrets.
const largestShown = 32 << 20

// printContent gives a program the very bytes, unless they are secret.
func (ar *archive) printContent(file string, node *timeline.Node) error {
	content, err := ar.Store.Read(node.Content)
	if err != nil {
		return err
	}
	defer content.Close()
	start, err := io.ReadAll(io.LimitReader(content, largestShown))
	if err != nil {
		return err
	}
	text, level := string(start), secrets.Open
	if !ar.asker.IsPerson {
		level = secrets.Of(ar.Home(), file, text)
	}
	isWholeText := node.Size <= largestShown && history.IsText(text)
	if level == secrets.Withheld || level == secrets.Masked && !isWholeText {
		ar.err.Printf("rmguard: %s is not shown: %s.\n", ar.shown(file), secrets.OnlyAtTerminal)
		return exitStatus(exitNo)
	}
	if level == secrets.Masked {
		text = secrets.Mask(file, text)
	}
	switch {
	case !ar.out.Terminal:
		_, err = io.Copy(ar.out, io.MultiReader(strings.NewReader(text), content))
	case !isWholeText:
		err = errors.New("it is no text, or too long for a terminal; send it to a file with >, or use `rmguard restore --to`")
	default:
		for line := range strings.Lines(text) {
			ar.out.Printf("%s\n", term.Harmless(line))
		}
	}
	if err == nil && text != string(start) {
		ar.err.Printf("rmguard: values that may be secret are shown only to a person at a terminal.\n")
		return exitStatus(exitNo)
	}
	return err
}
