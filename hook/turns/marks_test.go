package turns

import (
	"os"
	"strings"
	"testing"

	"rmguard/hook/store"
)

// wantOwn takes names with a space between them.
func (w *world) wantOwn(own, foreign string) {
	w.Helper()
	work := w.state().Work()
	for _, name := range strings.Fields(own) {
		if !work.IsOwn(w.path(name)) {
			w.Errorf("%s is not the agent's own", name)
		}
	}
	for _, name := range strings.Fields(foreign) {
		if work.IsOwn(w.path(name)) {
			w.Errorf("%s is the agent's own", name)
		}
	}
}

func TestOwnWorkInTheRunningTurnAndAfter(t *testing.T) {
	w := newRepository(t)
	w.put("staged", "deleted", "mixed/committed")
	w.commit()
	w.write("staged", "by the person")
	w.git("add", "staged")
	w.write("README.md", "by the person")
	w.put("untracked", "to-move", "local.env", "mixed/theirs", "logs/old")
	const own, foreign = "main.go deleted new new/file agent.env mixed/mine", "README.md staged untracked moved local.env mixed logs ../outside"
	w.prompt()
	for _, name := range strings.Fields("main.go new/file agent.env mixed/mine README.md staged untracked local.env ../outside") {
		w.write(name, "by the agent, in "+name)
	}
	w.remove("deleted")
	w.must(os.Rename(w.path("to-move"), w.path("moved")))
	w.wantOwn(own, foreign)
	for range 2 {
		w.end()
		w.prompt()
		w.wantOwn(own, foreign)
	}
	w.as("another session").prompt()
	w.as("another session").wantOwn("", own)
}

func TestAPersonsEditBetweenTurnsEndsOwnership(t *testing.T) {
	w := newRepository(t)
	w.turn(func() { w.write("main.go", "agent"); w.put("new", "logs/a", "logs/b") })
	w.write("main.go", "person")
	w.write("logs/a", "person")
	w.turn(func() { w.write("main.go", "agent again") })
	w.prompt()
	w.wantOwn("new logs/b", "main.go logs/a logs")
	w.end()
	w.commit()
	w.prompt()
	w.write("main.go", "after a commit")
	w.wantOwn("main.go", "")
}

func TestOfAnInterruptedTurnOnlyWhatItsCallsWroteIsOwn(t *testing.T) {
	w := newRepository(t)
	w.prompt()
	w.call(store.Rewritten, w.path("main.go"))
	w.write("main.go", "agent")
	w.write("README.md", "the person, after pressing Esc")
	w.prompt()
	w.wantOwn("main.go", "README.md")
}

func TestOwnWorkInANestedRepository(t *testing.T) {
	w := newRepository(t)
	w.put("lib/a.c", "lib/b.c")
	w.git("init", "-q", "--template=", "lib")
	w.git("-C", "lib", "add", "a.c")
	w.git("-C", "lib", "commit", "-qm", "a")
	w.prompt()
	w.write("lib/a.c", "agent")
	w.write("lib/b.c", "agent")
	w.wantOwn("lib/a.c", "lib/b.c")
}

func TestWithoutCheckpointsNothingIsOwn(t *testing.T) {
	w := newRepository(t)
	w.wantOwn("", "main.go absent")
	w.turn(func() { w.put("new") })
	w.configure("checkpoints = false")
	w.prompt()
	w.write("main.go", "agent")
	w.wantOwn("", "main.go new absent")
}
