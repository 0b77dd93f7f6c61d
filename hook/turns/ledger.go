package turns

import (
	"slices"
	"time"

	"rmguard/hook/checkpoint"
)

const (
	ledgerName = "ledger"
	// maxSessions bounds a ledger, which every event reads and writes. The sessions heard of longest ago go first.
	maxSessions = 16
	// atOnceWithin is how long an unfinished turn is taken to be still running when another agent is heard of.
	atOnceWithin = time.Hour
)

// ledger is the sessions that have worked in a project.
type ledger struct {
	Root string
	// Sessions is ordered by their last prompts, oldest first.
	Sessions []*session
	// Recorded is the generation up to which every change is in some entry of the store.
	Recorded int
	// Checked is when the last checkpoint began.
	Checked time.Time
}

// session is a session's latest turn. Its numbers are generations of the project's checkpoints.
type session struct {
	ID, Turn, Agent, Prompt, Cwd string
	Began, Ended                 time.Time
	// Start and End are the turn's two checkpoints. The changes up to Cursor are in the turn's entries.
	Start, End, Cursor int
	Open               bool
	// Shared says that another session's turn was open at the same time.
	Shared bool
	// Blind says that the turn began without a checkpoint.
	Blind bool
	// Entries counts the turn's entries, and CallsSeen is the time up to which they cover its calls.
	Entries   int
	CallsSeen time.Time

	// As of the turn's start:
	Head      checkpoint.Head
	Unreached []string
	LeftOut   checkpoint.LeftOut
}

// readLedger returns an empty ledger if there is none to read.
func readLedger(file string) *ledger {
	l, _ := checkpoint.Load[ledger](file)
	return &l
}

func (l *ledger) find(id string) *session {
	for _, s := range l.Sessions {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// add puts a session's new turn in the place of its last.
func (l *ledger) add(s *session) {
	l.Sessions = append(slices.DeleteFunc(l.Sessions, func(other *session) bool { return other.ID == s.ID }), s)
	l.Sessions = l.Sessions[max(len(l.Sessions)-maxSessions, 0):]
}

// newestOpen returns an agent's session whose turn began last and has not ended, or nil.
func (l *ledger) newestOpen(agent string) *session {
	for _, s := range slices.Backward(l.Sessions) {
		if s.Open && s.Agent == agent {
			return s
		}
	}
	return nil
}

// running returns the session that changes are put down to, or nil between turns. A turn that was still open at another
// session's prompt may have been stopped for good, so it gets no more until its own end event shows that it was not.
func (l *ledger) running() *session {
	if last := len(l.Sessions) - 1; last >= 0 && l.Sessions[last].Open {
		return l.Sessions[last]
	}
	return nil
}

// overtake notes that a session begins a turn while others may still be in theirs.
func (l *ledger) overtake(by *session) {
	for _, s := range l.Sessions {
		if s.Open && s.ID != by.ID {
			by.Shared = by.Shared || s == l.running() && by.Began.Sub(s.Began) < atOnceWithin
			s.Shared = true
		}
	}
}

// oldestNeeded is the generation up to which no session will ask what changed.
func (l *ledger) oldestNeeded() int {
	oldest := l.Recorded
	for _, s := range l.Sessions {
		oldest = min(oldest, s.Start)
	}
	return oldest
}
