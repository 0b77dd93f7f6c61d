package hook

import (
	"fmt"
	"io/fs"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/plan"
	"rmguard/hook/store"
	"rmguard/hook/turnstate"
)

// stage is where a save puts things: the store, or a stand-in that writes nothing.
type stage interface {
	SetDeadline(time.Time)
	Add(path string, fate store.Fate, worth store.Worth) error
	AddContent(path string, mode fs.FileMode, data []byte) error
	NotSaved(path, why string)
	Commit() (store.Saved, error)
	Abort()
}

func openStore(p *plan.Plan) store.Store {
	return store.Open(config.Dir(p.Machine), p.Settings().Limits)
}

func turnOf(p *plan.Plan) string {
	return turnstate.Session{Dir: config.Dir(p.Machine), ID: p.Action.Session}.Turn().ID
}

// realStage begins an entry in the store.
func realStage(p *plan.Plan) stage {
	action, native, dir := &p.Action, p.Machine.OS().Native, config.Dir(p.Machine)
	if dir == "" {
		return probedStage{unwritable: fmt.Errorf("%w: there is no home folder, and RMGUARD_HOME is not set", store.ErrUnwritable)}
	}
	meta := store.Meta{
		Agent: string(action.Agent), Session: action.Session, CallID: action.CallID,
		Command: action.Text(), Cwd: native(action.Cwd), Turn: turnOf(p),
	}
	if action.Command == "" {
		meta.Tool = action.Tool
	}
	if workspaces := p.Places.Workspaces(); len(workspaces) > 0 {
		meta.Workspace = native(workspaces[0])
	}
	return openStore(p).Stage(meta)
}

// assumedStage takes everything.
type assumedStage struct{}

func (assumedStage) SetDeadline(time.Time)                        {}
func (assumedStage) Add(string, store.Fate, store.Worth) error    { return nil }
func (assumedStage) AddContent(string, fs.FileMode, []byte) error { return nil }
func (assumedStage) NotSaved(string, string)                      {}
func (assumedStage) Commit() (store.Saved, error)                 { return store.Saved{}, nil }
func (assumedStage) Abort()                                       {}

// probedStage fails where the store would.
type probedStage struct {
	assumedStage
	unwritable error
}

func (s probedStage) AddContent(string, fs.FileMode, []byte) error { return s.unwritable }

func (s probedStage) Add(path string, fate store.Fate, _ store.Worth) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	return store.MayKeep(path, fate)
}
