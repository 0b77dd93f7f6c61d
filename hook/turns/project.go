package turns

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"rmguard/hook/checkpoint"
	"rmguard/hook/config"
	"rmguard/hook/store"
	"rmguard/hook/turnstate"
	"rmguard/shells/paths"
)

// project is a workspace's checkpoints and sessions, held for one event.
type project struct {
	*checkpoint.Project
	*host
	ledger *ledger
	// watched says that a checkpoint has just been taken. Without one, a turn holds only what its calls saved.
	watched bool
	// reader keeps the store from being pruned between a checkpoint and the entry that takes over what it replaced.
	reader *store.Reader
	// deadline bounds what git is asked after the checkpoint.
	deadline time.Time
}

// inProject takes a checkpoint, has act put its changes down to a turn, and writes the ledger.
func (h *host) inProject(root string, act func(*project) error) error {
	asked, limit := time.Now(), h.timeLimit()
	opened, err := checkpoint.Open(h.guard, h.settings.Limits, root, h.git(), limit+overtime/2)
	if err != nil {
		return err
	}
	defer opened.Close()
	p := &project{Project: opened, host: h, ledger: readLedger(opened.File(ledgerName))}
	if p.reader, err = h.store.Read(); err != nil {
		return err
	}
	defer p.reader.Close()
	p.ledger.Root = root
	if p.ledger.Recorded > p.Generation { // the facts were lost, and the generations start again
		p.ledger = &ledger{Root: root}
	}
	// Whoever had the project meanwhile has left less to do.
	limit = max(limit-time.Since(asked), limit/4)
	p.deadline = time.Now().Add(limit)
	if h.watches(root) {
		err = p.Take(limit)
		p.watched = err == nil
	}
	if soonest := time.Now().Add(overtime / 4); p.deadline.Before(soonest) {
		p.deadline = soonest
	}
	err = errors.Join(err, act(p))
	p.ledger.Checked = asked
	err = errors.Join(err, checkpoint.Save(p.File(ledgerName), *p.ledger), p.Forget(p.ledger.oldestNeeded()))
	p.reader.Close()
	_ = h.store.Prune(time.Now().Add(overtime / 4)) // what it leaves undone, the next one does
	return err
}

// begin starts a session's turn. What changed since the last checkpoint belongs to an interrupted turn, or to none.
func (p *project) begin(s *session) error {
	last := p.ledger.find(s.ID)
	err := p.settle()
	p.ledger.overtake(s)
	s.Start, s.End, s.Cursor, s.Blind = p.Generation, p.Generation, p.Generation, !p.watched
	s.Head, s.Unreached, s.LeftOut = p.Head, p.Unreached, p.LeftOut
	p.ledger.add(s)
	if p.watched {
		err = errors.Join(err, turnstate.Session{Dir: p.guard, ID: s.ID}.SetMarks(s.Turn, p.marks(last)))
	}
	return err
}

// settle puts the changes that no entry has yet in one.
func (p *project) settle() error {
	if s := p.ledger.running(); s != nil {
		_, err := p.recordTurn(s, s.CallsSeen)
		return err
	}
	changes, _ := p.Between(p.ledger.Recorded, p.Generation)
	err := p.recordBetween(changes)
	if err == nil {
		p.ledger.Recorded = p.Generation
	}
	return err
}

// end closes a turn, and notes what it lost. announced is the turn as the hook knows it, which the ledger lacks if the
// prompt's event was cut short.
func (p *project) end(announced *session, at time.Time, lost *losses) error {
	s := p.ledger.find(announced.ID)
	if s == nil || s.Turn != announced.Turn {
		s = announced
		s.Start, s.End, s.Cursor, s.Blind, s.Head = p.ledger.Recorded, p.ledger.Recorded, p.ledger.Recorded, true, p.Head
		p.ledger.add(s)
	}
	// An agent that another hook has sent back to work ends its turn twice.
	from, callsFrom := s.End, s.Ended
	s.Open, s.End, s.Ended = false, p.Generation, at
	isInParts := s.Cursor != from
	found, err := p.recordTurn(s, callsFrom)
	if isInParts {
		changes, _ := p.Between(from, s.End)
		found = p.gather(s, changes, found.calls)
	}
	lost.note(p, s, found)
	return err
}

// tidy drops the files of sessions and projects that have not been heard of for as long as anything is kept. It runs
// once for each new session.
func (h *host) tidy() {
	oldest := time.Now().AddDate(0, 0, -h.settings.Limits.UndoKeepDays-1)
	for _, folder := range [...]string{turnstate.Folder(h.guard), checkpoint.Projects(h.store)} {
		children, _ := os.ReadDir(folder)
		for _, child := range children {
			if path := filepath.Join(folder, child.Name()); !isNewer(path, oldest) && !isNewer(filepath.Join(path, ledgerName), oldest) {
				_ = os.RemoveAll(path) // or the next session does
			}
		}
	}
}

func isNewer(path string, than time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && info.ModTime().After(than)
}

// Settle brings up to date the checkpoints of the projects around a native, absolute path, and of those below it
// that are gone. After it, the
// store has an entry for whatever was lost since the last event, as in a turn that never ended.
func Settle(m paths.Machine, path string) error { return hostAt(m, path).settle(path) }

func (h *host) settle(path string) (err error) {
	if h.guard == "" || !h.settings.Undo {
		return nil
	}
	path = h.real(path)
	folders, _ := os.ReadDir(checkpoint.Projects(h.store))
	for _, folder := range folders {
		root := readLedger(filepath.Join(checkpoint.Projects(h.store), folder.Name(), ledgerName)).Root
		if h.within(path, root) || h.within(root, path) && isGone(root) {
			err = errors.Join(err, h.inProject(root, (*project).settle))
		}
	}
	return err
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return store.IsAbsent(err)
}

// Count returns the number of turns that the store in rmguard's folder has a record of.
func Count(guard string) (int, error) {
	r, err := store.Open(guard, config.Default().Limits).Read()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	entries, err := r.Entries()
	return len(groupTurns(entries)), err
}
