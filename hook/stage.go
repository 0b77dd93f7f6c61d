package hook

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/journal"
	"rmguard/hook/plan"
	"rmguard/hook/store/catalog"
	"rmguard/hook/turnstate"
	"rmguard/shells/paths"
)

// stage is where a save puts things: a note, or a stand-in that writes nothing.
type stage interface {
	SetDeadline(time.Time)
	Add(path string, fate event.Fate, traits intake.Traits) error
	AddContent(path string, mode fs.FileMode, data []byte) error
	// Commit takes the paths that the call names, and the losses of which there is no copy.
	Commit(claims []string, unsaved []event.Unsaved) error
	// Copied is how many bytes it holds that the store lacks.
	Copied() int64
	Abort()
}

func layoutOf(m paths.Machine) catalog.Layout { return catalog.Layout(config.Dir(m)) }

// callEvent describes a call. A subagent's belongs to the conversation whose turn started it.
func callEvent(m paths.Machine, action *agent.Action) event.Event {
	turn := turnstate.Session{Dir: config.Dir(m), ID: action.Session}.Turn()
	e := event.Event{
		ID: event.NewID(), Kind: event.Call, Time: time.Now().UnixNano(), Agent: string(action.Agent), Session: action.Session,
		Turn: turn.ID, CallKey: action.CallID, Text: journal.Mask(action.Text(), event.MaxText), Cwd: action.Cwd, Background: action.Background,
	}
	if turn.Session != "" {
		e.Session = turn.Session
	}
	if e.CallKey == "" {
		e.CallKey = turnstate.FileName(strconv.Quote(action.Text()))
	}
	return e
}

// note is the real stage.
type note struct{ *intake.Writer }

func (n note) SetDeadline(deadline time.Time) { n.Deadline = deadline }

func (n note) Commit(claims []string, unsaved []event.Unsaved) error {
	slices.Sort(claims)
	n.Claims, n.Unsaved = slices.Compact(claims), unsaved
	return n.Writer.Commit()
}

func beginNote(p *plan.Plan, call event.Event) stage {
	layout := layoutOf(p.Machine)
	if layout == "" {
		return probedStage{unwritable: fmt.Errorf("%w: there is no home folder, and RMGUARD_HOME is not set", catalog.ErrUnwritable)}
	}
	begun := intake.Note{Event: call}
	for _, root := range p.Places.Projects() {
		begun.Workspaces = append(begun.Workspaces, event.WorkspaceAt(root))
	}
	return note{intake.Begin(layout, p.Settings().Limits.UndoReserveMiB, begun)}
}

// assumedStage takes everything.
type assumedStage struct{}

func (assumedStage) SetDeadline(time.Time)                        {}
func (assumedStage) Add(string, event.Fate, intake.Traits) error  { return nil }
func (assumedStage) AddContent(string, fs.FileMode, []byte) error { return nil }
func (assumedStage) Commit([]string, []event.Unsaved) error       { return nil }
func (assumedStage) Copied() int64                                { return 0 }
func (assumedStage) Abort()                                       {}

// probedStage fails where a note would.
type probedStage struct {
	assumedStage
	unwritable error
}

func (s probedStage) AddContent(string, fs.FileMode, []byte) error { return s.unwritable }

func (s probedStage) Add(path string, fate event.Fate, _ intake.Traits) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	return intake.MayKeep(path, fate)
}
