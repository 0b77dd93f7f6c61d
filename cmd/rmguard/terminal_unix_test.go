//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"rmguard/cmd/internal/console"
	"rmguard/testdata/testkit"
)

func numberedLines(count int) (text string) {
	for i := range count {
		text += fmt.Sprintf("line %d.\n", i+1)
	}
	return text
}

func TestLongOutputGoesToThePager(t *testing.T) {
	testkit.Need(t, "less")
	atBothWidths(t, func(d *desk, columns int) {
		d.put("a.txt", numberedLines(60))
		for i := range 10 {
			d.put(fmt.Sprintf("old/%d.txt", i), "a shared phrase\n")
		}
		d.turn("Drop them", edits{"a.txt": "", "old": ""})
		screen := d.open(columns, "diff", "a.txt")
		d.wantNone(screen.Await("--- a.txt", "-line 1.", "\n:"), "-line 60.")
		screen.Type("G").Await("-line 60.", "(END)")
		if screen.Type("q").Wait() != 0 || !strings.Contains(screen.Sent(), "\x1b[31m-line 1.") {
			d.Fatalf("it failed, or has no colours: %q", screen.Sent())
		}

		short := d.open(columns, "history")
		short.Wait() // with no key, since it fits
		d.want(short.Text(), "seconds ago", "Drop them")

		hits := d.open(columns, "find", "shared phrase")
		hits.Await("a shared phrase", "\n:")
		d.want(d.run("forget", "a.txt", "--yes"), "Erased") // which needs the store to itself
		hits.Type("q").Wait()
	})
}

func TestPAGERAndNOCOLOR(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	plain := d.env
	for _, c := range []struct {
		variables  []string
		want       string
		hasColours bool
	}{
		{[]string{"PAGER=sed s/Tidy/Paged/"}, "Paged up", true},
		{[]string{"PAGER=no-such-pager"}, "Tidy up", true},
		{[]string{"PAGER=", "NO_COLOR=1"}, "Tidy up", false},
		{[]string{"TERM=dumb"}, "Tidy up", false},
	} {
		d.env = append(plain[:len(plain):len(plain)], c.variables...)
		screen := d.open(80, "history")
		if screen.Wait() != 0 || !strings.Contains(screen.Text(), c.want) || strings.Contains(screen.Sent(), "\x1b") != c.hasColours {
			t.Errorf("with %s: %q", c.variables, screen.Sent())
		}
	}
}

func TestLinesFitTheTerminal(t *testing.T) {
	atBothWidths(t, func(d *desk, columns int) {
		d.env = append(d.env, "PAGER=")
		name := strings.Repeat("folder/", 28) + "日本語.txt"
		d.put(name, strings.Repeat("幅 ", 50)+"the needle"+strings.Repeat(" more", 50)+"\n")
		d.turn(strings.Repeat("A long prompt. ", 20), edits{name: "short\n"})
		for command, want := range map[string]string{"history": "A long prompt", "diff --stat": "日本語.txt", "find needle": "needle"} {
			screen := d.open(columns, strings.Fields(command)...)
			screen.Wait()
			d.want(screen.Sent(), want)
			for line := range strings.Lines(screen.Sent()) {
				isToCopy := strings.Contains(line, "rmguard restore")
				if ansi.StringWidth(strings.TrimSpace(line)) > columns && !isToCopy {
					d.Errorf("%s: this does not fit: %s", command, line)
				}
			}
		}
	})
}

func TestTheQuestions(t *testing.T) {
	atBothWidths(t, func(d *desk, columns int) {
		d.twoTurns()
		ask := func(command, keys string, exitCode int, parts ...string) string {
			d.Helper()
			screen := d.open(columns, strings.Fields(command)...)
			screen.Await(append(parts, "[y/N]")...)
			if got := screen.Type(keys).Wait(); got != exitCode {
				d.Fatalf("%s: exit code %d\n%s", command, got, screen.Text())
			}
			return screen.Text()
		}
		for _, no := range []string{"n\r", "\r", "yesterday\r", "\x04"} {
			d.want(ask("restore plan.md", no, console.ExitNo, "replace  plan.md"), "\nNothing was changed.")
		}
		ask("restore plan.md", "\x03", -1)
		d.wantFiles(edits{"plan.md": laterPlan})
		d.want(ask("restore plan.md", "Y\r", 0), "Restored 1 file")
		d.wantFiles(edits{"plan.md": firstPlan})

		ask("rewind", "n\r", console.ExitNo, "Tidy up", "restore  notes/call.txt", "remove   src/new.py")
		d.wantFiles(edits{"src/new.py": "new\n"})
		ask("rewind", "yes\r", 0)
		d.wantFiles(edits{"src/new.py": "", "src/app.py": "one\n", "notes/call.txt": "the printer\n"})

		ask("forget src/new.py", "n\r", console.ExitNo, "Erase every saved version of src/new.py")
		d.want(d.run("find", "--name", "new.py"), "gone")
		ask("forget src/new.py", "y\r", 0)
		if stdout, _, exitCode := d.try("find", "--name", "new.py"); exitCode != console.ExitNo {
			d.Fatalf("it is still saved:\n%s", stdout)
		}
	})
}

// withFolders gives the home a Documents and a Desktop, and leaves no agent's client on the PATH.
func (d *desk) withFolders() {
	d.env = append(d.env, "PATH="+d.bin)
	d.edit(edits{"../.claude/settings.json": "{}\n", "../Documents/taxes.txt": "receipts\n", "../Desktop/list.txt": "milk\n"})
}

func TestInstallOffersToKeepDocumentsAndDesktop(t *testing.T) {
	atBothWidths(t, func(d *desk, columns int) {
		d.withFolders()
		screen := d.open(columns, "install", "claude")
		screen.Await("Keep earlier versions of", "[y/N]")
		isDocumentsFirst := strings.Contains(screen.Sent(), "Documents too (1 file, 9 B)?")
		screen.Type(map[bool]string{true: "y\rn\r", false: "n\ry\r"}[isDocumentsFirst]).Wait()
		d.want(screen.Sent(), "Desktop too (1 file, 5 B)?", "Saved")
		d.edit(edits{"../Documents/taxes.txt": "", "../Desktop/list.txt": ""})
		d.want(d.run("find", "receipts"), "~/Documents/taxes.txt:1", "gone")
		if stdout, _, exitCode := d.try("find", "milk"); exitCode != console.ExitNo {
			d.Fatalf("the Desktop is kept too:\n%s", stdout)
		}
		again := d.open(columns, "install", "claude")
		again.Wait()
		d.wantNone(again.Sent(), "[y/N]")
	})
}

func TestWithNoTerminalNothingPagesColoursOrAsks(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	d.withFolders()
	d.env = append(d.env, "PAGER=echo >"+filepath.Join(d.project, "paged"))
	for command, want := range map[string]int{
		"history": 0, "show": 0, "diff": 0, "diff --stat": 0, "find friday": 0, "install claude": 0,
		"restore plan.md": console.ExitNo, "rewind": console.ExitNo, "forget plan.md": console.ExitNo,
	} {
		program := d.command("rmguard", strings.Fields(command)...)
		program.Stdin = strings.NewReader("y\ny\ny\n")
		out, _ := program.CombinedOutput()
		if d.wantNone(string(out), "\x1b", "\r", "[y/N]", " ago"); program.ProcessState.ExitCode() != want || len(out) == 0 {
			t.Errorf("%s: exit code %d\n%s", command, program.ProcessState.ExitCode(), out)
		}
	}
	d.wantFiles(edits{"paged": "", "plan.md": laterPlan, "src/new.py": "new\n"})
	d.wantNone(d.text("../.rmguard/config.toml"), "Documents")
}

func TestOddNamesAndContentsStayText(t *testing.T) {
	atBothWidths(t, func(d *desk, columns int) {
		d.env = append(d.env, "PAGER=")
		d.put(oddName, oddText)
		d.prompt("Drop \x1b]0;title\a it")
		d.call("./drop '\x1b]0;title\a'", func() { d.edit(edits{oddName: ""}) })
		d.endTurn()
		const name, text = `odd \x1b]0;title\a\n'$(touch ran)' 日本語\u202e.txt`, `before \x1b[2J\x1b]0;title\a שלום after`
		isText := func(screen *testkit.Screen) {
			d.Helper()
			d.wantNone(screen.Sent(), "\x1b]0;", "before \x1b[2J", "\u202e")
		}
		for _, c := range []struct {
			args []string
			want string
		}{
			{[]string{"history"}, name}, {[]string{"show"}, text}, {[]string{"show", oddName}, text}, {[]string{"diff"}, text},
			{[]string{"diff", "--stat"}, "日本語"}, {[]string{"find", "שלום"}, text}, {[]string{"find", "--name", "日本"}, name},
			{[]string{"restore", oddName, "--dry-run"}, name}, {[]string{"rewind", "--dry-run"}, name}, {[]string{"diff", oddName + "x"}, name},
		} {
			screen := d.open(columns, c.args...)
			screen.Wait()
			d.want(screen.Text(), c.want)
			isText(screen)
		}
		screen := d.open(columns, "browse")
		screen.Await(name, text)
		screen.Type("/שלום"+enter).Await("esc all", text)
		screen.Type("r").Await(name, "[y/N]")
		screen.Type("y").Await("enter back")
		screen.Type("q").Wait()
		isText(screen)
		d.wantFiles(edits{oddName: oddText})
	})
}
