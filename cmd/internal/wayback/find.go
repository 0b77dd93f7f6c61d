package wayback

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/when"
	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/rule"
	"rmguard/hook/search"
	"rmguard/hook/timeline"
)

type findCommand struct {
	Phrase []string `arg:"" optional:"" sep:"none" help:"Words that the file held. Case and line breaks do not matter."`
	Name   string   `placeholder:"GLOB" help:"A file's or a lost folder's name, a part of it, or a quoted wildcard."`
	Since  string   `placeholder:"WHEN" help:"Only versions that were made or lost since then: 2h, 08:55, yesterday, 2026-01-31."`
	All    bool     `help:"Search every project, and what is kept outside them."`
	JSON   bool     `help:"Print JSON."`
}

func (findCommand) Help() string {
	return `Searches the saved versions, and gives each file's newest that matches. What is no longer on the disk comes first.
If this project has nothing, it searches everywhere. The exit code is 1 when nothing is found.

Examples:

    rmguard find "ship on friday"
    rmguard find --name 'budget*' --since yesterday`
}

// found is a hit as --json prints it.
type found struct {
	Path    string    `json:"path"`
	Time    time.Time `json:"time"`
	Line    int       `json:"line"`
	Text    string    `json:"text"`
	Lost    bool      `json:"lost"`
	At      string    `json:"at"`
	Command string    `json:"command"`

	hit search.Hit
}

func (c findCommand) Run(con *console.Console) error {
	query, err := c.query()
	if err != nil {
		return err
	}
	if c.JSON {
		return withArchive(con, func(ar *archive) error {
			all := slices.AppendSeq([]found{}, ar.find(query, c.All))
			if err := term.WriteJSON(ar.Out, all); err != nil || len(all) > 0 {
				return err
			}
			return ar.foundNothing()
		})
	}
	return streaming(con, func(ar *archive) error {
		hits := ar.find(query, c.All)
		stop := sync.OnceFunc(sayIfSlow(ar.Console, "Searching"))
		hasHits := false
		for hit := range hits {
			stop()
			ar.printHit(&hit)
			hasHits = true
		}
		stop()
		if !hasHits {
			return ar.foundNothing()
		}
		return nil
	})
}

func (ar *archive) foundNothing() error {
	ar.Err.Printf("No saved version matches.\n")
	if !ar.asker.IsPerson {
		ar.Err.Printf("Credentials and secret values are searched only for a person at a terminal.\n")
	}
	return console.ExitStatus(console.ExitNo)
}

// find searches this project, and all the rest if that has nothing.
func (ar *archive) find(q query, isEverywhere bool) iter.Seq[found] {
	ar.project()
	lines, rest := history.ProjectHere(ar.Recorder).Lines(), ar.All()
	scopes := [][]*timeline.Timeline{rest}
	if !isEverywhere {
		scopes = [][]*timeline.Timeline{lines, slices.DeleteFunc(rest, func(line *timeline.Timeline) bool {
			return slices.ContainsFunc(lines, func(searched *timeline.Timeline) bool { return searched.ID == line.ID })
		})}
	}
	return func(yield func(found) bool) {
		for _, scope := range scopes {
			view, hasHits := history.Load(ar.Recorder, scope, "", 0), false
			for hit := range ar.hits(view, q) {
				hasHits = true
				if !yield(ar.describeHit(view, hit)) {
					return
				}
			}
			if hasHits {
				return
			}
		}
	}
}

type query struct {
	phrase  *search.Phrase
	isNamed func(file string) bool
	since   int64
	// cancelled may be closed to end the search.
	cancelled <-chan struct{}
}

func (c findCommand) query() (q query, err error) {
	since, err := when.Since(c.Since, time.Now())
	q.since = startOf(since)
	if err == nil && len(c.Phrase) == 0 && c.Name == "" {
		err = errors.New("find needs a phrase, or --name")
	}
	if err == nil && len(c.Phrase) > 0 {
		q.phrase, err = search.NewPhrase(strings.Join(c.Phrase, " "))
	}
	if err == nil && c.Name != "" {
		q.isNamed, err = search.ByName(c.Name)
	}
	return q, err
}

func (ar *archive) hits(view *history.View, q query) iter.Seq[search.Hit] {
	files := search.Files(view, q.since, func(file string) bool { return q.isNamed == nil || q.isNamed(file) })
	if q.phrase == nil {
		return slices.Values(search.Named(files))
	}
	return func(yield func(search.Hit) bool) {
		s := &search.Search{Recorder: ar.Recorder, Phrase: q.phrase, Reveals: ar.asker.IsPerson, Cancelled: q.cancelled}
		s.In(files)(yield)
		if count := s.Unreadable.Load(); count > 0 {
			ar.Err.Printf("rmguard: %s could not be read.\n", term.Count(int(count), "saved version"))
		}
	}
}

func (ar *archive) describeHit(view *history.View, hit search.Hit) found {
	at := hit.At(view)
	return found{
		Path: ar.Machine.OS().Native(hit.Path), Time: time.Unix(0, hit.Time), Line: hit.Line, Text: hit.Text(), Lost: hit.IsLost, At: at,
		Command: "rmguard restore " + term.Word(ar.Shell(), ar.typeable(hit.Path)) + " --at " + ar.Shell().Word(at), hit: hit,
	}
}

// printHit never cuts the command, which is there to be copied.
func (ar *archive) printHit(f *found) {
	ar.Out.Printf("%s\n", ar.headingOfHit(f))
	if f.Line > 0 {
		ar.Out.Line("    " + excerpt(ar.Out, &f.hit.Match, ar.Out.Width-4))
	}
	ar.Out.Printf("    %s\n", ar.Out.Paint(term.Dim, f.Command))
}

func (ar *archive) headingOfHit(f *found) string {
	out, place, state := ar.Out, ar.shown(f.Path), "still there"
	if f.Line > 0 {
		place += fmt.Sprint(":", f.Line)
	} else if f.hit.Node.Kind == disk.Folder {
		place += string(filepath.Separator)
	}
	if f.Lost {
		state = out.Paint(term.Red, "gone")
	}
	rest := "  " + out.Paint(term.Cyan, timeOf(out, f.hit.Time)) + "  " + state
	if out.Width > 0 {
		place = term.CutStart(place, out.Width-ansi.StringWidth(rest))
	}
	return out.Paint(term.Bold, place) + rest
}

// excerpt drops as much of a line's start as keeps the phrase within some columns.
func excerpt(out term.Output, match *search.Match, columns int) string {
	printable := func(text string) string { return rule.Printable(strings.ReplaceAll(text, "\t", " ")) }
	before, words, after := printable(match.Before), printable(match.Words), printable(match.After)
	if columns > 0 {
		room := columns - ansi.StringWidth(words) - min(ansi.StringWidth(after), columns/4)
		before = term.CutStart(before, max(room, 1))
	}
	return before + out.Paint(term.Yellow, words) + after
}
