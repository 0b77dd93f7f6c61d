package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/hook/agent"
	"rmguard/testdata/testkit"
)

// chore is the program in testdata/chore.
const chore = "/opt/chore/chore"

// buildChore returns a folder that holds it.
func buildChore(t *testing.T, goos string) string {
	dir := t.TempDir()
	build := exec.Command("go", "build", "-o", dir+"/", "./testdata/chore")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir
}

func withChore(t *testing.T) (sandbox testkit.Sandbox) {
	if !testkit.Inside() {
		sandbox.ReadOnly = map[string]string{"/opt/chore": buildChore(t, "linux")}
	}
	return sandbox
}

// patientLimits leaves time for every point on a loaded machine.
const patientLimits = "[limits]\ncheckpoint_ms = 20000\nundo_save_ms = 4000\n"

func installPatient(t *testing.T, arguments ...string) {
	t.Helper()
	testkit.Put(t, home+"/.rmguard/config.toml", patientLimits)
	run(t, 0, append([]string{"rmguard", "install"}, arguments...)...)
}

var offeredRewind = regexp.MustCompile("rmguard: this call deleted made\\.txt[^`]*`rmguard (rewind \\w+ --yes)`")

func TestWhatProgramsDoInATurnComesBack(t *testing.T) {
	sandbox := withChore(t)
	for _, c := range append(allClients(), kimi, droid, grok, augment) {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, sandbox) {
				return
			}
			testkit.Put(t, project+"/notes.txt", "an hour of notes\n")
			testkit.Put(t, project+"/.env", "TOKEN=only-here\n")
			testkit.Put(t, project+"/.gitignore", ".env\n")
			before := workingTree(t)
			installPatient(t)
			turn := c.turn(t, "run the suite",
				step{command: chore + " write made.txt fresh"},
				step{command: chore + " remove made.txt"},
				step{command: chore + " remove notes.txt write .env reset write more.txt more fail"})
			if exists(project+"/made.txt") || exists(project+"/notes.txt") {
				t.Fatalf("the program did not run: %q", turn.told)
			}
			if strings.Contains(turn.requests, "rmguard: this turn") {
				t.Error("the model heard the person's line")
			}

			record := agent.Name(strings.TrimSuffix(c.name, "2")).Record()
			back := "restore made.txt"
			if record.Replies.Context != "" {
				offer := offeredRewind.FindStringSubmatch(turn.requests)
				if offer == nil {
					t.Fatalf("the model was not told: %q\n%s", turn.told, run(t, 0, "rmguard", "history"))
				}
				if back = offer[1]; c.name != "droid" { // which has no event after a failure
					mentions(t, turn.requests, "rmguard: this call deleted notes.txt and replaced .env")
				}
			}
			run(t, 0, append([]string{"rmguard"}, strings.Fields(back)...)...)
			holds(t, project+"/made.txt", "fresh\n")
			run(t, 0, "rmguard", "redo", "--yes")

			if c.name == "augment" { // which has no event for a prompt, and so no turns
				run(t, 0, "rmguard", "restore", "notes.txt")
				return
			}
			plan := run(t, 0, "rmguard", "rewind", "--yes")
			if strings.Contains(plan, "interrupted") {
				t.Errorf("the end of the turn was missed:\n%s", plan)
			}
			expectTree(t, plan, before)
		})
	}
}

// workingTree describes the project without its .git.
func workingTree(t *testing.T) string {
	lines := strings.SplitAfter(testkit.Snapshot(t, project, false), "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, `"/.git/`) }), "")
}

func expectTree(t *testing.T, after, want string) {
	t.Helper()
	if got := workingTree(t); got != want {
		t.Fatalf("after %s\nthe tree is\n%s\nwant\n%s", after, got, want)
	}
}

// turnIDs returns the ids of the project's turns by their prompts.
func turnIDs(t *testing.T) map[string]string {
	t.Helper()
	var entries []struct{ ID, Kind, Prompt string }
	if err := json.Unmarshal([]byte(run(t, 0, "rmguard", "history", "--json")), &entries); err != nil {
		t.Fatal(err)
	}
	ids := map[string]string{}
	for _, e := range entries {
		if e.Kind == "turn" {
			ids[e.Prompt] = e.ID
		}
	}
	return ids
}

func TestEachEarlierPointOfAConversationComesBack(t *testing.T) {
	sandbox := withChore(t)
	for _, c := range []client{claude, codex} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, sandbox) {
				return
			}
			run(t, 0, "sh", "-ec", `mkdir -p src/lib empty; echo one >src/main.c; echo exit >'src/lib/a b é.sh'; chmod 750 src/lib/*
				ln -s main.c src/link; echo .env >.gitignore; echo A=1 >.env; git add .; echo mine >notes.txt`)
			testkit.Git(t, project, "commit", "-m", "first")
			installPatient(t)

			trees := map[string]string{}
			play := func(c client, text string, steps ...step) {
				trees[text] = workingTree(t)
				if told := c.turn(t, text, steps...).told; workingTree(t) == trees[text] {
					t.Fatalf("nothing changed: %q", told)
				}
			}
			edit := func(file, old, text string, then ...step) []step {
				return append(c.replace(project+"/"+file, old, text), then...)
			}
			play(c, "first", edit("src/main.c", "one", "two", step{command: chore + " write gen/a.c made write .env A=2 remove empty"})...)
			play(c.resumed(), "second", edit("gen/a.c", "made", "edited", step{command: chore + " remove src/lib remove src/link write src/link plain"},
				step{command: "git add -A && git -c user.name=dev -c user.email=dev@example.invalid commit -qm second"})...)
			testkit.Put(t, project+"/notes.txt", "more\n")
			play(c.resumed(), "third", edit("notes.txt", "more", "theirs", step{command: chore + " remove gen write gen file remove .env fail"})...)
			last, ids := workingTree(t), turnIDs(t)

			for _, text := range []string{"second", "first", "third"} {
				expectTree(t, run(t, 0, "rmguard", "rewind", "--at", ids[text], "--yes"), trees[text])
			}
			for range trees {
				run(t, 0, "rmguard", "redo", "--yes")
			}
			expectTree(t, "three redos", last)
			run(t, 0, "git", "fsck", "--strict")

			const changed = "a rewind or restore has changed these files, so read them again before you rely on them: "
			if sent := c.resumed().turn(t, "go on").requests; !listsSkill.MatchString(sent) || strings.Contains(sent, changed) {
				t.Error("the skill is not listed, or the model was told of changes that were taken back")
			}
			typed := c.resumed().turn(t, "rmguard rewind")
			if expectTree(t, typed.output, trees["third"]); typed.requests != "" {
				t.Error("the typed command reached the model")
			}
			mentions(t, c.resumed().turn(t, "go on").requests, changed+".env (back), gen/a.c (back), notes.txt (changed).")

			run(t, 0, "rmguard", "restore", "src/main.c", "--at", ids["first"], "--yes")
			mentions(t, c.resumed().turn(t, "go on").requests, changed+"src/main.c (changed).")
			if count := strings.Count(c.resumed().turn(t, "go on").requests, changed); count != 2 {
				t.Errorf("the conversation holds the line %d times, want 2", count)
			}
		})
	}
}
