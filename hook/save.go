package hook

import (
	"errors"
	"slices"
	"syscall"
	"time"

	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/loss"
	"rmguard/hook/places"
	"rmguard/hook/plan"
	"rmguard/hook/store/catalog"
	"rmguard/shells/paths"
)

const (
	mebibyte = 1 << 20
	// timeToAnswer is kept back from the hook's deadline, for the commit and the reply.
	timeToAnswer = 800 * time.Millisecond
	// A save up to this size is slow only on a busy machine, so it may go on past its own time limit.
	smallSaveNames, smallSaveBytes = 5000, 256 * mebibyte
	// What is probably regenerable gets spareTime, and on a busy machine at least spareNames.
	spareTime, spareNames = 50 * time.Millisecond, 100
)

// save keeps what a plan's action is about to destroy.
type save struct {
	plan  *plan.Plan
	stage stage // nil until there is something to keep
	// copies rules out hard links, for an action that may not run after all.
	copies bool

	next       int // in the inventory
	kept       []*loss.Item
	failed     []loss.Gap
	late       []loss.Gap // for the items from next on
	unwritable error
	// large are the folders and large files that the call writes without losing anything.
	large []string
	begun event.Event
}

func newSave(p *plan.Plan) *save { return &save{plan: p} }

// isUnread reports whether the call gets a look at everything before and after it.
func (s *save) isUnread() bool { return s.plan.Reach.Unread && s.plan.Settings().Checkpoints }

func (s *save) call() event.Event {
	if s.begun.ID == "" {
		s.begun = callEvent(s.plan.Machine, &s.plan.Action)
		s.begun.Unread = s.isUnread()
		s.begun.Background = s.begun.Background || s.plan.Reach.Background
	}
	return s.begun
}

func (s *save) open() {
	if s.stage == nil {
		s.stage = beginNote(s.plan, s.call())
	}
}

// attempt saves for a plan that passes. If something that had to be saved is not, the plan refuses, and nothing is committed.
func (s *save) attempt() {
	s.add(s.deadline())
	s.plan.RefuseUnsaved(s.gaps())
	if s.plan.Refused() == nil {
		s.commit()
		s.plan.RefuseUnsaved(s.failed)
	}
}

// salvage saves what it can for a plan whose refusal is lifted, or put to the person. It returns why not all is saved, or "".
func (s *save) salvage(mayNotRun bool) (unsaved string) {
	s.copies = mayNotRun
	s.add(s.lastMoment())
	s.commit()
	if missing := s.report(); len(missing) > 0 {
		return missing[0].Why
	}
	return ""
}

// passed logs what went unsaved, and lets the action go on.
func (s *save) passed() Reply {
	s.report()
	if s.unwritable != nil {
		return Reply(s.plan.Action.Agent.Warn("rmguard: no copy was kept of what this changes: " + s.unwritable.Error() + ". Run `rmguard doctor`."))
	}
	return Reply(s.plan.Action.Agent.Pass())
}

func (s *save) abort() {
	if s.stage != nil {
		s.stage.Abort()
	}
}

func (s *save) lastMoment() time.Time { return s.plan.Began.Add(Deadline - timeToAnswer) }

func (s *save) deadline() time.Time {
	names, copied := 0, int64(0)
	for i := range s.plan.Inventory().Items {
		if item := &s.plan.Inventory().Items[i]; item.Worth == places.Precious {
			if names++; !item.IsUnlinked() {
				copied += item.Size
			}
		}
	}
	if names <= smallSaveNames && copied <= smallSaveBytes {
		return s.lastMoment()
	}
	return s.sooner(time.Duration(s.plan.Settings().Limits.UndoSaveMS) * time.Millisecond)
}

func (s *save) sooner(span time.Duration) time.Time {
	if end := time.Now().Add(span); end.Before(s.lastMoment()) {
		return end
	}
	return s.lastMoment()
}

// add stages the inventory from where an earlier try stopped.
func (s *save) add(deadline time.Time) {
	items := s.plan.Inventory().Items
	if s.late = nil; s.next == len(items) {
		return
	}
	s.open()
	s.stage.SetDeadline(deadline)
	var spareEnd time.Time
	for spares := 0; s.next < len(items); s.next++ {
		item := &items[s.next]
		if item.Worth != places.Precious {
			if spares++; spares == 1 {
				spareEnd = s.sooner(spareTime)
				s.stage.SetDeadline(s.sooner(time.Second))
			} else if spares == spareNames {
				s.stage.SetDeadline(spareEnd)
			}
		}
		switch err := s.addItem(item); {
		case err == nil:
			s.kept = append(s.kept, item)
		case errors.Is(err, catalog.ErrTooSlow):
			s.noteLate(items[s.next:])
			return
		case errors.Is(err, catalog.ErrUnwritable):
			s.noteUnwritable(item, err)
		default:
			gap := s.plan.Unreadable(item, err.Error())
			gap.Needed = gap.Needed && !s.isLocked(err)
			s.failed = append(s.failed, gap)
		}
	}
}

// isLocked is true of a file that Windows keeps for the program that has it open, and will not let the command delete.
func (s *save) isLocked(err error) bool {
	const sharingViolation, lockViolation = syscall.Errno(32), syscall.Errno(33)
	return s.plan.Machine.OS() == paths.Windows && (errors.Is(err, sharingViolation) || errors.Is(err, lockViolation))
}

func (s *save) addItem(item *loss.Item) error {
	if item.Of.Content != nil {
		data, mode, err := item.Of.Content()
		if err != nil {
			return err
		}
		return s.stage.AddContent(item.Path, mode, data)
	}
	return s.stage.Add(item.Path, s.fateOf(item), intake.Traits{Probable: item.Worth != places.Precious, Stated: item.Of.Stated})
}

func (s *save) fateOf(item *loss.Item) event.Fate {
	switch mayLink := item.IsUnlinked() && !s.copies; {
	case item.Of.Overwritten && mayLink:
		return event.Replaced
	case item.Of.Overwritten:
		return event.Rewritten
	case mayLink:
		return event.Deleted
	}
	return event.AtRisk
}

func (s *save) noteLate(items []loss.Item) {
	for i := range items {
		item := &items[i]
		gap := loss.Gap{Path: item.Of.Path, Why: "copying it takes longer than a hook may", Of: item.Of, Needed: item.IsNeeded()}
		if item.Worth != places.Precious {
			gap.Why = loss.SpareSkipped
		}
		s.late = appendNew(s.late, gap)
	}
}

func (s *save) noteUnwritable(item *loss.Item, err error) {
	if item.Worth == places.Precious {
		s.unwritable = err
	}
	s.failed = appendNew(s.failed, s.plan.Unwritable(item, err.Error()))
}

func appendNew(gaps []loss.Gap, gap loss.Gap) []loss.Gap {
	if len(gaps) > 0 && gaps[len(gaps)-1] == gap {
		return gaps
	}
	return append(gaps, gap)
}

func (s *save) gaps() []loss.Gap { return slices.Concat(s.failed, s.late, s.plan.Inventory().Gaps) }

// commit also notes what the call writes without losing anything, which no verdict depends on.
func (s *save) commit() {
	if !s.plan.Settings().Undo {
		return
	}
	var touched []string
	touched, s.large = s.plan.Touches()
	if len(s.kept)+len(touched) == 0 {
		return
	}
	s.open()
	s.stage.SetDeadline(s.lastMoment())
	claims := slices.DeleteFunc(touched, func(path string) bool { return s.stage.Add(path, event.Touched, intake.Traits{}) != nil })
	for _, item := range s.kept {
		if item.Of.Path != "" && (len(claims) == 0 || claims[len(claims)-1] != item.Of.Path) {
			claims = append(claims, item.Of.Path)
		}
	}
	var unsaved []event.Unsaved
	for _, gap := range s.missing() {
		unsaved = append(unsaved, event.Unsaved{Path: gap.Path, Why: gap.Why})
	}
	if err := s.stage.Commit(claims, unsaved); err != nil {
		for _, item := range s.kept {
			s.noteUnwritable(item, err)
		}
		s.kept = nil
	}
}
