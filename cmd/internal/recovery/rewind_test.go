package recovery

import (
	"os"
	"strings"
	"testing"
	"time"

	"rmguard/hook/disk"
)

// withHistory is a repository with a stash, a second branch, a nested repository and an ignored file.
func withHistory(t *testing.T) *world {
	w := parallel(t).makeRepository()
	w.git("branch", "other")
	w.write("main.go", "stashed")
	w.git("stash", "-q")
	w.put("unpushed.go")
	w.commit()
	w.put("local.env", "lib/a.c")
	w.git("init", "-q", "--template=", "lib")
	return w
}

func (w *world) gitHistory() string {
	w.git("fsck", "--no-dangling")
	return w.git("log", "--all", "--format=%H %D") + w.git("stash", "list") + w.git("status", "--porcelain")
}

// followAdvice runs the commands that a rewind has suggested.
func (w *world) followAdvice(said string) {
	_, advice, _ := strings.Cut(said, "To move git's refs back, run:\n")
	for line := range strings.Lines(advice) {
		if arguments, isGit := strings.CutPrefix(line, "  git "); isGit {
			w.git(strings.Fields(arguments)...)
		}
	}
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
			id := strings.TrimSpace(w.git("rev-parse", "HEAD:unpushed.go"))
			w.remove(".git/objects/" + id[:2] + "/" + id[2:])
		},
		"made anew": func(w *world) {
			w.remove(".git", "lib")
			w.git("init", "-q", "-b", "main", "--template=")
			w.commit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := withHistory(t)
			history, before := w.gitHistory(), w.tree()
			w.programTurn("damage", func() { damage(w) })
			if said := w.run("rewind", "--yes"); strings.Contains(said, "To move git's refs") || strings.Count(said, "\n") > 12 {
				t.Error(said)
			}
			if w.wantTree(before, "after the rewind"); w.gitHistory() != history {
				t.Errorf("history is\n%s\nwant\n%s", w.gitHistory(), history)
			}
		})
	}
}

func TestAProjectThatIsLostWithNoEventComesBack(t *testing.T) {
	w := withHistory(t)
	history := w.gitHistory()
	w.prompt("work")
	w.begin("Bash", map[string]any{"command": "./tool"})
	w.remove(".")
	w.run("rewind", "--yes")
	w.end()
	w.remove(".")
	if w.run("restore", "project"); w.gitHistory() != history {
		t.Errorf("history is\n%s\nwant\n%s", w.gitHistory(), history)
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
			w.programTurn(name, func() { work(w) })
			after := refs()
			said := w.run("rewind", "--yes")
			if refs() != after {
				t.Fatalf("refs moved:\n%s", refs())
			}
			w.followAdvice(said)
			if w.git("fsck", "--no-dangling"); refs() != before || w.git("status", "--porcelain") != status {
				t.Errorf("after\n%s\n%s\n%s", said, refs(), w.git("status", "--porcelain"))
			}
		})
	}
}

func TestEveryStashThatATurnTookCanBePutBack(t *testing.T) {
	for _, command := range []string{"stash clear", "stash pop -q", "stash drop -q stash@{1}"} {
		t.Run(command, func(t *testing.T) {
			w := parallel(t).makeRepository()
			for _, text := range []string{"one", "two", "three"} {
				w.write("main.go", text)
				w.git("stash", "-q")
			}
			before := strings.Fields(w.git("stash", "list", "--format=%H"))
			w.programTurn("drop", func() { w.git(strings.Fields(command)...) })
			w.followAdvice(w.run("rewind", "--yes"))
			for _, commit := range before {
				if after := w.git("stash", "list", "--format=%H"); strings.Count(after, commit) != 1 {
					t.Errorf("%s is not once among\n%s", commit, after)
				}
			}
		})
	}
}

func TestALostSubmoduleOrWorktreeComesBack(t *testing.T) {
	for name, lost := range map[string][]string{"lib": {".git/modules", "lib"}, "../tree": {".git/worktrees"}} {
		t.Run(name, func(t *testing.T) {
			w := parallel(t).makeRepository()
			w.in("lib").makeRepository()
			w.git("submodule", "-q", "add", "./lib", "lib")
			w.git("submodule", "-q", "absorbgitdirs")
			w.git("worktree", "add", "-q", "../tree")
			before := w.git("-C", name, "log", "--format=%H")
			w.programTurn("lose", func() { w.remove(lost...) })
			if w.run("rewind", "--yes"); w.git("-C", name, "log", "--format=%H") != before {
				t.Error("its history differs")
			}
		})
	}
}

func TestGitsHousekeepingIsNoChange(t *testing.T) {
	w := withHistory(t)
	w.git("worktree", "add", "-q", "--detach", "../trees/one")
	if line := w.programTurn("gc", func() { w.git("status"); w.git("gc", "-q"); w.git("worktree", "remove", "../trees/one") }); line != "" {
		t.Error(line)
	}
	w.exits(1, "rewind", "--yes")
}

func TestANewRepositoryGoesWholeOrNotAtAll(t *testing.T) {
	for _, isUsedSince := range []bool{false, true} {
		t.Run("", func(t *testing.T) {
			w := parallel(t)
			w.put("a")
			w.programTurn("init", func() { w.git("init", "-q", "--template="); w.commit() })
			if w.git("status"); isUsedSince {
				w.put("b")
				w.git("add", "b")
			}
			if said, _ := w.try("rewind", "--yes"); w.has(".git") != isUsedSince {
				t.Fatal(said)
			}
			if isUsedSince {
				w.git("fsck")
				w.git("show", "HEAD:a", ":b")
			}
		})
	}
}

func TestARewindIncludesWhatCallsLostOutsideTheProject(t *testing.T) {
	w := parallel(t)
	w.put("../notes/deleted", "../notes/rewritten", "../notes/edited again")
	w.turn("outside", func() {
		w.agentRemoves("../notes/deleted")
		w.agentWrites("../notes/rewritten", "one")
		w.agentWrites("../notes/rewritten", "two")
		w.agentWrites("../notes/edited again", "one")
	})
	w.write("../notes/edited again", "by the person")
	w.exits(1, "rewind", "--yes")
	w.wantFile("../notes/deleted", onlyCopy("../notes/deleted"))
	w.wantFile("../notes/rewritten", onlyCopy("../notes/rewritten"))
	w.wantFile("../notes/edited again", "by the person")
}

func TestRedoLeavesWhatChangedAfterTheRewind(t *testing.T) {
	w := parallel(t)
	w.put("a", "b")
	w.programTurn("remove", func() { w.remove("a", "b") })
	w.run("rewind", "--yes")
	w.write("a", "by the person")
	w.exits(1, "redo", "--yes")
	w.wantFile("a", "by the person")
	w.wantNone("b")
	w.try("rewind", "--yes")
	w.wantFile("b", onlyCopy("b"))
}

func TestUnattendedItLeavesRmguardsSettingsAlone(t *testing.T) {
	w := parallel(t)
	w.programTurn("tighten", func() { w.write(".rmguard.toml", `profile = "strict"`); w.put("a") })
	w.wantIn(w.exits(1, "rewind", "--yes"), ".rmguard.toml ([self-protection]")
	w.wantNone("a")
}

func TestEachProjectHasItsOwnLastTurn(t *testing.T) {
	w := parallel(t)
	other := w.other().in("../other")
	w.put("dir/a", "dir/b")
	other.put("a")
	w.programTurn("here", func() { w.remove("dir/a") })
	other.programTurn("there", func() { other.remove("a") })
	w.in("dir").run("rewind", "--yes")
	w.wantFile("dir/a", onlyCopy("dir/a"))
	other.wantNone("a")
	other.exits(1, "redo", "--yes")
	if w.prompt("go on"); len(w.history()) != 3 {
		t.Errorf("not only a call, its turn and the rewind:\n%s", w.run("history"))
	}
}

func TestANewFolderWithRegenerableFilesStaysAndIsNoConflict(t *testing.T) {
	w := parallel(t)
	w.programTurn("scaffold", func() { w.put("web/app/index.js", "web/app/node_modules/x.js") })
	w.wantIn(w.run("rewind", "--yes"), "regenerable")
	w.wantNone("web/app/index.js")
}

func TestWhatWasMovedInFromOutsideStays(t *testing.T) {
	w := parallel(t)
	w.put("../papers/thesis.txt", "../photos/a.jpg", "../photos/more/b.jpg", "old")
	if disk.IdentityOf(w.path("old")).Born == 0 {
		t.Skip("this volume does not record when a file was made")
	}
	now()
	w.programTurn("gather", func() {
		w.move("../papers/thesis.txt", "thesis.txt")
		w.move("../photos", "photos")
		w.move("old", "renamed")
		w.write("renamed", "and then edited")
		w.put("photos/index.html", "unpacked")
		w.must(os.Chtimes(w.path("unpacked"), time.Time{}, time.Unix(1e9, 0)))
	})
	w.wantIn(w.exits(1, "rewind", "--yes"), "thesis.txt (it was moved here")
	w.wantFile("photos/more/b.jpg", onlyCopy("../photos/more/b.jpg"))
	w.wantFile("old", onlyCopy("old"))
	w.wantNone("renamed", "unpacked", "photos/index.html")
}

func TestARenamedFileStaysIfItsOldNameCannotComeBack(t *testing.T) {
	w := parallel(t)
	w.configure("undo_keep_mib = 4")
	w.write("data.bin", noise(1, 2*mebibyte))
	w.programTurn("rename", func() { w.move("data.bin", "data2.bin") })
	w.exits(1, "rewind", "--yes")
	w.wantFile("data2.bin", noise(1, 2*mebibyte))
}
