package hook

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"rmguard/hook/agent"
	"rmguard/hook/plan"
	"rmguard/hook/store"
	"rmguard/shells/paths"
)

// faultyStage fails once on the file named "b", or at the commit.
type faultyStage struct {
	assumedStage
	onAdd, onCommit error
	added           []string
	committed       bool
}

func (s *faultyStage) Add(path string, _ store.Fate, _ store.Worth) (err error) {
	if name := path[len(path)-1:]; name == "b" && s.onAdd != nil {
		err, s.onAdd = s.onAdd, nil
	} else {
		s.added = append(s.added, name)
	}
	return err
}

func (s *faultyStage) Commit() (store.Saved, error) {
	s.committed = s.onCommit == nil
	return store.Saved{}, s.onCommit
}

func saveWith(t *testing.T, stage *faultyStage, system paths.OS, dir, command string) *save {
	disk := newWorld(t, system)
	for _, name := range []string{"a", "b"} {
		disk.Write(disk.Home()+"/"+dir+"/"+name, "mine")
	}
	command = strings.ReplaceAll(command, "DIR", "~/"+dir)
	disk.Setenv("HOME", disk.Home())
	s := &save{plan: plan.Decide(disk, agent.Action{Cwd: disk.Home() + "/code/app", Command: command}), stage: stage}
	s.attempt()
	return s
}

func TestAFailedSaveRefusesOnlyWhereThatHelps(t *testing.T) {
	const inside, outside, probable = "code/app/notes", "code/lib.d", "code/app/out"
	for _, c := range []struct {
		system       paths.OS
		dir, command string
		stage        faultyStage
		refused      bool
	}{
		{paths.Linux, inside, "rm -r DIR", faultyStage{onAdd: store.ErrTooSlow}, true},
		{paths.Linux, inside, "echo > DIR/b", faultyStage{onAdd: store.ErrTooSlow}, true},
		{paths.Linux, probable, "rm -r DIR", faultyStage{onAdd: store.ErrTooSlow}, false},
		{paths.Linux, inside, "rm -r DIR", faultyStage{onCommit: store.ErrUnwritable}, true},
		{paths.Linux, inside, "echo > DIR/b", faultyStage{onCommit: store.ErrUnwritable}, false},
		{paths.Linux, outside, "rm -r DIR", faultyStage{onAdd: fs.ErrPermission}, true},
		{paths.Linux, outside, "rm DIR/b", faultyStage{onAdd: fs.ErrPermission}, false},
		{paths.Linux, inside, "rm -r DIR", faultyStage{onAdd: fs.ErrPermission}, false},
		{paths.Windows, outside, "rm -r DIR", faultyStage{onAdd: syscall.Errno(32)}, false},
	} {
		s := saveWith(t, &c.stage, c.system, c.dir, c.command)
		if refused := s.plan.Refused() != nil; refused != c.refused || refused && c.stage.committed || len(s.missing()) == 0 {
			t.Errorf("%+v: refused %v, missing %+v", c, refused, s.missing())
		}
	}
}

func TestASaveThatWasTooSlowGoesOnOnceItsRefusalIsLifted(t *testing.T) {
	stage := &faultyStage{onAdd: store.ErrTooSlow}
	s := saveWith(t, stage, paths.Linux, "lab", "rm DIR/a DIR/b")
	if s.plan.Refused() == nil {
		t.Fatal("not refused")
	}
	if unsaved := s.salvage(false); unsaved != "" || !stage.committed || strings.Join(stage.added, "") != "ab" {
		t.Errorf("%q, %+v", unsaved, stage)
	}
}
