package wayback

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/apply"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/search"
)

type restoreCommand struct {
	Paths []string `arg:"" name:"path" sep:"none" complete:"path" help:"Files or folders, which need not exist now. An id from history stands for all that it changed."`
	At    string   `xor:"version" placeholder:"ID|TIME|NAME" complete:"id" help:"As it was before this entry, at this time or at this checkpoint."`
	With  string   `xor:"version" placeholder:"PHRASE" help:"The file's last version that had these words."`
	To    *string  `placeholder:"DIR" help:"Put it into this folder, and not where it was."`
	goingBackFlags
}

func (restoreCommand) Help() string {
	return `With no option, a file comes back as it was before the last turn that changed it. What it replaces is saved first,
and "rmguard redo" brings that back. Files that were added to a folder since stay, and are named.

Examples:

    rmguard restore notes.txt
    rmguard restore src docs --at 3fa9c210
    rmguard restore plan.md --with "ship on friday"
    rmguard restore .env --at yesterday --to ~/old`
}

func (c restoreCommand) Run(con *console.Console) error {
	switch {
	case slices.Contains(c.Paths, ""):
		return errors.New("a path is empty")
	case c.To != nil && *c.To == "":
		return errors.New("--to needs a folder")
	case c.With != "" && len(c.Paths) > 1:
		return errors.New("--with takes one file")
	}
	return withArchive(con, func(ar *archive) error {
		plan, err := c.plan(ar)
		if err != nil {
			return err
		}
		return c.restore(ar, plan)
	})
}

// wishTo begins a wish for a command that may have --to.
func (ar *archive) wishTo(to *string, isDryRun bool, command string) rewind.Wish {
	wish := rewind.Wish{Asker: ar.askingOverrides(isDryRun), Command: command[:min(len(command), event.MaxText)]}
	if to != nil {
		wish.To = ar.Machine.OS().Clean(AbsolutePath(*to))
	}
	return wish
}

func (c restoreCommand) plan(ar *archive) (plan *rewind.Plan, err error) {
	wish := ar.wishTo(c.To, c.DryRun, "rmguard restore "+strings.Join(c.Paths, " "))
	if id := c.Paths[0]; len(c.Paths) == 1 && c.At+c.With == "" && event.IsID(id) && !ar.isPath(id) {
		e, err := ar.entryOf(id)
		if errors.Is(err, history.ErrNoEntry) {
			err = fmt.Errorf("%w %s", rewind.ErrNothingSaved, id)
		}
		if err != nil {
			return nil, ar.no(err)
		}
		return rewind.RestoreEntry(e, wish)
	}
	for _, typed := range c.Paths {
		wish.Views = append(wish.Views, ar.viewOf(typed))
	}
	if c.With != "" {
		c.At, err = ar.lastWith(wish.Views[0], c.With)
	}
	if wish.At = atOf(c.At); err == nil {
		plan, err = rewind.Restore(ar.Recorder, wish)
	}
	if err = ar.no(err); errors.Is(err, console.ExitStatus(console.ExitNo)) {
		for _, view := range wish.Views {
			if len(view.Losses()) == 0 {
				ar.suggest(view)
			}
		}
	}
	return plan, err
}

// lastWith returns what --at takes for a file's last version with a phrase.
func (ar *archive) lastWith(view *history.View, typed string) (string, error) {
	phrase, err := search.NewPhrase(typed)
	if err != nil {
		return "", err
	}
	for hit := range ar.hits(view, query{phrase: phrase, isNamed: func(file string) bool { return file == view.Path }}) {
		return hit.At(view), nil
	}
	return "", fmt.Errorf("%w %s with those words", rewind.ErrNothingSaved, ar.Machine.OS().Native(view.Path))
}

func (f goingBackFlags) restore(ar *archive, plan *rewind.Plan) error {
	source := ar.sourceOf(plan)
	replaces := slices.ContainsFunc(plan.Steps, func(s apply.Step) bool { return s.Displaces() })
	if f.DryRun || replaces && !f.Yes {
		ar.Out.Printf("From %s:\n", source)
		ar.printSteps(ar.Out, plan, anyAction, f.DryRun)
	}
	if f.DryRun {
		ar.printOthers(plan)
		return nil
	}
	if replaces && !f.Yes && !ar.agrees("Save what is there, and replace it?", ", or --to FOLDER to restore elsewhere") {
		return console.ExitStatus(console.ExitNo)
	}
	report, err := ar.carryOut(plan)
	switch {
	case err != nil:
		return err
	case len(plan.Steps) == 0:
		ar.Out.Printf("Nothing to restore: it is already as it was, %s.\n", source)
	case !plan.Acts():
		ar.Out.Printf("Nothing was restored.\n")
	default:
		ar.Out.Printf("%s from %s: %s\n", restoredCounts(report), source, ar.some(written(plan)))
	}
	if replaces && plan.Acts() {
		ar.Out.Printf("What was there is saved as %s. To take this back, run: rmguard redo\n", plan.ID())
	}
	ar.printOthers(plan)
	ar.printLeft(plan)
	return ar.outcome(plan, report)
}

func restoredCounts(report apply.Report) string {
	return "Restored " + term.Count(report.Files, "file") + " and " + term.Count(report.Folders, "folder")
}

func written(plan *rewind.Plan) (paths []string) {
	for _, step := range plan.Steps {
		if step.Action.Acts() {
			paths = append(paths, step.Path)
		}
	}
	return paths
}

func (ar *archive) printLeft(plan *rewind.Plan) {
	if plan.Count(apply.Leave) > 0 {
		ar.Err.Printf("These were not restored:\n")
		ar.printSteps(ar.Err, plan, isLeave, true)
	}
}

// printOthers names what stays in a folder, and a file's other versions.
func (ar *archive) printOthers(plan *rewind.Plan) {
	const most = 8
	ar.printAdvice(plan)
	var added, versions []string
	for _, file := range plan.Added {
		added = append(added, ar.typeable(file))
	}
	ar.Out.PrintSome("These were added since, and stay:", added)
	for _, version := range plan.Versions[:min(len(plan.Versions), most)] {
		e := version.Until
		versions = append(versions, fmt.Sprintf("--at %s  %9s  until %s  %s", e.ID, term.Size(version.Node.Size), timeOf(ar.Out, e.Time), shortCommand(ar.commandOf(e), 24)))
	}
	if len(plan.Versions) > most {
		versions = append(versions, fmt.Sprintf("and %d more, which `rmguard history PATH` lists", len(plan.Versions)-most))
	}
	ar.Out.PrintSome("Its other versions:", versions)
}
