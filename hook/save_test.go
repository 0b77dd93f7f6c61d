package hook

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"rmguard/hook/agent"
	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/plan"
	"rmguard/hook/store/catalog"
	"rmguard/shells/paths"
)

// faultyStage fails once on the file named "b", or at the commit.
type faultyStage struct {
	assumedStage
	onAdd, onCommit error
	added           []string
	committed       bool
}

func (s *faultyStage) Add(path string, _ event.Fate, _ intake.Traits) (err error) {
	if name := path[len(path)-1:]; name == "b" && s.onAdd != nil {
		err, s.onAdd = s.onAdd, nil
	} else {
		s.added = append(s.added, name)
	}
	return err
}

func (s *faultyStage) Commit([]string, []event.Unsaved) error {
	s.committed = s.onCommit == nil
	return s.onCommit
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
		{paths.Linux, inside, "rm -r DIR", faultyStage{onAdd: catalog.ErrTooSlow}, true},
		{paths.Linux, inside, "echo > DIR/b", faultyStage{onAdd: catalog.ErrTooSlow}, true},
		{paths.Linux, probable, "rm -r DIR", faultyStage{onAdd: catalog.ErrTooSlow}, false},
		{paths.Linux, inside, "rm -r DIR", faultyStage{onCommit: catalog.ErrUnwritable}, true},
		{paths.Linux, inside, "echo > DIR/b", faultyStage{onCommit: catalog.ErrUnwritable}, false},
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
	stage := &faultyStage{onAdd: catalog.ErrTooSlow}
	s := saveWith(t, stage, paths.Linux, "lab", "rm DIR/a DIR/b")
	if s.plan.Refused() == nil {
		t.Fatal("not refused")
	}
	if unsaved := s.salvage(false); unsaved != "" || !stage.committed || strings.Join(stage.added, "") != "ab" {
		t.Errorf("%q, %+v", unsaved, stage)
	}
}
