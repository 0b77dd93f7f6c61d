package wayback

import (
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/apply"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
)

type undoCommand struct {
	ID    string  `arg:"" optional:"" complete:"id" help:"A delete from --list. The default is the latest one that really happened."`
	List  bool    `xor:"action" help:"List the saved deletes and overwrites, newest first."`
	Purge bool    `xor:"action" help:"Erase the saved copies for good: all of them, or those of one id."`
	To    *string `xor:"action" placeholder:"DIR" help:"Restore into this folder, and not where the files were."`
	JSON  bool    `help:"With --list, print JSON."`
	Yes   bool    `short:"y" help:"With --purge, do not ask."`
}

func (undoCommand) Help() string {
	return `A file that exists now is never overwritten. The exit code is 1 when there is nothing to undo, or when
something else stands in a saved file's place. To take back an edit or an overwrite, use ` + "`rmguard restore`" + `.

Examples:
  rmguard undo                        restore the latest delete; run it again for the one before
  rmguard undo --list
  rmguard undo 3fa9c210 --to ~/old    put one delete's files in another folder
  rmguard undo --purge`
}

func (c undoCommand) Run(con *console.Console) error {
	switch {
	case c.JSON && !c.List:
		return errors.New("--json goes with --list")
	case c.List && c.ID != "":
		return errors.New("--list takes no id")
	case c.To != nil && *c.To == "":
		return errors.New("--to needs a folder")
	case c.Purge:
		return c.purge(con)
	case c.List:
		return withArchive(con, c.list)
	}
	return withArchive(con, c.restore)
}

func (ar *archive) everything() *history.View { return history.Load(ar.Recorder, ar.All(), "", 0) }

func (c undoCommand) list(ar *archive) error {
	losses := slices.AppendSeq([]rewind.Loss{}, rewind.Losses(ar.everything()))
	if c.JSON {
		return term.WriteJSON(ar.Out, losses)
	}
	if len(losses) == 0 {
		ar.Out.Printf("No deletes are saved.\n")
		return nil
	}
	table := tabwriter.NewWriter(ar.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSAVED\tSTATE\tFILES\tSIZE\tWHAT\tCOMMAND")
	for _, loss := range losses {
		what := rule.Printable(loss.Problem)
		if len(loss.Paths) > 0 {
			what = ar.some(loss.Paths)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\t%s\n", loss.ID, timeOf(ar.Out, loss.Entry.Time), loss.State,
			loss.Files, term.Size(loss.Bytes), what, shortCommand(loss.Command, 60))
	}
	return table.Flush()
}

// restore goes on to the delete before one whose copy is damaged.
func (c undoCommand) restore(ar *archive) error {
	if c.ID != "" {
		e, err := history.FindEntry(ar.Recorder, nil, c.ID)
		if err != nil || e.IsPurged() {
			return fmt.Errorf("no saved delete has the id %q; `rmguard undo --list` shows them", c.ID)
		}
		_, err = c.restoreEntry(ar, e)
		return err
	}
	var worst error
	for tried := map[string]bool{}; ; {
		view := ar.everything()
		e := rewind.LatestDelete(view)
		if e == nil || tried[e.ID] {
			sayNothingToUndo(ar, view)
			return errors.Join(worst, console.ExitStatus(console.ExitNo))
		}
		tried[e.ID] = true
		isHopeless, err := c.restoreEntry(ar, e)
		if !isHopeless {
			return errors.Join(worst, err)
		}
		worst = err
	}
}

func sayNothingToUndo(ar *archive, view *history.View) {
	ar.Err.Printf("Nothing to undo: no saved delete has files missing. `rmguard history` shows what is saved.\n")
	for loss := range rewind.Losses(view) {
		if loss.State == rewind.Replaced {
			ar.Err.Printf("The latest overwrite was of %s. To take it back, run: rmguard restore %s\n", ar.some(loss.Paths), loss.ID)
			break
		}
	}
}

// restoreEntry also reports whether damage has left nothing to restore.
func (c undoCommand) restoreEntry(ar *archive, e *history.Entry) (isHopeless bool, err error) {
	plan, err := rewind.Undo(e, ar.wishTo(c.To, false, "rmguard undo "+e.ID))
	if err != nil {
		return false, err
	}
	ar.Out.Printf("Undoing %s from %s: %s\n", e.ID, time.Unix(0, e.Time).Format(time.DateTime), shortCommand(e.Text, 60))
	report, err := ar.carryOut(plan)
	switch {
	case err != nil:
		return false, err
	case len(plan.Steps) == 0:
		ar.Out.Printf("Nothing is missing.\n")
	case !plan.Acts():
		ar.Out.Printf("Nothing was restored.\n")
	default:
		ar.Out.Printf("%s: %s\n", restoredCounts(report), ar.some(written(plan)))
	}
	ar.printAdvice(plan)
	ar.printLeft(plan)
	if slices.ContainsFunc(plan.Steps, func(s apply.Step) bool { return s.Action == apply.Leave && !s.NoCopy && !s.IsBroken }) {
		ar.Err.Printf("For the saved versions, run: rmguard undo %s --to NEW-FOLDER\n", e.ID)
		if c.ID == "" && c.To == nil {
			ar.Err.Printf("For the delete before this one, run `rmguard undo` again.\n")
		}
	}
	isDamaged := slices.ContainsFunc(plan.Steps, func(s apply.Step) bool { return s.IsBroken })
	return isDamaged && !plan.Acts() && len(report.Failed) == 0, ar.outcome(plan, report)
}
