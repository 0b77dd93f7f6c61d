package rewind

import (
	"slices"
	"time"

	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

// State says what has become of the files that a call was about to destroy. It is read from the disk, since not every
// agent tells whether a call ran.
type State string

// The states.
const (
	Deleted    State = "deleted"    // some of it is missing
	Replaced   State = "replaced"   // nothing is missing, but some files were overwritten, or made again and differ
	Present    State = "present"    // it is all there: the command has not run, or removed none of it
	Restored   State = "restored"   // undo brought all of it back
	Unreadable State = "unreadable" // its copy is damaged or was dropped
)

// Loss is a call for which the hook saved something, as `undo --list --json` prints it. Its paths are native.
type Loss struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	State   State     `json:"state"`
	Command string    `json:"command"`
	Cwd     string    `json:"cwd"`
	Paths   []string  `json:"paths"`
	Unsaved []string  `json:"unsaved"`
	Files   int       `json:"files"`
	Bytes   int64     `json:"bytes"`
	Problem string    `json:"problem,omitempty"`

	Entry *history.Entry `json:"-"`
	// isDue says that a plain undo should take it: a delete that really happened, and that no undo has dealt with.
	isDue bool
}

// Losses yields the calls for which the hook saved something, newest first.
func Losses(view *history.View) func(yield func(Loss) bool) {
	return func(yield func(Loss) bool) {
		undos := map[string]*history.Entry{}
		for _, e := range slices.Backward(view.Events()) {
			if e.Kind == event.Restore && undos[e.Target] == nil && e.Ended != 0 && e.TakenBackBy() == nil {
				undos[e.Target] = e
			}
			if e.Kind != event.Call || e.IsPurged() {
				continue
			}
			items := slices.DeleteFunc(e.Saved(), func(item history.Item) bool { return !item.IsLoss() })
			if (len(items) > 0 || e.Begin().Problem != "") && !yield(lossOf(e, items, undos[e.ID])) {
				return
			}
		}
	}
}

func lossOf(e *history.Entry, items []history.Item, undo *history.Entry) Loss {
	view := e.View()
	native := view.Machine.OS().Native
	loss := Loss{ID: e.ID, Time: time.Unix(0, e.Time), Command: e.Text, Cwd: native(e.Cwd), Entry: e, Problem: e.Begin().Problem}
	loss.Paths, loss.Unsaved = []string{}, []string{}
	var changes []history.Change
	var isMissing, isDeleted, isRemade, isOverwritten bool
	for i := range items {
		item := &items[i]
		changes = append(changes, history.Change{Change: timeline.Change{Path: item.Path, Before: &item.Node, After: timeline.Nothing}})
		if item.Node.Kind != disk.Folder {
			loss.Files, loss.Bytes = loss.Files+1, loss.Bytes+item.Node.Content.Size
		}
		now, err := disk.Look(item.Path)
		switch {
		case err != nil:
		case now.Kind == disk.Absent:
			isMissing, isDeleted = true, isDeleted || item.Fate == event.Deleted || item.Fate == event.AtRisk
			if item.Node.IsHeldFile() && !view.Store.Has(item.Node.Content) {
				loss.Problem = native(item.Path) + ": " + store.ErrGone.Error()
			}
		case now.LooksLike(&item.Node.Stat):
		case item.Fate == event.Deleted:
			isRemade = isRemade || wasMadeAgain(item, &now, e.Time)
		default:
			isOverwritten = true
		}
	}
	history.SortByPath(changes)
	for _, top := range history.Tops(changes) {
		loss.Paths = append(loss.Paths, native(top))
	}
	for _, unsaved := range e.Unsaved() {
		loss.Unsaved = append(loss.Unsaved, native(unsaved.Path))
	}
	loss.isDue = undo == nil && (isDeleted || isRemade || e.Begin().Problem != "")
	switch {
	case undo != nil && !undo.Failed:
		loss.State = Restored
	case loss.Problem != "":
		loss.State = Unreadable
	case isMissing:
		loss.State = Deleted
	case isRemade || isOverwritten:
		loss.State = Replaced
	default:
		loss.State = Present
	}
	return loss
}

// wasMadeAgain tells a file that was deleted and made again from one that was only edited.
func wasMadeAgain(item *history.Item, now *disk.Stat, called int64) bool {
	if item.Node.Kind != disk.File || now.Kind != disk.File {
		return true
	}
	born := disk.IdentityOf(item.Path).Born
	return born > item.Node.Modified && born > called-int64(disk.ClockTick)
}

// LatestDelete returns the latest delete that really happened, and that no undo has dealt with, or nil.
func LatestDelete(view *history.View) *history.Entry {
	for loss := range Losses(view) {
		if loss.isDue {
			return loss.Entry
		}
	}
	return nil
}

// Undo plans to bring back what an entry destroyed, as far as it is missing. It never overwrites.
func Undo(e *history.Entry, wish Wish) (*Plan, error) {
	p, before, err := restoreOf(e, e.Before(), wish)
	if problem := e.Begin().Problem; problem != "" { // the entry that this makes has a plain undo pass over it from now on
		p, err = newRestore(e.View().Recorder, nil, wish), nil
		p.Entry, p.Time = e, e.Time
		p.Steps = []apply.Step{{Path: e.Cwd, Want: timeline.Nothing, Now: timeline.Nothing, Action: apply.Leave, Why: problem, IsBroken: true}}
	}
	if err != nil {
		return nil, err
	}
	if p.IsAllOrFailed = true; wish.To == "" {
		p.begin.Target = e.ID
	}
	p.named = history.Tops(before)
	relocate := p.relocation(p.named, wish.To)
	for _, c := range before {
		step := p.wantNode(c.Path, relocate(c.Path), c.Before)
		switch {
		case step == nil || !step.Displaces():
		case p.Holds(step.Path, step.Now, step.Want): // only its mode differs
			p.Steps = p.Steps[:len(p.Steps)-1]
		default:
			step.Action, step.Why = apply.Leave, apply.InTheWay
		}
	}
	p.settle(false)
	return p, nil
}
