package recovery

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestAFolderComesBackAsItWasAtAPoint(t *testing.T) {
	w := parallel(t)
	for _, name := range []string{"d/a", "d/b", "d/c"} {
		w.write(name, "0")
	}
	w.turn("first", func() { w.agentWrites("d/a", "1") })
	w.turn("second", func() { w.agentWrites("d/b", "2"); w.agentRemoves("d/c"); w.agentWrites("d/new", "2") })
	said := w.run("restore", "d", "--at", w.idOf("first"), "--yes")
	for _, name := range []string{"d/a", "d/b", "d/c"} {
		w.wantFile(name, "0")
	}
	w.wantFile("d/new", "2")
	w.wantIn(said, "added since, and stay:\n  d/new")
}

func TestATimeAfterATurnGivesWhatThatTurnLeft(t *testing.T) {
	w := parallel(t)
	w.write("a", "before")
	w.turn("first", func() { w.agentWrites("a", "after") })
	after := now()
	w.run("restore", "a", "--at", after, "--yes")
	w.wantFile("a", "after")

	// No point sees this edit until after the time that is asked for.
	w.write("a", "by hand")
	byHand := now()
	w.turn("second", func() { w.agentWrites("a", "later") })
	for at, want := range map[string]string{after: "after", byHand: "by hand"} {
		w.run("restore", "a", "--at", at, "--yes")
		w.wantFile("a", want)
	}
}

func TestAFileComesBackAsItWasBeforeTheTurn(t *testing.T) {
	w := parallel(t)
	w.put("notes.txt")
	w.turn("drafts", func() {
		for _, name := range []string{"notes.txt", "made.txt"} {
			w.agentWrites(name, "first draft")
			w.agentWrites(name, "second draft")
			w.agentRemoves(name)
		}
	})
	said := w.run("restore", "notes.txt")
	if w.wantFile("notes.txt", onlyCopy("notes.txt")); strings.Count(said, "--at ") != 2 {
		t.Errorf("the two drafts are not listed:\n%s", said)
	}
	w.wantIn(w.run("restore", "notes.txt", "--yes"), "Nothing to restore")
	w.run("restore", "made.txt")
	w.wantFile("made.txt", "second draft")
}

func TestTheFoldersThatAWriteMadeGoWithIt(t *testing.T) {
	w := parallel(t)
	w.put("a")
	before := w.tree()
	w.turn("write", func() { w.agentWrites("new/deep/b", "text"); w.agentWrites("new/deep/c", "text") })
	w.run("rewind", "--yes")
	w.wantTree(before, "after the rewind")
}

func TestADeletedFolderComesBackWithNoDoubt(t *testing.T) {
	w := parallel(t)
	w.put("notes/2026/ideas.md")
	w.turn("tidy", func() { w.agentRemoves("notes") })
	w.run("restore", "notes", "--at", w.idOf("rm -r 'notes'"))
	w.wantFile("notes/2026/ideas.md", onlyCopy("notes/2026/ideas.md"))
}

func TestAnIDStandsOnlyForWhatItsCallChanged(t *testing.T) {
	w := parallel(t)
	w.put("matches", "other")
	const command = "grep -rl X . | xargs sed -i d"
	w.turn("edit", func() { w.shell(command, func() { w.write("matches", "") }) })
	w.write("other", "by hand")
	w.run("restore", w.idOf(command), "--yes")
	w.wantFile("matches", onlyCopy("matches"))
	w.wantFile("other", "by hand")
}

func TestAProjectCannotKeepItselfOutOfPoints(t *testing.T) {
	w := parallel(t)
	w.put("a")
	w.write(".rmguard.toml", `skip = ["a"]`)
	w.programTurn("tidy", func() { w.remove("a") })
	w.in("..").run("rewind", "--yes")
	w.wantFile("a", onlyCopy("a"))
}

func TestWhatIsShreddedIsNotCopiedForThat(t *testing.T) {
	w := parallel(t)
	w.put("../papers/secret")
	w.turn("erase", func() { w.shell("shred -u ../papers/secret", func() { w.remove("../papers/secret") }) })
	w.exits(1, "restore", "../papers/secret")
}

func TestAFolderAboveProjectsGivesThemAndSaysWhatElseItLacks(t *testing.T) {
	w := parallel(t)
	app := w.in("../code/app")
	app.put("a", "../loose")
	app.run("checkpoint", "then")
	for _, folder := range []string{"..", "../.."} {
		app.write("a", "changed")
		app.wantIn(app.exits(1, "restore", folder, "--at", "then", "--yes"), "may not be exactly")
		app.wantFile("a", onlyCopy("a"))
	}
	w.exits(2, "keep", "~")
}

func TestAnAgentCannotCopyAProjectsSecretsElsewhere(t *testing.T) {
	w := parallel(t)
	w.write("app/.env", "TOKEN=made-up\n")
	w.programTurn("tidy", func() { w.remove("app") })
	agent := w.with("CLAUDE_CODE_SESSION_ID=one")
	agent.exits(1, "restore", "app", "--to", "../back")
	agent.exits(1, "restore", "app/.env", "--to", "../back")
	w.wantNone("../back/app/.env", "../back/.env")
	w.run("restore", "app/.env", "--to", "../back")
	agent.run("restore", "app")
}

func TestSeveralPathsAndADryRun(t *testing.T) {
	w := parallel(t)
	w.put("a", "dir/b", "c")
	w.programTurn("tidy", func() { w.remove("a", "dir", "c") })
	w.wantIn(w.run("restore", "a", "dir", "--dry-run"), "restore  a", "restore  dir/b")
	w.exits(1, "restore", "a", "never")
	w.wantNone("a", "dir")
	w.run("restore", "a", "dir")
	w.wantFile("dir/b", onlyCopy("dir/b"))
	w.wantNone("c")
}

func TestACheckpointNeedsNoAgent(t *testing.T) {
	w := parallel(t).makeRepository()
	w.put("local.env")
	before := w.tree()
	w.run("checkpoint", "Before", "lunch")
	w.remove("local.env")
	w.put("dir/new")
	w.write("main.go", "changed")
	after := w.tree()
	w.in("dir").run("rewind", "--at", "before lunch", "--yes")
	w.wantTree(before, "after the rewind")
	w.run("redo", "--yes")
	w.wantTree(after, "after the redo")
	w.exits(1, "rewind", "--at", "1 week ago", "--yes")
	w.exits(2, "rewind", "--at", "after lunch", "--yes")
}

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	w := parallel(t)
	w.write("a", "one")
	info, err := os.Stat(w.path("a"))
	w.must(err)
	w.programTurn("sneak", func() {
		w.write("a", "two")
		w.must(os.Chtimes(w.path("a"), time.Time{}, info.ModTime()))
	})
	w.run("rewind", "--yes")
	w.wantFile("a", "one")
}

func TestWhatIsRegenerableIsLeftOutUnlessGitTracksIt(t *testing.T) {
	w := parallel(t)
	w.put("node_modules/patched/index.js")
	w.makeRepository().put("node_modules/other/index.js", "src/__pycache__/a.pyc")
	w.programTurn("clean", func() { w.remove("node_modules", "src/__pycache__") })
	w.run("rewind", "--yes")
	w.wantFile("node_modules/patched/index.js", onlyCopy("node_modules/patched/index.js"))
	w.wantNone("src/__pycache__")
}

func TestLargeFilesInBuildFoldersAreKept(t *testing.T) {
	w := parallel(t).makeRepository()
	embeddings, release := noise(1, 20*mebibyte), noise(2, 20*mebibyte)
	w.write("out/embeddings.npy", embeddings)
	w.write("dist/release.tgz", release)
	w.turn("pack", func() {
		w.program(func() { w.write("out/embeddings.npy", "small") })
		w.shell("tar -czf dist/release.tgz main.go", func() { w.write("dist/release.tgz", "small") })
	})
	w.run("rewind", "--yes")
	w.wantFile("out/embeddings.npy", embeddings)
	w.wantFile("dist/release.tgz", release)
}

func TestARealBuildTreeCostsNextToNothing(t *testing.T) {
	w := parallel(t).makeRepository()
	for i := range 200 {
		name := fmt.Sprintf("target/debug/deps/crate%d%s", i, []string{".rlib", ""}[i%2])
		w.write(name, "\x7fELF"+noise(uint64(i), 4096))
		w.must(os.Truncate(w.path(name), 50*mebibyte))
	}
	if line := w.programTurn("build", func() { w.remove("target/debug/deps/crate1") }); line != "" || w.storeSize() > mebibyte {
		t.Errorf("the store holds %d bytes, and the line is %q", w.storeSize(), line)
	}
}

func TestAProjectKeepsItsPastWhenItIsMoved(t *testing.T) {
	w := parallel(t).makeRepository()
	w.put("local.env")
	w.programTurn("tidy", func() { w.remove("local.env") })
	w.move(".", "../renamed")

	w.must(os.Mkdir(w.root, 0o755))
	w.put("other.go")
	w.git("init", "-q", "--template=")
	w.commit()
	if entries := w.history(); len(entries) > 0 {
		t.Errorf("the stranger has a past: %+v", entries)
	}
	w.exits(1, "rewind", "--yes")
	w.exits(1, "restore", "local.env")
	w.wantNone("local.env")

	moved := w.in("../renamed")
	moved.run("rewind", "--yes")
	moved.wantFile("local.env", onlyCopy("local.env"))
	w.wantNone("local.env")
}

func TestAStrangerInAProjectsPlaceHasNoPast(t *testing.T) {
	w := parallel(t).makeRepository()
	w.put("local.env")
	w.programTurn("tidy", func() { w.remove("local.env") })
	id := w.idOf("tidy")
	w.remove(".")
	w.put("other.go")
	w.git("init", "-q", "--template=")
	w.commit()
	w.exits(1, "rewind", "--yes")
	w.exits(2, "rewind", id, "--yes")
	w.wantNone("local.env")
	w.run("restore", id, "--to", "../back")
	w.wantFile("../back/local.env", onlyCopy("local.env"))
}

func TestNothingIsWrittenThroughANewLink(t *testing.T) {
	w := parallel(t)
	w.put("dir/a", "../elsewhere/stays")
	w.shell("rm dir/a", func() { w.remove("dir") })
	if os.Symlink(w.path("../elsewhere"), w.path("dir")) != nil {
		t.Skip("this user cannot make links")
	}
	w.exits(1, "undo")
	w.wantNone("../elsewhere/a")
}

func TestUndoStepsBackThroughDeletesThatHappened(t *testing.T) {
	w := parallel(t)
	w.put("first", "declined", "second", "edited")
	w.agentRemoves("first")
	w.begin("Bash", map[string]any{"command": "rm declined"})
	w.agentRemoves("second")
	w.agentWrites("edited", "new")
	w.run("undo")
	w.wantNone("first")
	w.run("undo")
	w.wantFile("first", onlyCopy("first"))
	w.exits(1, "undo")
	w.wantFile("edited", "new")
}

func TestWithCheckpointsOffATurnHoldsWhatItsCallsSaved(t *testing.T) {
	w := parallel(t)
	w.run("config", "set", "checkpoints", "false")
	w.put("a", "b", "unseen")
	w.turn("work", func() { w.agentRemoves("a"); w.agentWrites("b", "new"); w.program(func() { w.remove("unseen") }) })
	w.run("rewind", "--yes")
	w.wantFile("a", onlyCopy("a"))
	w.wantFile("b", onlyCopy("b"))
	w.wantNone("unseen")
}
