package wayback

import (
	"errors"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/rule"
	"rmguard/hook/timeline"
	"rmguard/hook/turns"
)

type checkpointCommand struct {
	Name []string `arg:"" optional:"" sep:"none" help:"A name to go back by."`
}

func (checkpointCommand) Help() string {
	return `Makes a point of this project and of what is kept outside it, with or without an agent. It takes as long as that needs.
The exit code is 1 if something had to be left out.

Examples:

    rmguard checkpoint before lunch
    rmguard rewind --at "before lunch"`
}

const longestName = 200

func (c checkpointCommand) Run(con *console.Console) error {
	name := strings.Join(strings.Fields(strings.Join(c.Name, " ")), " ")
	if len(name) > longestName || event.IsID(name) {
		return errors.New("a checkpoint's name has at most 200 bytes, and does not look like an id")
	}
	defer func() { turns.CollectIfDue(Here(), "", "") }()
	return withArchive(con, func(ar *archive) error {
		begun := event.Event{ID: event.NewID(), Kind: event.Checkpoint, Text: name, Cwd: ar.Cwd, Agent: ar.asker.Agent}
		top := history.ProjectHere(ar.Recorder).Top
		left, err := ar.markAll(begun, []string{top})
		if err != nil {
			return err
		}
		if !ar.HoldsFiles(top) {
			ar.Out.Printf("Checkpoint %s holds what is kept outside projects, since this folder is in none.\n", begun.ID)
		} else {
			at := term.Word(ar.Shell(), name)
			if name == "" {
				at = begun.ID
			}
			ar.Out.Printf("Checkpoint %s. To go back to it, run: rmguard rewind --at %s\n", begun.ID, at)
		}
		return left
	})
}

// SaveOutside makes a point of what is kept outside projects, and says what that has added.
func SaveOutside(con *console.Console) error {
	return withArchive(con, func(ar *archive) error {
		size := ar.Store.Size()
		left, err := ar.markAll(event.Event{ID: event.NewID(), Kind: event.Between}, nil)
		if err != nil {
			return err
		}
		ar.Out.Printf("Saved, which added %s to the store.\n", term.Size(ar.Store.Size()-size))
		return left
	})
}

// markAll makes points with no limit of time. left is an exit code if they lack something, which it has named.
func (ar *archive) markAll(at event.Event, roots []string) (left, err error) {
	if !ar.Settings.Undo {
		return nil, errors.New("saving is switched off; `rmguard config set undo true` switches it on")
	}
	lines, err := ar.Timelines(roots, ar.asker.Session)
	if err != nil {
		return nil, err
	}
	ar.Settings.Checkpoints = true // which is about the points that nobody has asked for
	stop := sayIfSlow(ar.Console, "Saving")
	parts, err := ar.Mark(record.Moment{Event: at, Lines: lines, Arrived: time.Now(), IsThorough: true})
	stop()
	for _, part := range slices.DeleteFunc(parts, func(part *record.Part) bool { return part.Point.LeftOut.Why == timeline.Held }) {
		out := part.Point.LeftOut
		out.Example = ar.typeable(part.Line.Abs(out.Example))
		ar.Err.Printf("It %s.\n", rule.Printable(record.DescribeLeftOut(out)))
		left = console.ExitStatus(console.ExitNo)
	}
	return left, err
}
