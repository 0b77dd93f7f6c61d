package wayback

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
	"rmguard/hook/apply"
	"rmguard/hook/record"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/timeline"
)

// goingBackFlags are those that rewind, redo and restore share.
type goingBackFlags struct {
	DryRun bool `short:"n" help:"List all that would be done, and change nothing."`
	Yes    bool `short:"y" help:"Do not ask."`
}

// askingOverrides lets a person restore what the hook would refuse to an agent, such as settings that may lack the hook.
// Some agents run commands on a terminal, so only a typed answer counts.
func (ar *archive) askingOverrides(isDryRun bool) rewind.Asker {
	asker := ar.asker
	asker.Overrides = func(reasons []string) bool {
		if !asker.IsPerson || isDryRun {
			return asker.IsPerson
		}
		ar.Err.PrintSome("rmguard: only the user may restore these:", reasons)
		return ar.Confirm("Restore them too?")
	}
	return asker
}

// agrees asks the question, unless the person has typed the command as a prompt, where they cannot be asked.
func (ar *archive) agrees(question, otherwise string) bool {
	switch {
	case ar.Chat != nil:
		return true
	case !term.IsTerminal(ar.In):
		ar.Err.Printf("Nothing was changed. Add --yes to go ahead%s.\n", otherwise)
	case ar.Confirm(question):
		return true
	default:
		ar.Err.Printf("Nothing was changed.\n")
	}
	return false
}

func (ar *archive) carryOut(plan *rewind.Plan) (apply.Report, error) {
	if !plan.Acts() && !plan.IsAllOrFailed {
		return apply.Report{}, nil
	}
	progress := meter{out: ar.Err, last: time.Now()}
	defer progress.clear()
	return plan.Run(progress.writing(plan.Total()))
}

var stepLooks = [...]struct {
	action apply.Action
	colour term.Colour
	done   string
}{
	{apply.Restore, term.Green, "restored"},
	{apply.Replace, term.Yellow, "replaced"},
	{apply.Merge, term.Yellow, "merged"},
	{apply.Remove, term.Red, "removed"},
	{apply.Leave, term.Dim, "left alone"},
	{apply.Spare, term.Dim, "spared"},
}

// listed returns the steps with an action that are worth a line. A folder is told by its files, and a repository by its folder.
func listed(plan *rewind.Plan, action apply.Action) (steps []*apply.Step) {
	lastRepository := ""
	for i := range plan.Steps {
		s := &plan.Steps[i]
		if s.Action != action {
			continue
		}
		gitDir, inside, isInGit := record.SplitAtGit(s.Path)
		switch {
		case isInGit && gitDir == lastRepository:
		case isInGit && !record.IsWrittenByPeople(inside):
			lastRepository = gitDir
			steps = append(steps, &apply.Step{Path: gitDir, Action: action, Why: s.Why})
		case !s.IsFolder() || !action.Acts() || !hasStepsBelow(plan, i):
			steps = append(steps, s)
		}
	}
	return steps
}

func hasStepsBelow(plan *rewind.Plan, place int) bool {
	folder := plan.Steps[place].Path
	next, _ := slices.BinarySearchFunc(plan.Steps, folder+"/", func(s apply.Step, path string) int { return strings.Compare(s.Path, path) })
	return next < len(plan.Steps) && timeline.Within(plan.Steps[next].Path, folder)
}

// printSteps lists the first steps of each action, or all. What is left alone is always named in full.
func (ar *archive) printSteps(out term.Output, plan *rewind.Plan, isWanted func(apply.Action) bool, all bool) {
	const most = 30
	for _, look := range stepLooks {
		if !isWanted(look.action) {
			continue
		}
		steps := listed(plan, look.action)
		for i, step := range steps {
			if i == most && !all && look.action != apply.Leave {
				out.Printf("           and %d more, which --dry-run lists\n", len(steps)-most)
				break
			}
			line := ar.shown(step.Path)
			if step.Why != "" {
				line += " (" + rule.Printable(step.Why) + ")"
			}
			out.Printf("  %s  %s\n", out.Paint(look.colour, fmt.Sprintf("%-7s", step.Action)), line)
		}
	}
}

func anyAction(apply.Action) bool { return true }

func isLeave(action apply.Action) bool { return action == apply.Leave }

func countSteps(plan *rewind.Plan) string {
	var counts []string
	for _, look := range stepLooks {
		if n := len(listed(plan, look.action)); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", look.done))
		}
	}
	return strings.Join(counts, ", ")
}

func (ar *archive) printAdvice(plan *rewind.Plan) {
	for _, note := range plan.Notes {
		ar.Out.Printf("%s\n", rule.Printable(note))
	}
	ar.Out.PrintSome("To move git's refs back, run:", plan.Commands)
}

// outcome says all in which going back fell short, beyond the paths that were left, and returns the exit code.
func (ar *archive) outcome(plan *rewind.Plan, report apply.Report) error {
	if report.Unverified > 0 {
		ar.Out.Printf("%s kept by a hard link or a clone, and checked by size and time only; any others by checksum.\n",
			term.Count(report.Unverified, "file"))
	}
	if report.Unrecorded != nil {
		ar.Err.Printf("rmguard: `rmguard redo` cannot take this back: %s\n", rule.Printable(report.Unrecorded.Error()))
	}
	ar.Err.PrintSome("These may not be exactly what was there:", plan.Doubts)
	ar.Err.PrintSome("These were written to after they were saved, and may not be what was lost:", report.Touched)
	isBroken := slices.ContainsFunc(plan.Steps, func(s apply.Step) bool { return s.IsBroken })
	switch {
	case len(report.Failed) > 0:
		var failures []string
		for _, failure := range report.Failed {
			failures = append(failures, strings.TrimPrefix(failure.Error(), "restore "))
		}
		ar.Err.PrintSome("These could not be restored, and the same command tries them again:", failures)
		return console.ExitStatus(console.ExitError)
	case isBroken:
		return console.ExitStatus(console.ExitError)
	case !plan.IsExact() || len(report.Touched) > 0:
		return console.ExitStatus(console.ExitNo)
	}
	return nil
}
