package main

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/when"
	"rmguard/hook/history"
	"rmguard/hook/rule"
	"rmguard/hook/search"
	"rmguard/hook/timeline"
)

type findCommand struct {
	Phrase []string `arg:"" optional:"" sep:"none" help:"Words that the file held. Case and line breaks do not matter."`
	Name   string   `placeholder:"GLOB" help:"A file's name, a part of it, or a quoted wildcard."`
	Since  string   `placeholder:"WHEN" help:"Only versions that were still there then: 2h, 08:55, yesterday, 2026-01-31."`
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
}

func (c findCommand) Run(a *app) error {
	query, err := c.query()
	if err != nil {
		return err
	}
	return a.withArchive(func(ar *archive) error {
		all := []found{}
		emit := func(view *history.View) {
			for hit := range ar.hits(view, query) {
				if all = append(all, ar.describeHit(view, hit)); !c.JSON {
					ar.printHit(all[len(all)-1], query.phrase != nil)
				}
			}
		}
		lines, rest := ar.project().Lines(), ar.All()
		if !c.All {
			emit(history.Load(ar.Recorder, lines, "", query.since))
			rest = slices.DeleteFunc(rest, func(line *timeline.Timeline) bool {
				return slices.ContainsFunc(lines, func(searched *timeline.Timeline) bool { return searched.ID == line.ID })
			})
		}
		if len(all) == 0 {
			emit(history.Load(ar.Recorder, rest, "", query.since))
		}
		if c.JSON {
			err = term.WriteJSON(ar.out, all)
		}
		if err == nil && len(all) == 0 {
			ar.err.Printf("No saved version matches.\n")
			return exitStatus(exitNo)
		}
		return err
	})
}

type query struct {
	phrase  *search.Phrase
	isNamed func(file string) bool
	since   int64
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
	return func(yield func(search.Hit) bool) {
		if q.phrase == nil {
			for _, file := range files {
				if !yield(search.Hit{Version: file.Versions[0], IsLost: file.IsGone}) {
					return
				}
			}
			return
		}
		s := &search.Search{Recorder: ar.Recorder, Phrase: q.phrase, Reveals: ar.asker.IsPerson}
		s.In(files)(yield)
		if count := s.Unreadable.Load(); count > 0 {
			ar.err.Printf("rmguard: %s could not be read.\n", term.Count(int(count), "saved version"))
		}
	}
}

func (ar *archive) describeHit(view *history.View, hit search.Hit) found {
	at, word := hit.At(view), ar.Shell().Word
	return found{
		Path: ar.Machine.OS().Native(hit.Path), Time: time.Unix(0, hit.Time), Line: hit.Line, Text: hit.Text, Lost: hit.IsLost, At: at,
		Command: "rmguard restore " + word(ar.typeable(hit.Path)) + " --at " + word(at),
	}
}

func (ar *archive) printHit(hit found, hasLine bool) {
	out, place, state := ar.out, ar.shown(hit.Path), "still there"
	if hasLine {
		place += fmt.Sprint(":", hit.Line)
	}
	if hit.Lost {
		state = out.Paint(term.Red, "gone")
	}
	out.Printf("%s  %s  %s\n", out.Paint(term.Bold, place), out.Paint(term.Cyan, timeOf(out, hit.Time.UnixNano())), state)
	if hasLine {
		out.Line("    " + rule.Printable(strings.ReplaceAll(hit.Text, "\t", " ")))
	}
	out.Printf("    %s\n", out.Paint(term.Dim, rule.Printable(hit.Command)))
}
