package wayback

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/when"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/rule"
	"rmguard/hook/timeline"
)

type historyCommand struct {
	Path   string `arg:"" optional:"" complete:"path" help:"Only what happened to this file or folder, which need not exist now."`
	Number int    `short:"n" placeholder:"N" help:"Only the newest N. A turn with its calls counts as one."`
	Since  string `placeholder:"WHEN" help:"Only entries since then: 2h, 08:55, yesterday, 2026-01-31."`
	All    bool   `help:"List the entries of every project."`
	JSON   bool   `help:"Print JSON."`
}

func (historyCommand) Help() string {
	return `Lists turns with their calls, checkpoints, restores and your own changes, newest first. Given to --at, an entry's id
stands for the moment before it.

Examples:

    rmguard history -n 5
    rmguard history src/main.c --since yesterday`
}

func (c historyCommand) Run(con *console.Console) error {
	since, err := when.Since(c.Since, time.Now())
	if err != nil {
		return err
	}
	if c.Number < 0 {
		return errors.New("-n needs a number from 1 up")
	}
	if c.JSON {
		return withArchive(con, func(ar *archive) error { return term.WriteJSON(ar.Out, summaries(c.list(ar, since))) })
	}
	return streaming(con, func(ar *archive) error {
		hasPrinted := c.print(ar, since, "")
		if !hasPrinted && c.Path == "" && !c.All && ar.isInNoProject() {
			c.All = true
			hasPrinted = c.print(ar, since, "This folder is in no project, so these are the entries of all.\n\n")
		}
		if !hasPrinted {
			c.sayNothing(ar)
		}
		return nil
	})
}

// print reports whether there was anything, which the notice then comes before.
func (c historyCommand) print(ar *archive, since time.Time, notice string) (hasPrinted bool) {
	hadMembers := false
	for group := range c.list(ar, since) {
		hasMembers := len(group.Members) > 0
		if !hasPrinted {
			ar.Out.Printf("%s", notice)
		} else if hadMembers || hasMembers {
			ar.Out.Printf("\n")
		}
		ar.printGroup(group, c.All)
		hasPrinted, hadMembers = true, hasMembers
	}
	return hasPrinted
}

func (ar *archive) isInNoProject() bool {
	project := history.ProjectHere(ar.Recorder)
	return project.Own == nil && disk.KindAt(project.Top+"/.git") == disk.Absent
}

func (c historyCommand) sayNothing(ar *archive) {
	switch {
	case c.Path != "":
		c.sayNothingOf(ar, ar.viewOf(c.Path))
	case c.Since != "":
		ar.Out.Printf("Nothing has changed since then.\n")
	case c.All:
		ar.Out.Printf("Nothing is saved.\n")
	default:
		ar.Out.Printf("Nothing is saved of this project. `rmguard history --all` shows every project.\n")
	}
}

func (c historyCommand) sayNothingOf(ar *archive, view *history.View) {
	switch node := view.StateAt(history.Latest, view.Path).Node; {
	case node.Gap != timeline.Held && node.Kind != disk.Absent:
		ar.Out.Printf("Nothing is saved of %s: %s.\n", ar.shown(view.Path), node.Gap.Why())
	case !ar.isKnown(view):
		ar.Out.Printf("Nothing is saved of %s. `rmguard history --all` shows every project.\n", ar.shown(view.Path))
		ar.Out.PrintSome("Did you mean:", ar.nearest(view))
	default:
		ar.Out.Printf("%s has not changed since %s.\n", ar.shown(view.Path), rule.Printable(cmp.Or(c.Since, "it was first saved")))
	}
}

func (c historyCommand) list(ar *archive, since time.Time) iter.Seq[history.Group] {
	var view *history.View
	var isWanted func(*history.Entry) bool
	if c.Path != "" {
		view, isWanted = ar.viewOf(c.Path), func(e *history.Entry) bool { return e.Kind != event.Checkpoint }
	} else {
		ar.project()
		view, isWanted = ar.entriesOf(c.All)
	}
	return func(yield func(history.Group) bool) {
		count := 0
		for group := range view.Groups(startOf(since), isWanted) {
			count++
			if !yield(group) || count == c.Number {
				return
			}
		}
	}
}

// entriesOf reads this project's entries, or those of all.
func (ar *archive) entriesOf(isEverywhere bool) (view *history.View, isWanted func(*history.Entry) bool) {
	if isEverywhere {
		return ar.everything(), func(e *history.Entry) bool { return !e.IsOutside() }
	}
	project := history.ProjectHere(ar.Recorder)
	return project.View(), project.Has
}

func startOf(since time.Time) int64 {
	if since.IsZero() {
		return 0
	}
	return since.UnixNano()
}

// summaries gives a turn the time of its end, which keeps it before its calls.
func summaries(groups iter.Seq[history.Group]) []history.Summary {
	all := []history.Summary{}
	for group := range groups {
		if group.Kind == event.Turn {
			group.Summary.Time = time.Unix(0, group.Latest())
		}
		all = append(all, group.Summary)
		for _, member := range group.Members {
			all = append(all, member.Summary)
		}
	}
	slices.SortStableFunc(all, func(a, b history.Summary) int { return b.Time.Compare(a.Time) })
	return all
}

func (ar *archive) printGroup(group history.Group, namesProject bool) {
	out := ar.Out
	heading := ar.headingOf(group.Entry)
	if namesProject && group.Workspace != "" {
		heading += out.Paint(term.Dim, "  in "+ar.shown(group.Workspace))
	}
	// What a turn did is listed by call, unless its calls are not known.
	isTold := group.Kind == event.Checkpoint || len(group.Members) > 0 && !group.Begin().Imported
	switch {
	case isTold:
		out.Line(heading)
	case group.Text == "" && !namesProject:
		out.Line(heading + "  " + ar.deedsOf(&group.Summary))
	default:
		out.Line(heading)
		out.Line("  " + ar.deedsOf(&group.Summary))
	}
	deeds, width := make([]string, len(group.Members)), 0
	for i := range group.Members {
		deeds[i] = ar.deedsOf(&group.Members[i].Summary)
		width = max(width, min(ansi.StringWidth(deeds[i]), 40))
	}
	for i, call := range group.Members {
		out.Line("  " + out.Paint(term.Yellow, call.ID) + "  " + term.Pad(deeds[i], width) + "  " + out.Paint(term.Dim, ar.commandOf(call.Entry)))
	}
}

var kindTitles = map[event.Kind]string{
	event.Turn: "Turn", event.Call: "Call", event.Checkpoint: "Checkpoint", event.Restore: "Restore", event.Rewind: "Rewind",
	event.Redo: "Redo", event.Between: "You", event.Unsure: "Unsure",
}

func (ar *archive) headingOf(e *history.Entry) string {
	parts := []string{
		ar.Out.Paint(term.Bold, kindTitles[e.Kind]) + " " + ar.Out.Paint(term.Yellow, e.ID),
		ar.Out.Paint(term.Cyan, timeOf(ar.Out, e.Time)), rule.Printable(e.Agent), ar.commandOf(e),
	}
	if e.Kind == event.Turn && e.TakenBackBy() != nil {
		parts = slices.Insert(parts, 2, "(taken back)")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}

// commandOf leaves the project's folder out of a file tool's path.
func (ar *archive) commandOf(e *history.Entry) string {
	text := strings.TrimSpace(e.Text)
	if tool, file, _ := strings.Cut(text, " "); ar.Machine.OS().IsAbs(file) && tool != strings.ToLower(tool) {
		text = tool + " " + ar.typeable(file)
	}
	return shortCommand(text, max(ar.Out.Width, 100))
}

func shortCommand(text string, columns int) string {
	return ansi.Truncate(rule.Printable(strings.TrimSpace(text)), columns, "...")
}

func (ar *archive) deedsOf(s *history.Summary) string {
	var parts []string
	add := func(colour term.Colour, verb string, paths []string) {
		if len(paths) > 0 {
			parts = append(parts, ar.Out.Paint(colour, verb)+" "+ar.some(paths))
		}
	}
	add(term.Red, "NOT SAVED:", s.Unsaved)
	add(term.Red, "deleted", s.Deleted)
	add(term.Yellow, "changed", s.Changed)
	add(term.Green, "created", s.Created)
	add(term.Yellow, "put at risk", s.AtRisk)
	if s.Linked > 0 {
		parts = append(parts, term.Count(s.Linked, "file")+" without a checksum")
	}
	if s.Problem != "" {
		parts = append(parts, rule.Printable(s.Problem))
	}
	return cmp.Or(strings.Join(parts, "; "), "changed no file")
}
