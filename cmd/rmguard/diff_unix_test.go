//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func TestShow(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	ids := d.ids() // Tidy up, its second and first call, Shorten the plan, its call
	d.want(d.run("show"), "Tidy up", "./step2", "./step1", "-rent,900", "-one\n+two\n", "+new")
	d.wantNone(d.run("show", ids[2]), "rent", "Tidy up")
	d.want(d.run("show", "--stat", ids[0]), "notes/call.txt", "4 files changed, 2 lines added, 3 removed")
	d.put("plan.md", "mine\n")
	d.want(d.run("show", ids[3]), "+To be decided.") // what it did, whatever came later
	for want, args := range map[string][]string{
		firstPlan: {ids[3], "plan.md"}, laterPlan: {ids[0], "plan.md"}, "mine\n": {"now", "plan.md"}, "new\n": {ids[2], "src/new.py"},
		"one\n": {"src/app.py"}, "rent,900\n": {"notes/2026/budget.csv"},
	} {
		if got := d.run(append([]string{"show"}, args...)...); got != want {
			t.Errorf("show %s gives %q", args, got)
		}
	}
	for want, args := range map[string][]string{
		"did not exist then": {ids[3], "src/new.py"}, "nothing saved has the id": {"00000000"}, "rmguard diff yesterday": {"yesterday"},
		"had not looked": {"yesterday", "plan.md"}, "was not a file": {"notes"},
	} {
		if _, stderr, exitCode := d.try(append([]string{"show"}, args...)...); exitCode == 0 || !strings.Contains(stderr, want) {
			t.Errorf("show %s: exit code %d\n%s", args, exitCode, stderr)
		}
	}
}

func TestACallShowsNoFileThatItOnlyPutAtRisk(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.edit(edits{"a.txt": "old a\n", "b.txt": "old b\n"})
	d.prompt("Rename")
	d.call("grep -rl a . | xargs sed -i s/old/new/", func() { d.put("a.txt", "new a\n") })
	d.endTurn()
	call := d.ids()[1]
	d.put("b.txt", "mine\n")
	for _, command := range []string{"show", "diff"} {
		shown := d.run(command, call)
		d.want(shown, "+new a")
		d.wantNone(shown, "b.txt")
	}
}

func TestDiffOfTwoPoints(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	ids := d.ids()
	d.run("checkpoint", "before", "lunch")
	d.put("plan.md", "mine\n")
	if got, want := d.run("diff", "--stat", ids[3], ids[0]), " plan.md |     3 +--\n 1 file changed, 1 line added, 2 removed\n"; got != want {
		t.Errorf("got %q", got)
	}
	d.want(d.run("diff", ids[0], ids[3]), "-To be decided.\n+We ship on")
	d.want(d.run("diff", "before lunch"), "-To be decided.\n+mine")
	d.cwd = filepath.Join(d.project, "src")
	both := d.run("diff", ids[3], "before lunch", "app.py", "../notes/call.txt")
	d.want(both, "--- ../notes/call.txt\t"+ids[3], "--- app.py", "+++ app.py\tbefore lunch")
	d.wantNone(both, "plan.md", "new.py")
	_, stderr, _ := d.try("diff", "yesterday")
	d.want(stderr, "this is the first that was saved afterwards")
}

func TestPatchTakesADiffBack(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	patch := testkit.Need(t, "patch")
	before := edits{
		"a b.txt": numberedLines(40), "no end": "x", "crlf": "a\r\nb\r\n", "latin": "caf\xe9\nold\n", "bom": "\ufeffa\nb\n", "dashes": "-- a\n++ b\n",
		"gone/deep/file": "text\n", "gone.txt": "text\n", oddName: oddText, "日本語": "一\n", "ends": "a\r\nb\r\n", "binary": "\x00a",
	}
	d.edit(before)
	d.turn("Change all", edits{
		"a b.txt": strings.NewReplacer("line 3.\n", "", "line 30.", "thirty\nand more").Replace(numberedLines(40)), "no end": "y\n", "crlf": "a\r\nc\r\n",
		"latin": "caf\xe9\nnew\n", "bom": "\ufeffc\nb\n", "dashes": "b\n", "gone": "", "gone.txt": "", oddName: "plain\n", "日本語": "二\n",
		"ends": "a\nb\n", "binary": "\x00b", "made/new": "new\n",
	})
	diff := d.run("diff")
	d.want(diff, "binary is still a file", "ends had CRLF at its line ends, and now has LF")
	d.wantNone(diff, "a folder")
	command := d.command(patch, "-R", "-p0", "--binary", "--batch")
	command.Stdin = strings.NewReader(diff)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, diff)
	}
	before["binary"], before["made/new"] = "\x00b", ""
	d.wantFiles(before)
}

func TestHistoryTakesANumber(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.put("same.txt", "same\n")
	d.twoTurns()
	d.run("checkpoint", "mine")
	for number, want := range map[string]int{"1": 1, "2": 4, "3": 6, "99": 6} {
		if got := len(d.ids("-n", number)); got != want || strings.Count(d.run("history", "--json", "-n", number), `"id"`) != want {
			t.Errorf("-n %s lists %d entries", number, got)
		}
	}
	d.want(d.run("history", "same.txt"), "same.txt has not changed since it was first saved.")
	d.want(d.run("history", "--since", "now"), "Nothing has changed since then.")
	if _, stderr, exitCode := d.try("diff", "same.txt"); exitCode != 0 || stderr != "No differences.\n" {
		t.Errorf("exit code %d\n%s", exitCode, stderr)
	}
}

func TestAMistypedPathGetsItsNearestMatches(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	d.cwd = filepath.Join(d.project, "src")
	for typed, want := range map[string]string{"budget.csv": "../notes/2026/budget.csv", "../Plan.md": "../plan.md", "ap.py": "app.py", "../note": "../notes", "zebra": ""} {
		for _, command := range []string{"history", "diff", "diff now", "show", "show now", "restore"} {
			if typed == "../Plan.md" && d.text("Plan.md") != "(absent)" { // on a disk that ignores case
				continue
			}
			stdout, stderr, _ := d.try(append(strings.Fields(command), typed)...)
			if _, nearest, _ := strings.Cut(stdout+stderr, "Did you mean:"); strings.TrimSpace(nearest) != want {
				t.Errorf("%s %s:\n%s%s", command, typed, stdout, stderr)
			}
		}
	}
}
