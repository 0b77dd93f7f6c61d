package wayback

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/compare"
	"rmguard/cmd/internal/console"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/timeline"
)

type diffCommand struct {
	Words []string `arg:"" optional:"" name:"point|path" sep:"none" complete:"path,id" help:"Up to two ids, checkpoints or times, and then files or folders. The default is this project."`
	At    string   `placeholder:"ID|TIME|NAME" complete:"id" help:"Compare with what was there before this entry, or at this time."`
	Stat  bool     `help:"Print one line for each file."`
}

func (diffCommand) Help() string {
	return `It prints a unified diff from the saved version to the disk, so a line with "-" is one that was lost.
With no point, it takes the version that restore would give.

Examples:

    rmguard diff                      the files that the last turn changed
    rmguard diff 3fa9c210             those of that turn or call
    rmguard diff src/main.c --at 2h
    rmguard diff --stat yesterday 12:00 src`
}

func (c diffCommand) Run(con *console.Console) error {
	return streaming(con, func(ar *archive) error {
		points, typed := c.split(ar)
		comparison := ar.comparison("saved", "now")
		comparison.ShowsGit = slices.ContainsFunc(typed, func(path string) bool { return strings.Contains(path, ".git") })
		var err error
		switch {
		case len(points) > 2:
			return errors.New("diff compares no more than two points")
		case len(points) == 0 && len(typed) == 0:
			err = ar.compareEntry(comparison, "")
		case len(points) == 1 && len(typed) == 0 && event.IsID(points[0]) && !ar.isCheckpoint(points[0]):
			err = ar.compareEntry(comparison, points[0])
		default:
			err = ar.comparePaths(comparison, points, typed)
		}
		if err != nil {
			return ar.no(err)
		}
		if len(comparison.Changes) == 0 {
			ar.Err.Printf("No differences.\n")
		}
		return ar.printComparison(comparison, c.Stat)
	})
}

// split takes a word for a point only if no file has that name.
func (c diffCommand) split(ar *archive) (points, typed []string) {
	if c.At != "" {
		points = []string{c.At}
	}
	typed = c.Words
	for len(typed) > 0 && len(points) < 2 && ar.isPoint(typed[0]) {
		points, typed = append(points, typed[0]), typed[1:]
	}
	return points, typed
}

func (ar *archive) isPoint(word string) bool {
	return !hasSeparator(word) && !ar.isPath(word) && ar.namesPoint(word)
}

func hasSeparator(word string) bool { return strings.ContainsAny(word, `/\`) }

// namesPoint is also true of a word that is a path too.
func (ar *archive) namesPoint(word string) bool {
	return !hasSeparator(word) && (event.IsID(word) || !atOf(word).Time.IsZero() || ar.isCheckpoint(word))
}

func (ar *archive) isCheckpoint(word string) bool {
	view := history.Load(ar.Recorder, history.ProjectHere(ar.Recorder).Lines(), "", 0)
	e := view.Entry(word)
	return view.Checkpoint(word) != nil || e != nil && e.Kind == event.Checkpoint
}

func (ar *archive) comparison(before, after string) *compare.Comparison {
	name := func(file string) string { return filepath.ToSlash(ar.relative(file)) }
	return &compare.Comparison{Recorder: ar.Recorder, Name: name, Labels: [2]string{before, after}, Reveals: ar.asker.IsPerson}
}

// entryOf finds an entry by its id, or else the project's last that is an agent's, or else its last of any kind.
func (ar *archive) entryOf(id string) (last *history.Entry, err error) {
	ar.project()
	if id != "" {
		return history.FindEntry(ar.Recorder, history.ProjectHere(ar.Recorder).Lines(), id)
	}
	view, isWanted := ar.entriesOf(false)
	for group := range view.Groups(0, isWanted) {
		if group.Kind == event.Turn || group.Kind == event.Call {
			return group.Entry, nil
		}
		if last == nil && group.Kind != event.Checkpoint {
			last = group.Entry
		}
	}
	if last == nil {
		err = fmt.Errorf("%w this project", rewind.ErrNothingSaved)
	}
	return last, err
}

func (ar *archive) compareEntry(comparison *compare.Comparison, id string) error {
	e, err := ar.entryOf(id)
	if err != nil {
		return err
	}
	comparison.Changes = e.Done()
	comparison.WithDisk(e.Projects())
	ar.printUnsaved(e)
	return nil
}

func (ar *archive) printUnsaved(e *history.Entry) {
	ar.Err.PrintSome("These were not saved in full:", e.Summarize().Unsaved)
}

func (ar *archive) comparePaths(comparison *compare.Comparison, points, typed []string) error {
	if len(typed) == 0 {
		typed = []string{ar.Machine.OS().Native(history.ProjectHere(ar.Recorder).Top)}
	}
	var lines []*timeline.Timeline
	for _, path := range typed {
		view := ar.viewOf(path)
		changes, err := ar.differencesOf(view, points)
		if err != nil {
			return err
		}
		comparison.Changes, lines = append(comparison.Changes, changes...), append(lines, view.Timelines()...)
	}
	history.SortByPath(comparison.Changes)
	comparison.Changes = slices.CompactFunc(comparison.Changes, func(a, b history.Change) bool { return a.Path == b.Path })
	if len(points) == 2 {
		comparison.Labels = [2]string{shortCommand(points[0], 40), shortCommand(points[1], 40)}
	} else {
		comparison.WithDisk(lines)
	}
	return nil
}

func (ar *archive) differencesOf(view *history.View, points []string) (changes []history.Change, err error) {
	moments := []history.Moment{history.Latest, history.Latest}
	for i, point := range points {
		if moments[i], err = view.Moment(atOf(point)); err != nil {
			return nil, err
		}
		if view.StateAt(moments[i], view.Path).IsLater {
			ar.Err.Printf("Nothing is known of %s from %s, so this is the first that was saved afterwards.\n", ar.shown(view.Path), rule.Printable(point))
		}
	}
	isKnown := true
	if len(points) == 0 {
		changes = view.Earlier()
	} else {
		changes, isKnown = view.Differences(moments[0], moments[1])
	}
	if !isKnown || len(changes) == 0 && !ar.isKnown(view) {
		return nil, ar.nothingSavedOf(view)
	}
	return changes, nil
}

func (ar *archive) printComparison(comparison *compare.Comparison, isStat bool) error {
	show := comparison.PrintPatches
	if isStat {
		show = comparison.PrintStat
	}
	if failures := show(ar.Out); len(failures) > 0 {
		ar.Err.PrintSome("These could not be compared:", failures)
		return console.ExitStatus(console.ExitError)
	}
	return nil
}
