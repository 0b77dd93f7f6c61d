package recovery

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

const tenLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"

func (w *world) edit(name, from, to string) {
	w.write(name, strings.Replace(w.read(name), from, to, 1))
}

func TestWhatThePersonSavesDuringATurnStays(t *testing.T) {
	w := parallel(t)
	w.put("README.md", "other")
	w.turn("write", func() {
		w.write("README.md", "a paragraph")
		w.agentWrites("other", "new")
		w.put("mine")
	})
	w.run("rewind", "--yes")
	w.wantFile("other", onlyCopy("other"))
	w.wantFile("README.md", "a paragraph")
	w.wantFile("mine", onlyCopy("mine"))
	w.wantIn(w.run("history"), "You ", "changed README.md")
}

func TestAFormattersWorkIsTheCalls(t *testing.T) {
	w := parallel(t)
	w.put("a.go")
	w.turn("write", func() {
		end := w.begin("Write", map[string]any{"file_path": w.path("a.go"), "content": "package  a"})
		w.write("a.go", "package  a")
		end()
		w.write("a.go", "package a")
	})
	w.run("rewind", "--yes")
	w.wantFile("a.go", onlyCopy("a.go"))
}

func TestALaterEditIsMergedAndAConflictIsLeft(t *testing.T) {
	w := parallel(t)
	w.write("merged", tenLines)
	w.write("conflict", tenLines)
	w.programTurn("edit", func() { w.edit("merged", "2\n", "agent\n"); w.edit("conflict", "2\n", "agent\n") })
	w.edit("merged", "9\n", "person\n")
	w.edit("conflict", "agent", "person")
	before := w.tree()
	w.wantIn(w.exits(1, "rewind", "--yes"), "merge    merged", "leave    conflict")
	w.wantFile("merged", strings.Replace(tenLines, "9", "person", 1))
	w.wantFile("conflict", before["conflict"].text)
	w.run("redo", "--yes")
	w.wantTree(before, "after the redo")
}

func TestAConversationThatOnlyTalksOwnsNothing(t *testing.T) {
	a := parallel(t)
	b := a.other()
	b.turn("talk", func() { a.turn("write", func() { a.agentWrites("a", "A's"); a.program(func() { a.put("b") }) }) })
	if id := a.idOf("talk"); id != "" {
		t.Errorf("the turn that talks is listed as %s", id)
	}
	b.with("CLAUDE_CODE_SESSION_ID=two").exits(1, "rewind", "--yes")
	a.wantFile("a", "A's")
}

func TestAnAgentRewindsItsOwnLastTurn(t *testing.T) {
	for name, variables := range map[string][]string{"told": {"CLAUDE_CODE_SESSION_ID=two"}, "found by its call": nil} {
		t.Run(name, func(t *testing.T) {
			a := parallel(t)
			b := a.other()
			b.turn("B's", func() { b.agentWrites("b", "B's") })
			a.turn("A's", func() { a.agentWrites("a", "A's") })
			b.turn("undo that", func() { b.shell("rmguard rewind --yes", func() { b.with(variables...).run("rewind", "--yes") }) })
			a.wantFile("a", "A's")
			a.wantNone("b")
		})
	}
}

func TestOnlyAConversationsOwnEditsMayBeDiscarded(t *testing.T) {
	a := parallel(t)
	a.put("own", "own by program", "theirs", "persons", "shared")
	b := a.makeRepository().other()
	a.prompt("work")
	b.turn("edit", func() { b.agentWrites("theirs", "B's") })
	a.agentWrites("own", "A's")
	a.program(func() { a.write("own by program", "A's") })
	a.write("persons", "by hand")
	a.agentWrites("shared", "A's")
	b.agentWrites("shared", "A's and B's")
	for name, isRefused := range map[string]bool{"own": false, "own by program": false, "theirs": true, "persons": true, "shared": true} {
		if refusal := a.refusalOf("git checkout -- '" + name + "'"); strings.Contains(refusal, "[git-discard]") != isRefused {
			t.Errorf("%s: %q", name, refusal)
		}
	}
	a.end()
	a.edit("own", "A's", "A's, and by hand")
	a.prompt("again")
	a.wantIn(a.refusalOf("git checkout -- own"), "[git-discard]")
	if refusal := a.refusalOf("git checkout -- 'own by program'"); refusal != "" {
		t.Errorf("in its next turn: %s", refusal)
	}
}

func TestWhatTwoProgramsMayHaveDoneIsLeftAndNamed(t *testing.T) {
	a := parallel(t)
	b := a.other()
	b.prompt("B's")
	a.turn("A's", func() {
		a.program(func() { b.program(func() { a.put("whose") }) })
		a.agentWrites("a", "A's")
	})
	b.end()
	a.wantIn(a.exits(1, "rewind", a.idOf("A's"), "--yes"), "whose (it may be someone else's change)")
	a.wantFile("whose", onlyCopy("whose"))
	a.wantNone("a")
}

func TestWhatABackgroundJobMayHaveDoneIsLeftAndNamed(t *testing.T) {
	w := parallel(t)
	w.turn("serve", func() {
		w.shell("./server &", func() {})
		w.put("whose")
		w.agentWrites("a", "new")
	})
	w.wantIn(w.exits(1, "rewind", "--yes"), "whose (it may be someone else's change)")
}

func TestWhatOneCallMakesAndTheNextDestroysComesBack(t *testing.T) {
	w := parallel(t).makeRepository()
	w.turn("generate", func() {
		if reply := w.shell("./make", func() { w.put("gen/module.go") }); reply != "" {
			t.Errorf("of a call that lost nothing: %s", reply)
		}
		reply := w.shell("./clear", func() { w.remove("gen") })
		w.wantIn(reply, "deleted gen", "rewind "+w.idOf("./clear"))
	})
	w.run("rewind", w.idOf("./clear"), "--yes")
	w.wantFile("gen/module.go", onlyCopy("gen/module.go"))
	w.run("redo", "--yes")
	w.wantNone("gen")
}

func TestAnInterruptedCallEndsWithTheNextPrompt(t *testing.T) {
	w := parallel(t)
	w.put("a")
	w.prompt("first")
	w.begin("Bash", map[string]any{"command": "./tool"})
	w.remove("a")
	w.turn("second", func() { w.agentWrites("b", "new") })
	w.wantIn(w.run("rewind", w.idOf("first"), "--yes"), "interrupted")
	w.wantFile("a", onlyCopy("a"))
	w.wantFile("b", "new")
}

func TestACommandThatOnlyReadsMakesNoPoint(t *testing.T) {
	w := parallel(t).makeRepository()
	w.prompt("look")
	size := w.storeSize()
	for _, command := range []string{"ls -la", "rg -n TODO . | head", "cat main.go", "git status", "git log --oneline -5"} {
		w.shell(command, func() {})
	}
	if w.storeSize() != size {
		t.Errorf("the store grew by %d bytes", w.storeSize()-size)
	}
}

func TestTwentyCallsAtOnceLoseNothing(t *testing.T) {
	w := parallel(t)
	for i := range 20 {
		w.put(fmt.Sprint("dir/", i))
	}
	before := w.tree()
	w.turn("all at once", func() {
		var calls sync.WaitGroup
		for i := range 20 {
			name := fmt.Sprint("dir/", i)
			if i%4 == 0 {
				calls.Go(func() { w.agentRemoves(name) })
			} else {
				calls.Go(func() { w.program(func() { w.write(name, "new"); w.put(name + "-made") }) })
			}
		}
		calls.Wait()
	})
	w.run("rewind", "--yes")
	w.wantTree(before, "after the rewind")
}

func TestANestedWorktreeIsAProjectOfItsOwn(t *testing.T) {
	a := parallel(t).makeRepository()
	a.git("worktree", "add", "-q", ".claude/worktrees/topic")
	b := a.other().in(".claude/worktrees/topic")
	a.turn("A's", func() {
		a.program(func() {
			a.put("a")
			b.programTurn("B's", func() { b.put("b"); b.remove("main.go") })
		})
	})
	a.run("rewind", a.idOf("A's"), "--yes")
	a.wantNone("a")
	b.wantFile("b", onlyCopy("b"))
	b.run("rewind", "--yes")
	b.wantFile("main.go", onlyCopy("main.go"))
}

func TestAWorktreeThatIsEnteredHasPoints(t *testing.T) {
	w := parallel(t).makeRepository()
	w.git("worktree", "add", "-q", "../topic")
	entered := w.in("../topic").with("CLAUDE_PROJECT_DIR=" + w.root)
	entered.put("draft")
	w.turn("enter", func() { entered.program(func() { entered.remove("draft") }) })
	entered.run("rewind", "--yes")
	entered.wantFile("draft", onlyCopy("draft"))
}

func TestALinkedWorktreesRepositoryIsCoveredWithIt(t *testing.T) {
	main := parallel(t).makeRepository()
	main.git("worktree", "add", "-q", "../topic")
	linked := main.in("../topic")
	linked.turn("commit", func() {
		linked.shell("git commit -am more", func() { main.git("config", "core.bare", "true") })
	})
	linked.run("rewind", "--yes")
	main.wantIn(main.git("config", "core.bare"), "false")
}
