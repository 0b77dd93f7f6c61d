package wayback

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rmguard/cmd/internal/compare"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/search"
	"rmguard/hook/secrets"
	"rmguard/hook/timeline"
)

type showCommand struct {
	ID   string `arg:"" optional:"" complete:"path,id" help:"An id from history. With a path, also a checkpoint or a time. The default is the last turn. A file alone is printed as restore would give it."`
	Path string `arg:"" optional:"" complete:"path" help:"Print this file as it was before that entry, or at that time."`
	Stat bool   `help:"Print one line for each file that the entry changed."`
}

func (showCommand) Help() string {
	return `Prints a turn or a call with the diff of what it did, or one version of a file.

Examples:

    rmguard show 3fa9c210
    rmguard show notes.txt
    rmguard show yesterday notes.txt`
}

func (c showCommand) Run(con *console.Console) error {
	return streaming(con, func(ar *archive) error {
		switch {
		case c.Path != "":
			return ar.no(c.showVersion(ar))
		case c.ID == "" || event.IsID(c.ID):
		case ar.isPoint(c.ID):
			point := term.Word(ar.Shell(), c.ID)
			return fmt.Errorf("for a file as it was then, run `rmguard show %s PATH`, and for what has changed since, `rmguard diff %s`", point, point)
		default:
			return ar.showEarlier(ar.viewOf(c.ID))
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
	text := strings.TrimSpace(e.Text)
	isCut := ar.Out.Width > 0 && ansi.StringWidth(ar.headingOf(e)) > ar.Out.Width || strings.HasSuffix(ar.commandOf(e), "...")
	if isCut || strings.Contains(text, "\n") {
		for line := range strings.Lines(text) {
			ar.Out.Printf("    %s\n", term.Harmless(line))
		}
	}
	ar.Out.Printf("\n")
	return ar.printComparison(ar.comparisonOf(e.Done(), e.Projects()), c.Stat)
}

// comparisonOf compares with the disk where no point has seen what became of a file.
func (ar *archive) comparisonOf(changes []history.Change, lines []*timeline.Timeline) *compare.Comparison {
	comparison := ar.comparison("before", "after")
	comparison.Changes = changes
	if slices.ContainsFunc(changes, func(c history.Change) bool { return !c.After.IsKnown() }) {
		comparison.Labels[1] = "now"
		comparison.WithDisk(lines)
	}
	return comparison
}

func (c showCommand) showVersion(ar *archive) error {
	view := ar.viewOf(c.Path)
	moment, err := view.Moment(atOf(c.ID))
	if err != nil {
		return err
	}
	state := view.StateAt(moment, view.Path)
	node := &state.Node
	if node.Kind != disk.File && moment.Entry != nil {
		if done := moment.Entry.Done(); len(done) == 1 && done[0].Path == view.Path && done[0].After.IsHeldFile() {
			ar.Err.Printf("It was not there before %s, so this is what that made.\n", moment.Entry.ID)
			node = done[0].After
		} else if len(done) > 0 && node.IsKnown() {
			return c.showEntry(ar, moment.Entry)
		}
	}
	if state.IsLater {
		node.Gap = timeline.NotSeen
	}
	return ar.showNode(view, node)
}

func (ar *archive) showEarlier(view *history.View) error {
	for _, c := range view.Earlier() {
		if c.Path == view.Path {
			return ar.no(ar.showNode(view, c.Before))
		}
	}
	last := view.StateAt(history.Latest, view.Path)
	if last.Node.Kind == disk.Absent {
		return ar.nothingSavedOf(view)
	}
	return ar.no(ar.showNode(view, &last.Node))
}

func (ar *archive) showNode(view *history.View, node *timeline.Node) error {
	name := ar.typeable(view.Path)
	switch {
	case node.Kind == disk.Absent && !ar.isKnown(view):
		return ar.nothingSavedOf(view)
	case node.IsAbsent():
		return fmt.Errorf("%s %w", name, rewind.ErrDidNotExist)
	case node.Gap != timeline.Held:
		return fmt.Errorf("%w %s from then: %s", rewind.ErrNothingSaved, name, node.Gap.Why())
	case node.Kind.IsLink():
		ar.Out.Printf("a link to %s\n", rule.Printable(node.Target))
		return nil
	case node.Kind != disk.File:
		return fmt.Errorf("%s was not a file; `rmguard diff --stat` shows what has changed in a folder", name)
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
	text, level := string(search.AsUTF8(start)), secrets.Open
	if !ar.asker.IsPerson {
		level = secrets.Of(ar.Home(), file, text)
	}
	isWholeText := node.Size <= largestShown && history.IsText(text)
	if level == secrets.Withheld || level == secrets.Masked && !isWholeText {
		ar.Err.Printf("rmguard: %s is not shown: %s.\n", ar.shown(file), secrets.OnlyAtTerminal)
		return console.ExitStatus(console.ExitNo)
	}
	shown := text
	if level == secrets.Masked {
		shown = secrets.Mask(file, text)
	}
	switch {
	case !ar.Out.Terminal && shown == text:
		_, err = io.Copy(ar.Out, io.MultiReader(bytes.NewReader(start), content))
	case !ar.Out.Terminal:
		ar.Out.Printf("%s", shown)
	case !isWholeText:
		err = errors.New("it is no text, or too long for a terminal; send it to a file with >, or use `rmguard restore --to`")
	default:
		for line := range strings.Lines(shown) {
			ar.Out.Printf("%s\n", term.Harmless(line))
		}
	}
	if shown != text {
		ar.Err.Printf("rmguard: values that may be secret are shown only to a person at a terminal.\n")
		return console.ExitStatus(console.ExitNo)
	}
	return err
}
