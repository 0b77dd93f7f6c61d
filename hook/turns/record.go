package turns

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"time"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
)

// quietAfter is how long after its last sign of life an interrupted turn is still blamed for a change.
const quietAfter = 30 * time.Minute

// record is what a turn's entry carries beside its items, for a rewind.
type record struct {
	// Changes has native, absolute paths.
	Changes     []checkpoint.Change
	From, To    checkpoint.Head
	LostRefs    []lostRef
	LeftOut     checkpoint.LeftOut
	Interrupted bool
	Shared      bool
	Began       time.Time
}

// findings is a record in the making.
type findings struct {
	record
	// calls holds the entries of the turn's calls, and broken the .git folders that were lost or broken.
	calls  []store.Entry
	broken []string
}

// recordTurn makes an entry of what has changed since the turn's last one, and of what its calls since a time have lost
// where the checkpoints do not look.
func (p *project) recordTurn(s *session, callsFrom time.Time) (findings, error) {
	lookedAt := time.Now()
	changes, _ := p.Between(s.Cursor, p.Generation)
	found := p.gather(s, changes, p.callsOf(s, callsFrom))
	isNews := len(found.Changes)+len(found.LostRefs) > 0 || found.From != found.To && found.From.Commit != ""
	if isNews {
		meta := store.Meta{Kind: store.Turn, Agent: s.Agent, Session: s.ID, Turn: s.Turn, Command: s.Prompt, Cwd: s.Cwd, Workspace: p.Root}
		if s.Entries == 0 {
			meta.ID = s.Turn
		}
		if err := p.commit(meta, found.record); err != nil {
			return found, err
		}
		s.Entries++
	}
	s.Cursor, s.CallsSeen, s.Head, p.ledger.Recorded = p.Generation, lookedAt, found.To, p.Generation
	return found, nil
}

// recordBetween keeps the versions that were lost outside any turn. New files alone make no entry.
func (p *project) recordBetween(changes []checkpoint.Change) error {
	between := p.siftRepositories(changes).record
	isLoss := func(c checkpoint.Change) bool { return c.Before.Held && !c.Before.Probable }
	if slices.ContainsFunc(between.Changes, isLoss) {
		between.Changes = p.withoutRestores(between.Changes)
	}
	if !slices.ContainsFunc(between.Changes, isLoss) {
		return nil
	}
	return p.commit(store.Meta{Kind: store.Between, Cwd: p.Root, Workspace: p.Root}, between)
}

// withoutRestores drops the changes that a restore, rewind or redo has made, and has an entry of its own for.
func (p *project) withoutRestores(changes []checkpoint.Change) []checkpoint.Change {
	saved := map[string][]store.Item{}
	entries, _ := p.reader.Since(p.ledger.Checked) // at worst a version is listed twice
	for _, e := range entries {
		if e.Kind == store.Restore || e.Kind == store.Rewind || e.Kind == store.Redo {
			for _, item := range e.Items {
				saved[item.Path] = append(saved[item.Path], item)
			}
		}
	}
	return slices.DeleteFunc(changes, func(c checkpoint.Change) bool {
		holdsBefore := func(item store.Item) bool { return item.Kind == itemKinds[c.Before.Kind] && item.Ref == c.Before.Ref }
		_, _, inGit := splitAtGit(filepath.ToSlash(c.Path)) // where git may have been at work since
		wroteAfter := func(item store.Item) bool {
			return inGit || c.After.Kind != checkpoint.File || item.After == store.Stamp{Size: c.After.Size, Modified: c.After.Modified}
		}
		return slices.ContainsFunc(saved[c.Path], holdsBefore) && slices.ContainsFunc(saved[c.Path], wroteAfter)
	})
}

// callsOf returns the entries of a turn's calls from a time on, oldest first.
func (p *project) callsOf(s *session, from time.Time) []store.Entry {
	if from.IsZero() {
		from = s.Began
	}
	entries, _ := p.reader.Since(from) // the checkpoints' changes are worth recording without them
	slices.Reverse(entries)
	return slices.DeleteFunc(entries, func(e store.Entry) bool { return e.Kind != store.Call || e.Turn != s.Turn })
}

func (p *project) gather(s *session, changes []checkpoint.Change, calls []store.Entry) findings {
	lastSeen := s.Began
	if len(calls) > 0 {
		lastSeen = calls[len(calls)-1].Time
	}
	for i := range changes {
		isLate := s.Open && changes[i].After.Changed > lastSeen.Add(quietAfter).UnixNano()
		changes[i].Stale = changes[i].Stale || s.Blind || isLate
	}
	found := p.siftRepositories(changes)
	found.From, found.To, found.LeftOut, found.Interrupted, found.Shared = s.Head, p.Head, s.LeftOut, s.Open, s.Shared
	found.Began, found.calls = s.Began, calls
	if s.Open && len(found.Changes) > 0 { // a person may have taken the turn back already
		found.Changes = p.withoutRestores(found.Changes)
	}
	found.Changes = p.addCallLosses(s, found.Changes, calls)
	return found
}

// addCallLosses adds the first saved version of each path that a call has changed, where no checkpoint has one.
func (p *project) addCallLosses(s *session, changes []checkpoint.Change, calls []store.Entry) []checkpoint.Change {
	if len(calls) == 0 {
		return changes
	}
	seen := map[string]bool{}
	byPath := make(map[string]int, len(changes))
	for i := range changes {
		byPath[changes[i].Path] = i
	}
	for _, call := range calls {
		for _, item := range call.Items {
			if seen[item.Path] || item.Kind == store.Absent || item.Kind == store.Pipe {
				continue
			}
			seen[item.Path] = true
			saved := stateOf(item)
			if i, known := byPath[item.Path]; known {
				if c := &changes[i]; item.Kind == store.File && (isUnsaved(c.Before) || c.Stale) {
					c.Before, c.Stale = saved, false
				}
			} else if now := look(item.Path); !p.sawAtStart(s, item.Path) && !saved.Same(now) {
				changes = append(changes, checkpoint.Change{Path: item.Path, Before: saved, After: now})
			}
		}
	}
	return checkpoint.Net(changes)
}

// sawAtStart reports whether a turn's checkpoints tell all about a path. If they show no change there, the turn left it
// as it was, or it both made and removed it.
func (p *project) sawAtStart(s *session, native string) bool {
	relative, err := filepath.Rel(p.Root, native)
	if err != nil || !filepath.IsLocal(relative) || relative == "." || s.Blind || !p.watched {
		return false
	}
	for dir := filepath.ToSlash(relative); dir != "."; {
		dir = path.Dir(dir)
		_, missedAtStart := slices.BinarySearch(s.Unreached, dir)
		_, missedNow := slices.BinarySearch(p.Unreached, dir)
		if missedAtStart || missedNow {
			return false
		}
	}
	return true
}

// commit makes an entry whose items are the earlier versions, so that history, diff and restore need nothing more.
func (p *project) commit(meta store.Meta, r record) error {
	stage := p.store.Stage(meta)
	defer stage.Abort()
	for _, c := range r.Changes {
		if isUnsaved(c.Before) {
			if !c.Before.Probable {
				stage.NotSaved(c.Path, notSaved)
			}
			continue
		}
		item := itemOf(c.Path, c.Before)
		item.Fate, item.After = fateOf(c), store.Stamp{Size: c.After.Size, Modified: c.After.Modified}
		if c.Stale {
			item.After.Size = -1 // like no file, so that a rewind with no attachment leaves it alone too
		}
		stage.AddKept(item)
	}
	// On a full disk the items alone are still worth an entry.
	attachErr := stage.Attach(checkpoint.Encode(r))
	if saved, err := stage.Commit(); err != nil || saved.ID == "" {
		return cmp.Or(err, attachErr)
	}
	return nil
}

func fateOf(c checkpoint.Change) store.Fate {
	switch {
	case c.Before.Kind == checkpoint.Absent:
		return store.Created
	case c.After.Kind == checkpoint.Absent:
		return store.Deleted
	}
	return store.Rewritten
}
