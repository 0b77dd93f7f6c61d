//go:build unix

package main

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/wayback"
	"rmguard/testdata/testkit"
)

const down, right, enter = testkit.Down, testkit.Right, testkit.Enter

func TestTheBrowserRestoresWhatIsMarked(t *testing.T) {
	atBothWidths(t, func(d *desk, columns int) {
		d.twoTurns()
		screen := d.open(columns, "browse")
		text := screen.Await("~/shop", "Tidy up", "deleted notes", "Shorten the plan", "-rent,900", "space mark")
		if isBeside := regexp.MustCompile(`Tidy up +│ ─ Turn`).MatchString(text); isBeside != (columns == 200) {
			d.Fatalf("the panes are not laid out for this width:\n%s", text)
		}
		screen.Type(down+right+" ").Await("1 marked", "[x] deleted  notes/2026/budget.csv")
		screen.Type(testkit.Left+down+right+down).Await("created  src/new.py", "+new")
		screen.Type(" ").Await("Nothing to restore: it was not there before.")
		screen.Type(testkit.Left+testkit.End+" ").Await("2 marked", "-We ship on", "+To be decided.")

		screen.Type("r").Await("restore  notes/2026/budget.csv", "replace  plan.md", "[y/N]")
		screen.Type(enter).Await("Nothing was changed.", "2 marked")
		d.wantFiles(edits{"plan.md": laterPlan, "notes/2026/budget.csv": ""})
		screen.Type("r").Await("[y/N]")
		screen.Type("y").Await("Restored", "rmguard redo", "enter back")
		d.wantFiles(edits{"plan.md": firstPlan, "notes/2026/budget.csv": "rent,900\n", "notes/call.txt": "", "src/app.py": "two\n"})
		d.wantNone(screen.Type(enter).Await("Restore changed plan.md"), "marked")

		if screen.Type("q").Wait() != 0 {
			d.Fatal("it failed")
		}
		d.want(screen.Text(), "Restored 1 file")
		d.run("redo", "--yes")
		d.run("redo", "--yes")
		d.wantFiles(edits{"plan.md": laterPlan, "notes/2026/budget.csv": ""})
	})
}

func TestTheBrowserSearchesEntriesAndContents(t *testing.T) {
	atBothWidths(t, func(d *desk, columns int) {
		d.twoTurns()
		screen := d.open(columns, "browse")
		screen.Await("Tidy up")
		d.wantNone(screen.Type("/SHORTENX\x7f"+enter).Await("/SHORTEN", "Shorten the plan", "esc all"), "Tidy up")
		d.wantNone(screen.Type("/budget"+enter).Await("gone notes/2026/budget.csv", "Tidy up", "./step2"), "./step1")
		screen.Type("/unheard of" + enter).Await("No entry and nothing that is gone has this.")
		screen.Type("r \t"+down).Type("\x1b").Await("Shorten the plan", "Tidy up")
		screen.Type("/ship on friday"+enter).Await("gone plan.md:3", "-  Friday, if the café agrees.")
		screen.Type("r").Await("replace  plan.md")
		screen.Type("y").Await("enter back")
		d.wantFiles(edits{"plan.md": firstPlan})
	})
}

func TestTheBrowserRestoresAWholeCallAndLetsGoOfTheStore(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	screen := d.open(80, "browse")
	screen.Await("-rent,900")
	screen.Type(down+"r").Await("restore  notes/call.txt", "[y/N]")
	d.want(d.run("forget", "plan.md", "--yes"), "Erased") // which needs the store to itself
	screen.Type("y").Await("Restored 2 files")
	d.wantFiles(edits{"notes/2026/budget.csv": "rent,900\n", "notes/call.txt": "the printer\n"})
}

func TestTheBrowserFollowsTheWindowAndScrolls(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.env = append(d.env, "NO_COLOR=1")
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "line %d%s end %d\n", i, strings.Repeat(" wide", 20), i)
	}
	d.put("long.txt", long.String())
	d.turn("Drop it", edits{"long.txt": ""})
	screen := d.open(200, "browse")
	screen.Await("> ", "Drop it", " │ ", "lines 1-19 of 101")
	d.wantNone(screen.Resize(80, 24).Await("of 201", "end 0"), "│")
	screen.Type(right+right+testkit.End).Await("> long.txt", "end 99")
	screen.Resize(20, 4).Await("too")
	for _, size := range [][2]int{{30, 10}, {110, 10}, {200, 60}} {
		screen.Resize(size[0], size[1]).Await("rmguard", "move")
	}
	if screen.Type("\x03").Wait() != 0 || regexp.MustCompile(`\x1b\[[0-9;]*[1-9][0-9;]*m`).MatchString(screen.Sent()) {
		t.Fatalf("it failed, or has coloured: %q", screen.Sent())
	}
}

func TestTheBrowserLoadsOlderEntriesAsTheyAreNeeded(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	past := newLongPast(d, io.Discard)
	for i := range 5 {
		name := fmt.Sprint(i, ".txt")
		past.names, past.lines[name] = append(past.names, name), slices.Collect(strings.Lines(numberedLines(100)))
	}
	past.make(20*(wayback.RowsInPage/10+3), 0)
	screen := d.open(200, "browse")
	screen.Await(fmt.Sprint("Task ", wayback.RowsInPage/10+3))
	text := screen.Type(testkit.End).Await("Task 1 ", "Task 2 ")
	if strings.Count(text, "Task 2 ") != 1 {
		t.Fatalf("a turn is listed twice:\n%s", text)
	}
}

func TestTheBrowserIsOnlyForAPersonAtATerminal(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	stdout, stderr, exitCode := d.try("browse")
	if d.want(stderr, "needs a terminal"); stdout != "" || exitCode != console.ExitError {
		t.Fatalf("exit code %d, and %q", exitCode, stdout)
	}
	empty := d.open(80, "browse")
	empty.Await("Nothing is saved yet.")
	empty.Type(" r" + down + right + testkit.End + "q").Wait()

	d.env = append(d.env, "CLAUDE_CODE_EXECPATH=/opt/claude")
	screen := d.open(200, "browse")
	if exitCode := screen.Wait(); exitCode != console.ExitError {
		t.Fatalf("exit code %d", exitCode)
	}
	d.want(screen.Text(), "browse is for a person")
}

func TestTheBrowserNamesAGuardedFileBeforeItRestoresIt(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.put(".claude/settings.json", "{}\n")
	d.turn("Go on", edits{"a.txt": "a\n"})
	d.put(".claude/settings.json", `{"model":"other"}`)
	screen := d.open(200, "browse")
	screen.Await("You changed .claude/settings.json", "-{}")
	screen.Type("r").Await("Only you, and no agent, may restore these:", "[self-protection]", "[y/N]")
	screen.Type("y").Await("Restored 1 file")
	d.wantFiles(edits{".claude/settings.json": "{}\n"})
}
