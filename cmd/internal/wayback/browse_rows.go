package wayback

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/browse"
	"rmguard/cmd/internal/term"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/search"
	"rmguard/hook/timeline"
)

// RowsInPage is how many the browser is given at a time.
const RowsInPage = 300

func (p *browsedPast) Rows(request browse.Request) (page browse.Page, err error) {
	printed, err := p.ask(func(ar *archive) (err error) {
		var phrase *search.Phrase
		if request.Phrase != "" {
			if phrase, err = search.NewPhrase(request.Phrase); err != nil {
				return err
			}
		}
		page.Time = request.Until
		if request.Until.IsZero() {
			ar.project()
			page.Time = time.Now()
		}
		view, isWanted := ar.entriesOf(p.isEverywhere)
		if phrase != nil && request.Until.IsZero() {
			page.Rows = ar.rowsOfLost(view, phrase, request)
		}
		isDue := func(e *history.Entry) bool {
			return !request.Listed[cmp.Or(e.Parent, e).ID] && e.Time <= page.Time.UnixNano() && isWanted(e)
		}
		for group := range view.Groups(0, isDue) {
			if page.HasMore = len(page.Rows) >= RowsInPage && !request.WantsAll; page.HasMore {
				break
			}
			page.Rows = append(page.Rows, p.rowsOf(ar, group, phrase)...)
		}
		return nil
	})
	page.Notice, _, _ = strings.Cut(printed, "\n")
	return page, err
}

// rowsOf lists an entry and its calls. With a phrase, those are the calls that have it, unless the prompt has.
func (p *browsedPast) rowsOf(ar *archive, group history.Group, phrase *search.Phrase) []browse.Row {
	if phrase != nil && !phrase.IsIn(group.ID+"\x00"+group.Text) {
		isMiss := func(g history.Group) bool { return !mentions(g.Entry, phrase) }
		if group.Members = slices.DeleteFunc(group.Members, isMiss); len(group.Members) == 0 && isMiss(group) {
			return nil
		}
	}
	first := ar.rowOf(group.Entry)
	first.Time, first.Title = time.Unix(0, group.Time), ar.titleOf(group)
	if p.isEverywhere && group.Workspace != "" {
		first.Title += ar.Out.Paint(term.Dim, "  in "+ar.shownFromHome(group.Workspace))
	}
	rows := []browse.Row{first}
	for _, call := range group.Members {
		row := ar.rowOf(call.Entry)
		row.Title = ar.deedsOf(&call.Summary) + "  " + ar.Out.Paint(term.Dim, ar.commandOf(call.Entry))
		rows = append(rows, row)
	}
	return rows
}

func mentions(e *history.Entry, phrase *search.Phrase) bool {
	isNamed := func(c history.Change) bool { return phrase.IsIn(strings.TrimPrefix(c.Path, c.Line.Root)) }
	return phrase.IsIn(e.ID+"\x00"+e.Text) || slices.ContainsFunc(e.Done(), isNamed)
}

func (ar *archive) titleOf(group history.Group) string {
	kind, text := ar.Out.Paint(term.Bold, kindTitles[group.Kind]), ar.commandOf(group.Entry)
	switch {
	case group.Kind == event.Turn && group.TakenBackBy() != nil:
		return "(taken back) " + text
	case group.Kind == event.Turn && text != "":
		return ar.Out.Paint(term.Bold, text)
	case group.Kind == event.Checkpoint:
		return kind + " " + text
	}
	return kind + " " + ar.deedsOf(&group.Summary) + "  " + ar.Out.Paint(term.Dim, text)
}

func (ar *archive) rowOf(e *history.Entry) browse.Row {
	row := browse.Row{ID: e.ID, Heading: ar.Out.Paint(term.Bold, kindTitles[e.Kind]) + " " + ar.Out.Paint(term.Yellow, e.ID) + "  " + ar.commandOf(e)}
	comparison := ar.comparison("", "")
	comparison.Changes = e.Done()
	for _, change := range comparison.Listed() {
		row.Files = append(row.Files, ar.fileOf(change, e.ID))
	}
	return row
}

func (ar *archive) fileOf(change history.Change, entryID string) *browse.File {
	change.Owner = nil // which would keep the whole view in memory
	file := &browse.File{Change: change, EntryID: entryID, Name: ar.shown(change.Path), Deed: ar.Out.Paint(term.Yellow, "changed")}
	switch {
	case change.Before.Kind == disk.Absent:
		file.Deed, file.Obstacle = ar.Out.Paint(term.Green, "created"), "it was not there before"
	case change.After.IsAbsent():
		file.Deed = ar.Out.Paint(term.Red, "deleted")
	case !change.After.IsKnown():
		file.Deed = ar.Out.Paint(term.Yellow, "saved")
	}
	if change.Before.Kind == disk.File && change.Before.Gap != timeline.Held {
		file.Obstacle = "there is no copy, since " + change.Before.Gap.Why()
	}
	if file.IsFolder() {
		file.Name += string(filepath.Separator)
	}
	return file
}

// rowsOfLost lists the versions with a phrase that is gone from them, and the files that are gone and have it in their name.
func (ar *archive) rowsOfLost(view *history.View, phrase *search.Phrase, request browse.Request) (rows []browse.Row) {
	byText := query{phrase: phrase, cancelled: request.Cancelled}
	byName := query{isNamed: func(file string) bool { return phrase.IsIn(path.Base(file)) }}
	isListed, present := map[string]bool{}, 0
	for _, q := range []query{byText, byName} {
		for hit := range ar.hits(view, q) {
			if !hit.IsLost && q.phrase != nil {
				present++
			}
			if hit.IsLost && !isListed[hit.Path] && hit.Until != nil {
				isListed[hit.Path], rows = true, append(rows, ar.rowOfHit(view, hit))
			}
		}
	}
	if present > 0 {
		ar.Err.Printf("It is still in %s, which `rmguard find` lists.\n", term.Count(present, "file"))
	}
	return rows
}

// rowOfHit compares the version with the disk.
func (ar *archive) rowOfHit(view *history.View, hit search.Hit) browse.Row {
	now := timeline.Unknown(timeline.NotSeen)
	change := history.Change{Change: timeline.Change{Path: hit.Path, Before: hit.Node, After: &now}, Line: view.StateAt(history.Latest, hit.Path).Line}
	file := ar.fileOf(change, hit.Until.ID)
	file.Deed = ar.Out.Paint(term.Red, "gone")
	place := file.Name
	if hit.Line > 0 {
		place += fmt.Sprint(":", hit.Line)
	}
	return browse.Row{
		Time: time.Unix(0, hit.Time), Files: []*browse.File{file}, Title: file.Deed + " " + place + "  " + excerpt(ar.Out, &hit.Match, 40),
		Heading: "Before " + ar.Out.Paint(term.Yellow, hit.Until.ID) + "  " + ar.commandOf(hit.Until),
	}
}
