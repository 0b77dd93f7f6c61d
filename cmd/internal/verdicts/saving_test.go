package verdicts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/hook/consent"
	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/retain"
	"rmguard/hook/rewind"
	"rmguard/hook/store/catalog"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

// desk is the cases' world on the real disk, where the hook judges and saves. No command is run.
type desk struct {
	*testing.T
	machine        testkit.WithHome
	app, guardsDir string
}

func newDesk(t *testing.T, settings string) desk {
	home := newRealWorld(t)
	d := desk{t, testkit.WithHome{Machine: host.Machine(), Dir: home}, home + "/code/app", filepath.FromSlash(home + "/.rmguard")}
	testkit.Put(t, filepath.Join(d.guardsDir, "config.toml"), settings)
	return d
}

func (d desk) put(text string, names ...string) {
	for _, name := range names {
		testkit.Put(d, filepath.FromSlash(d.app+"/"+name), text)
	}
}

func (d desk) commit(names ...string) {
	d.put("committed", names...)
	testkit.Git(d, d.app, append([]string{"add", "-f"}, names...)...)
	testkit.Git(d, d.app, "commit", "-m", "more")
}

// ask puts a command to check and to the hook, which must agree.
func (d desk) ask(command string) (hook.Reply, hook.Verdict) {
	d.Helper()
	verdict := hook.Rehearse(d.machine, hook.Request{Command: command, Cwd: d.app})
	reply := d.send("Bash", map[string]string{"command": command})
	if refused := verdict.Refused(); (refused != nil) != (reply.Exit != 0) {
		d.Errorf("%s: check says %+v, and the hook %+v", command, refused, reply)
	}
	return reply, verdict
}

func (d desk) send(tool string, input map[string]string) hook.Reply {
	payload, _ := json.Marshal(map[string]any{"cwd": d.app, "tool_name": tool, "tool_input": input})
	return (&hook.Hook{Machine: d.machine}).Run(strings.NewReader(string(payload)))
}

// wantSaved compares the files in the store, and empties it.
func (d desk) wantSaved(want string) {
	d.Helper()
	back := d.TempDir()
	undoAll(d, d.machine, back)
	var got []string
	_ = filepath.WalkDir(back, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, entry.Name())
		}
		return nil
	})
	slices.Sort(got)
	if strings.Join(got, " ") != want {
		d.Errorf("saved %q, want %q", got, want)
	}
	_, _ = retain.PurgeAll(catalog.Layout(d.guardsDir))
}

// undoAll brings back what each call was about to destroy, in a folder of its own or, with none, in its place.
func undoAll(t testing.TB, m paths.Machine, into string) {
	t.Helper()
	s := record.Locate(m, m.Home(), m.Home())
	if disk.KindAt(s.Layout.Undo()) != disk.Folder {
		return
	}
	r, err := s.Open(catalog.Shared, time.Time{})
	if err == nil {
		defer r.Close()
		err = r.Absorb()
	}
	if err != nil {
		t.Fatal(err)
	}
	for loss := range rewind.Losses(history.Load(r, r.All(), "", 0)) {
		wish := rewind.Wish{Asker: rewind.Asker{IsPerson: true, Overrides: func([]string) bool { return true }}}
		if into != "" {
			wish.To = filepath.ToSlash(filepath.Join(into, loss.ID))
		}
		plan, err := rewind.Undo(loss.Entry, wish)
		if err == nil {
			_, err = plan.Run(nil)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (d desk) wantLogged(text string) {
	d.Helper()
	if log, _ := os.ReadFile(filepath.Join(d.guardsDir, "log.jsonl")); !strings.Contains(string(log), text) {
		d.Errorf("the log lacks %q:\n%s", text, log)
	}
}

func (d desk) wantPass(command, saved string) hook.Verdict {
	d.Helper()
	reply, verdict := d.ask(command)
	if reply != (hook.Reply{}) {
		d.Errorf("%s: %+v", command, reply)
	}
	d.wantSaved(saved)
	return verdict
}

func (d desk) wantRefusal(command, why string) {
	d.Helper()
	if reply, _ := d.ask(command); !strings.Contains(reply.Stderr, why) {
		d.Errorf("%s: want %q, got %+v", command, why, reply)
	}
}

func TestWhatGitTracksIsNeverRegenerable(t *testing.T) {
	d := newDesk(t, "")
	d.commit("node_modules/patched/index.js", "src/golden.pyc")
	d.put("made", "src/other.pyc")
	for _, version := range []string{"2", "4"} {
		testkit.Git(t, d.app, "update-index", "--index-version", version)
		d.wantPass("rm -rf node_modules .venv", "index.js")
		d.wantPass("find . -name '*.pyc' -delete", "golden.pyc")
		d.wantPass("rm -r src", "golden.pyc main.go u.go")
	}
}

func TestWhatGitHoldsNeedNotFit(t *testing.T) {
	d := newDesk(t, "[limits]\nundo_save_files = 3\n")
	d.commit("data/a", "data/b", "data/c", "data/d", "data/e")
	d.put("mine", "data/a", "data/new")
	d.wantPass("rm -r data", "a new")
	d.wantPass("rm data/*", "a new")
	d.wantLogged("git holds it unchanged")
	d.put("mine", "data/b", "data/c")
	d.wantRefusal("rm -r data", "[too-big-to-undo]")
	d.wantSaved("")
}

func TestADamagedRepositoryHoldsNothing(t *testing.T) {
	for _, part := range []string{"objects", "refs", "index"} {
		d := newDesk(t, "[limits]\nundo_save_files = 3\n")
		d.commit("data/a", "data/b", "data/c", "data/d", "data/e")
		testkit.Erase(t, filepath.Join(d.app, ".git", part))
		d.wantRefusal("rm -r data", "[too-big-to-undo]")
		d.wantRefusal("rm data/*", "[too-big-to-undo]")
	}
}

func TestAListThatCannotBeWorkedOutSavesWhatGitLacks(t *testing.T) {
	d := newDesk(t, "")
	d.put("mine", "docs/deep/er/draft.md")
	d.wantPass("grep -rl x docs | xargs rm", "a.md draft.md")
	var many []string
	for i := range 400 {
		many = append(many, fmt.Sprint("docs/pages/", i))
	}
	d.commit(many...)
	d.wantPass("grep -rl x docs | xargs rm", "draft.md")
}

func TestALiftedRefusalIsSaved(t *testing.T) {
	d := newDesk(t, "[limits]\nundo_save_mib = 1\n")
	d.put(strings.Repeat("x", 2<<20), "data/large")
	d.put("mine", "data/small")
	if err := consent.Suspend(d.guardsDir, time.Hour, time.Now()); err != nil {
		t.Fatal(err)
	}
	for command, saved := range map[string]string{"rm ~/Pictures/*": "a.jpg", "git reset --hard": "main.go", "rm -r data": "small"} {
		if reply := d.send("Bash", map[string]string{"command": command}); reply != (hook.Reply{}) {
			t.Errorf("%s: %+v", command, reply)
		}
		d.wantSaved(saved)
		if by := hook.Rehearse(d.machine, hook.Request{Command: command, Cwd: d.app}).LiftedBy; by != "a suspension" {
			t.Errorf("%s: check says that it is lifted by %q", command, by)
		}
	}
	d.wantLogged(`large","reason":"over 1 MiB"`)
}

func TestAStoreThatCannotBeWrittenStopsDeletesButNotEdits(t *testing.T) {
	d := newDesk(t, `disable = ["git-discard"]`)
	testkit.Put(t, filepath.Join(d.guardsDir, "undo"), "in the way")
	for _, command := range []string{"rm notes.txt", "git checkout src", "echo > ~/.bashrc"} {
		d.wantRefusal(command, "rmguard doctor")
	}
	if reply, _ := d.ask("rm -r build node_modules"); reply != (hook.Reply{}) {
		t.Errorf("%+v", reply)
	}
	shell, verdict := d.ask("echo > notes.txt")
	for _, reply := range []hook.Reply{shell, d.send("Write", map[string]string{"file_path": d.app + "/notes.txt", "content": ""})} {
		if reply.Exit != 0 || !strings.Contains(reply.Stdout, `"systemMessage":"rmguard: no copy was kept`) {
			t.Errorf("%+v", reply)
		}
	}
	if saving := verdict.Findings[0].Saving; saving.Files != 0 || saving.UnsavedWhy == "" {
		t.Errorf("%+v", saving)
	}
	d.wantLogged(`"kind":"not-saved"`)
}

func TestASmallSaveOutlastsItsTimeLimit(t *testing.T) {
	d := newDesk(t, "[limits]\nundo_save_ms = 1\n")
	for i := range 500 {
		d.put("mine", fmt.Sprint("data/", i))
	}
	if reply, _ := d.ask("rm -r data"); reply != (hook.Reply{}) {
		t.Errorf("%+v", reply)
	}
}

func TestWhatPassesUnsavedIsSaid(t *testing.T) {
	d := newDesk(t, "[limits]\nundo_save_mib = 1\n")
	d.put(strings.Repeat("x", 2<<20), "train.log", "model.pt")
	d.put("rm model.pt", "tidy.sh")
	for command, why := range map[string]string{
		"rm train.log": "probably regenerable", "sh tidy.sh": "over 1 MiB", "shred -u notes.txt": "beyond recovery",
		`rm "$(tool).bak"`: "cannot be worked out",
	} {
		findings := d.wantPass(command, "").Findings
		if got := findings[len(findings)-1].Saving; got.Files > 0 || !strings.Contains(got.UnsavedWhy, why) {
			t.Errorf("%s: %+v", command, got)
		}
		d.wantLogged(why)
	}
}

func TestALargeDeleteThatFreesNothingIsSaid(t *testing.T) {
	d := newDesk(t, "")
	d.put("", "video.mp4")
	if err := os.Truncate(filepath.FromSlash(d.app+"/video.mp4"), 100<<20); err != nil {
		t.Fatal(err)
	}
	if _, verdict := d.ask("rm video.mp4"); verdict.Findings[0].Saving.HeldBytes != 100<<20 {
		t.Errorf("%+v", verdict.Findings[0].Saving)
	}
	d.wantLogged(`"kind":"still-held"`)
}

func TestGitCannotTakeWhatTheGuardKeeps(t *testing.T) {
	d := newDesk(t, `disable = ["git-discard"]`+"\n"+`read_only = ["**/.env"]`)
	d.wantRefusal("git clean -fdx", "[protected-path]")
	d.put(`protect = ["docs"]`, ".rmguard.toml")
	d.wantRefusal("git clean -f", "[self-protection]")
	d.wantPass("git clean -f notes.txt", "notes.txt")
}
