package wayback

import (
	"errors"
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
)

type rewindCommand struct {
	ID         string `arg:"" optional:"" complete:"id" help:"A turn's or a call's id, from history. By default, the last turn that changed anything."`
	At         string `placeholder:"ID|TIME|NAME" complete:"id" help:"Take the whole project back to before this entry, to this time or to this checkpoint."`
	Everywhere bool   `help:"Outside the project, take back all that changed during the calls, and not only what they destroyed."`
	goingBackFlags
}

func (rewindCommand) Help() string {
	return `Takes back a turn's or a call's own changes, whatever program made them. Later edits of the same file are merged.
What cannot be taken back is left and named, and then the exit code is 1. Run it again for the turn before.

With --at, the whole project goes back, your own changes too. "rmguard redo" takes back either.
Git's refs move only if the repository was lost.

Examples:

    rmguard rewind --dry-run
    rmguard rewind 3fa9c210
    rmguard rewind --at 12:30`
}

func (c rewindCommand) Run(con *console.Console) error {
	if c.At != "" && (c.ID != "" || c.Everywhere) {
		return errors.New("--at takes the project back whole, so it goes with no id and no --everywhere")
	}
	return withArchive(con, func(ar *archive) error {
		plan, err := c.plan(ar, ar.project())
		if errors.Is(err, rewind.ErrNothing) {
			c.sayNothing(ar, err)
			return console.ExitStatus(console.ExitNo)
		}
		if err != nil {
			return err
		}
		if c.At != "" {
			ar.Out.Printf("Back to %s:\n", ar.sourceOf(plan))
		} else {
			ar.Out.Line(ar.headingOf(plan.Entry))
		}
		return c.takeBack(ar, plan, "To take this back, run: rmguard redo")
	})
}

func (c rewindCommand) plan(ar *archive, project *history.Project) (*rewind.Plan, error) {
	if c.At != "" {
		return rewind.Whole(project, atOf(c.At), c.asker(ar))
	}
	id := strings.TrimSpace(c.ID)
	if isTime := !atOf(id).Time.IsZero(); isTime || id != "" && ar.isCheckpoint(id) {
		return nil, errors.New("to take the whole project back to a checkpoint or a time, run: rmguard rewind --at " + term.Word(ar.Shell(), id))
	}
	return rewind.Entry(project, rewind.Request{Asker: c.asker(ar), ID: id, Everywhere: c.Everywhere})
}

func (c rewindCommand) sayNothing(ar *archive, err error) {
	why := "this project has no turn left that changed anything"
	if _, detail, found := strings.Cut(err.Error(), ": "); found {
		why = detail
	} else if c.At != "" {
		why = "this folder is in no project that has points"
	} else if ar.asker.Session != "" {
		why = "this conversation has no turn left that changed anything"
	}
	ar.Err.Printf("Nothing to rewind: %s. `rmguard history --all` shows what is saved.\n", why)
}

type redoCommand struct{ goingBackFlags }

func (redoCommand) Help() string {
	return `Takes back this project's latest rewind or restore. Run it again for the one before.
What cannot be taken back is left and named, and then the exit code is 1.

Example:

    rmguard redo --dry-run`
}

func (c redoCommand) Run(con *console.Console) error {
	return withArchive(con, func(ar *archive) error {
		plan, err := rewind.Redo(ar.project(), rewind.Request{Asker: c.asker(ar)})
		if errors.Is(err, rewind.ErrNothing) {
			ar.Err.Printf("Nothing to redo: this project has no rewind or restore left to take back.\n")
			return console.ExitStatus(console.ExitNo)
		}
		if err != nil {
			return err
		}
		ar.Out.Line(ar.headingOf(plan.Entry))
		return c.takeBack(ar, plan, "What was there is saved: `rmguard history` shows it.")
	})
}

// asker lets a person who will see the list, and be asked, change what the hook would refuse to an agent.
func (f goingBackFlags) asker(ar *archive) rewind.Asker {
	asker := ar.asker
	asker.Overrides = func([]string) bool { return asker.IsPerson && !f.Yes }
	return asker
}

func (f goingBackFlags) takeBack(ar *archive, plan *rewind.Plan, afterwards string) error {
	if plan.Workspace != "" && plan.Workspace != ar.Root && !ar.Within(plan.Workspace, ar.Cwd) { // or the paths start from here
		ar.Out.Printf("In %s:\n", ar.shown(plan.Workspace))
	}
	ar.printSteps(ar.Out, plan, anyAction, f.DryRun)
	ar.printAdvice(plan)
	if slices.ContainsFunc(plan.Steps, func(s apply.Step) bool { return s.Action == apply.Spare && s.Why != apply.Cluttered }) {
		ar.Out.Printf("To take back what is spared outside the project too, add --everywhere.\n")
	}
	if f.DryRun {
		ar.Err.PrintSome("These may not be exactly what was there:", plan.Doubts)
		return nil
	}
	acts, left := plan.Acts(), plan.Count(apply.Leave)
	if acts && !f.Yes && !ar.agrees("Go ahead?", "") {
		return console.ExitStatus(console.ExitNo)
	}
	report, err := ar.carryOut(plan)
	if err != nil {
		return err
	}
	if plan.Count(apply.Leave) != left {
		ar.printSteps(ar.Out, plan, isLeave, true)
	}
	if acts {
		ar.Out.Printf("Done: %s. %s\n", countSteps(plan), afterwards)
	} else {
		ar.Out.Printf("No file was changed.\n")
	}
	isRestorable := func(s apply.Step) bool { return s.Action == apply.Leave && !s.NoCopy && s.Want.Kind == disk.File }
	if plan.Entry != nil && slices.ContainsFunc(plan.Steps, isRestorable) {
		ar.Out.Printf("For the earlier version of a file that was left, run: rmguard restore PATH --at %s\n", plan.Entry.ID)
	}
	return ar.outcome(plan, report)
}

// sourceOf says when a plan's state is from.
func (ar *archive) sourceOf(plan *rewind.Plan) string {
	at := timeOf(ar.Out, plan.Time)
	switch {
	case plan.Entry == nil:
		return at
	case plan.Entry.Kind == event.Checkpoint:
		return strings.TrimSpace("checkpoint "+plan.Entry.ID+" "+rule.Printable(plan.Entry.Text)) + " (" + at + ")"
	}
	return "before " + plan.Entry.ID + " (" + at + ")"
}
