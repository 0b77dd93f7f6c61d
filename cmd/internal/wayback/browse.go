package wayback

import (
	"errors"
	"os"
	"strings"

	"rmguard/cmd/internal/browse"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/history"
	"rmguard/hook/timeline"
)

type browseCommand struct {
	All bool `help:"Browse the entries of every project."`
}

func (browseCommand) Help() string {
	return `Lists turns and calls, with their files and diffs. It needs a person at a terminal.

    up, down, PgUp, PgDn, Home, End   move; also j, k, g and G
    left, right, Tab                  go between the entries, the files and the diff
    /                                 search the entries, and the names and texts that are gone; Esc lists all again
    Space                             mark a file, or all of an entry's; u takes every mark off
    r                                 restore what is marked, or else selected, as it was before its entry; it asks first
    Ctrl-R                            load what has happened since
    q                                 quit

Example:

    rmguard browse`
}

func (c browseCommand) Run(con *console.Console) error {
	const instead = "`rmguard history`, `show`, `find` and `restore` do the same"
	switch {
	case !con.Out.Terminal || !term.IsTerminal(con.In) || os.Getenv("TERM") == "dumb":
		return errors.New("browse needs a terminal; without one, " + instead)
	case !askerOf(con, Here()).IsPerson:
		return errors.New("browse is for a person; for an agent, " + instead)
	}
	past, title := &browsedPast{console: con}, "every project"
	err := withArchive(con, func(ar *archive) error {
		if past.isEverywhere = c.All || ar.isInNoProject(); !past.isEverywhere {
			title = ar.shownFromHome(history.ProjectHere(ar.Recorder).Top)
		}
		return nil
	})
	if err != nil {
		return err
	}
	outcomes, err := browse.Run(past, title, con.In, con.Out)
	con.Out.Printf("%s", outcomes)
	return err
}

// browsedPast opens the store for each question, so that an idle browser keeps nothing from being collected or erased.
type browsedPast struct {
	console      *console.Console
	isEverywhere bool
}

// ask returns all that was printed, which must not reach the screen by itself.
func (p *browsedPast) ask(use func(*archive) error) (printed string, err error) {
	var text strings.Builder
	quiet := *p.console
	quiet.Out, quiet.Err = p.console.Out.Into(&text), term.Output{Writer: &text}
	quiet.Out.Width = 0
	err = withArchive(&quiet, use)
	return text.String(), err
}

// mostDiffLines keeps a huge diff from holding up the keys.
const mostDiffLines = 20_000

func (p *browsedPast) Diff(file *browse.File) (string, error) {
	printed, err := p.ask(func(ar *archive) error {
		comparison := ar.comparisonOf([]history.Change{file.Change}, []*timeline.Timeline{ar.Of(file.Line.Project)})
		if len(comparison.Changes) == 0 {
			ar.Out.Printf("It is the same now.\n")
		}
		for difference := range comparison.All {
			difference.PrintHunks(ar.Out)
			return difference.Err
		}
		return nil
	})
	lines := strings.SplitAfterN(printed, "\n", mostDiffLines+1)
	if len(lines) > mostDiffLines {
		lines[mostDiffLines] = "For the rest, run: rmguard diff " + file.EntryID
	}
	return strings.Join(lines, ""), err
}
