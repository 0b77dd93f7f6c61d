package turns

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/hook/store"
	"rmguard/testdata/testkit"
)

// withHistory is a repository with a stash, a second branch, a nested repository and an ignored file.
func withHistory(t *testing.T) *world {
	w := newRepository(t)
	w.git("branch", "other")
	w.write("main.go", "stashed")
	w.git("stash", "-q")
	w.put("unpushed.go")
	w.commit()
	w.put("local.env", "lib/a.c")
	w.git("init", "-q", "--template=", "lib")
	return w
}

func (w *world) history() string {
	w.git("fsck", "--no-dangling")
	return w.git("log", "--all", "--format=%H %D") + w.git("stash", "list") + w.git("status", "--porcelain")
}

func TestARepositoryThatIsLostOrBrokenComesBack(t *testing.T) {
	for name, damage := range map[string]func(*world){
		"the whole project": func(w *world) { w.remove(".") },
		"its .git":          func(w *world) { w.remove(".git") },
		"its objects":       func(w *world) { w.remove(".git/objects") },
		"its refs":          func(w *world) { w.remove(".git/refs") },
		"its branch":        func(w *world) { w.write(".git/refs/heads/main", "") },
		"its HEAD":          func(w *world) { w.write(".git/HEAD", "nonsense") },
		"one object": func(w *world) {
			id := w.git("rev-parse", "HEAD:unpushed.go")
			w.remove(".git/objects/" + id[:2] + "/" + id[2:])
		},
		"made anew": func(w *world) {
			w.remove(".git")
			w.remove("lib")
			w.git("init", "-q", "-b", "main", "--template=")
			w.commit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := withHistory(t)
			w.must(os.Chmod(w.root, 0o700))
			history, top := w.history(), look(w.root)
			w.turn(func() { damage(w) })
			if plan := w.rewind(); len(left(plan))+len(plan.Commands) > 0 {
				t.Errorf("left %v, and suggests %q", left(plan), plan.Commands)
			}
			if w.history() != history || !w.exists("local.env") || !w.exists("lib/.git/HEAD") || look(w.root).Mode != top.Mode {
				t.Errorf("history is\n%s\nwant\n%s", w.history(), history)
			}
		})
	}
}

func TestAProjectThatIsLostWithNoEventComesBack(t *testing.T) {
	w := withHistory(t)
	history := w.history()
	w.prompt()
	w.remove(".")
	w.apply(Rewind(w.m, Request{Cwd: filepath.Dir(w.root)}))
	if w.history() != history {
		t.Errorf("history is\n%s\nwant\n%s", w.history(), history)
	}

	w.wantNothingToRewind()
	w.end()
	w.remove(".")
	w.must(Settle(w.m, w.path("main.go")))
	r, entries, err := hostAt(w.m, w.root).read()
	w.must(err)
	r.Close()
	if w.rewindTurn(entries[0].ID); entries[0].Kind != store.Between || w.history() != history {
		t.Errorf("after rewinding a %s, history is\n%s", entries[0].Kind, w.history())
	}
}

func TestARewindMovesNoRefAndSaysHowTo(t *testing.T) {
	for name, work := range map[string]func(*world){
		"commit":     func(w *world) { w.write("main.go", "new"); w.git("commit", "-qam", "new") },
		"reset":      func(w *world) { w.git("reset", "-q", "--hard", "HEAD~") },
		"empty":      func(w *world) { w.git("commit", "-q", "--allow-empty", "-m", "new") },
		"switch":     func(w *world) { w.git("switch", "-q", "other") },
		"branch":     func(w *world) { w.git("branch", "-D", "other") },
		"stash":      func(w *world) { w.git("stash", "clear") },
		"stash, and": func(w *world) { w.git("stash", "clear"); w.git("gc", "-q", "--prune=now") },
	} {
		t.Run(name, func(t *testing.T) {
			w := withHistory(t)
			refs := func() string { return w.git("for-each-ref") + w.git("symbolic-ref", "HEAD") }
			before, status := refs(), w.git("status", "--porcelain")
			w.turn(func() { work(w) })
			after := refs()
			plan := w.rewind()
			if refs() != after {
				t.Fatalf("refs moved:\n%s", refs())
			}
			for _, command := range plan.Commands {
				w.git(strings.Fields(command)[1:]...)
			}
			if w.git("fsck", "--no-dangling"); refs() != before || w.git("status", "--porcelain") != status {
				t.Errorf("after %q:\n%s\n%s", plan.Commands, refs(), w.git("status", "--porcelain"))
			}
		})
	}
}

func TestGitsHousekeepingIsNoChange(t *testing.T) {
	w := withHistory(t)
	if line := w.turn(func() { w.git("status"); w.git("gc", "-q") }); line != "" {
		t.Error(line)
	}
	w.wantNothingToRewind()
}

func TestANewRepositoryGoesWholeOrNotAtAll(t *testing.T) {
	for _, usedSince := range []bool{false, true} {
		t.Run("", func(t *testing.T) {
			w := newWorld(t)
			w.put("a")
			w.turn(func() { w.git("init", "-q", "--template="); w.commit() })
			if w.git("status"); usedSince {
				w.put("b")
				w.git("add", "b")
			}
			if w.rewind(); w.exists(".git") != usedSince {
				t.Fatalf(".git is there: %v", !usedSince)
			}
			if usedSince {
				w.git("fsck")
				w.git("show", "HEAD:a", ":b")
			}
		})
	}
}

func TestARewindIncludesWhatCallsLostOutsideTheWorkspace(t *testing.T) {
	w := newWorld(t)
	w.put("../deleted", "../rewritten", "../edited again", "../untouched")
	line := w.turn(func() {
		w.call(store.Deleted, w.path("../deleted"))
		w.remove("../deleted")
		w.call(store.Rewritten, w.path("../rewritten"), w.path("../edited again"), w.path("../untouched"))
		w.write("../rewritten", "one")
		w.write("../edited again", "one")
		w.call(store.Rewritten, w.path("../rewritten"))
		w.write("../rewritten", "two")
		w.put("scratch")
		w.call(store.Deleted, w.path("scratch"))
		w.remove("scratch")
	})
	w.wantMention(line, "deleted "+w.path("../deleted")+" and replaced ")
	w.write("../edited again", "by the person")
	plan := w.rewind()
	w.wantMention(w.read("../deleted")+w.read("../rewritten"), "second line\nthe only copy of ../rewritten")
	if len(plan.Steps) != 3 || len(left(plan)) != 1 || w.read("../edited again") != "by the person" {
		t.Errorf("the steps were %v", plan.Steps)
	}
}

func TestAFileChangedWhileThePersonIsAskedIsLeft(t *testing.T) {
	w := newWorld(t)
	w.turn(func() { w.put("new") })
	plan, err := Rewind(w.m, Request{Cwd: w.root})
	w.write("new", "by the person")
	if w.apply(plan, err); w.read("new") != "by the person" || left(plan)["new"] != changedAgain {
		t.Errorf("the steps were %v", plan.Steps)
	}
}

func TestRedoLeavesWhatChangedAfterTheRewind(t *testing.T) {
	w := newWorld(t)
	w.put("a", "b")
	w.turn(func() { w.remove("a"); w.remove("b") })
	w.rewind()
	w.write("a", "by the person")
	if plan := w.redo(); w.read("a") != "by the person" || w.exists("b") || left(plan)["a"] != changedAgain {
		t.Errorf("the steps were %v", plan.Steps)
	}
	if w.rewind(); !w.exists("b") {
		t.Error("the turn cannot be rewound a second time")
	}
}

func TestUnattendedItLeavesRmguardsSettingsAlone(t *testing.T) {
	w := newWorld(t)
	w.turn(func() { w.write(".rmguard.toml", `profile = "strict"`); w.put("a") })
	plan := w.apply(Rewind(w.m, Request{Cwd: w.root, Unattended: true}))
	if !w.exists(".rmguard.toml") || w.exists("a") {
		t.Errorf("the steps were %v", plan.Steps)
	}
}

func TestEachProjectHasItsOwnLastTurn(t *testing.T) {
	w := newWorld(t)
	other := w.as("two")
	other.root = w.root + "2"
	w.put("dir/a", "dir/b")
	other.put("a")
	w.turn(func() { w.remove("dir/a") })
	other.turn(func() { other.remove("a") })
	if w.apply(Rewind(w.m, Request{Cwd: w.path("dir")})); !w.exists("dir/a") || other.exists("a") {
		t.Error("the wrong turn was rewound")
	}
	if _, err := Redo(w.m, Request{Cwd: other.root}); err == nil {
		t.Error("the other project has something to redo")
	}
	testkit.Erase(t, other.root)
}

func TestARewindIsNotRecordedAgainAsAChangeBetweenTurns(t *testing.T) {
	w := newWorld(t)
	w.put("a")
	w.turn(func() { w.write("a", "agent"); w.put("new") })
	w.rewind()
	w.prompt()
	r, entries, err := hostAt(w.m, w.root).read()
	w.must(err)
	if r.Close(); len(entries) != 2 {
		t.Errorf("there are %d entries, the newest a %s", len(entries), entries[0].Kind)
	}
}

func TestANewFolderWithRegenerableFilesStaysAndIsNoConflict(t *testing.T) {
	w := newWorld(t)
	w.turn(func() { w.put("web/app/index.js", "web/app/node_modules/x.js") })
	plan := w.rewind()
	if w.wantMention(strings.Join(plan.Notes, ""), "as web does"); len(left(plan)) > 0 || w.exists("web/app/index.js") {
		t.Errorf("the steps were %v", plan.Steps)
	}
}
