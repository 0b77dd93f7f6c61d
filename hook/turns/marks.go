package turns

import (
	"os"
	"time"

	"rmguard/hook/checkpoint"
	"rmguard/hook/turnstate"
)

const (
	// maxStamps bounds the foreign files that would be known again under another name.
	maxStamps = 2000
	// callTakes is how long after a call was saved a change to its file is still taken for that call's.
	callTakes = 2 * time.Second
)

// marks works out, at a prompt, whose each uncommitted file is. last is the session's turn before, or nil.
func (p *project) marks(last *session) turnstate.Marks {
	earlier := p.earlierMarks(last)
	if earlier != nil && last.Start == p.Generation {
		return earlier
	}
	status := p.Uncommitted(p.deadline)
	marks := make(turnstate.Marks, len(status))
	for file, standing := range status {
		switch {
		case standing == checkpoint.Clean:
			marks[file] = turnstate.Mark{Owner: turnstate.Nobody}
		case earlier[file].Owner == turnstate.Agent:
			marks[file] = earlier[file]
		default:
			marks[file] = turnstate.Mark{Owner: turnstate.Foreign}
		}
	}
	// Git names an ignored folder as a whole, in which each file has its own owner.
	for file, mark := range earlier {
		if _, listed := marks[file]; !listed && mark.Owner != turnstate.Nobody && status.Of(file) != checkpoint.Clean {
			marks[file] = mark
		}
	}
	p.stampForeign(marks)
	return marks
}

// earlierMarks returns the last turn's marks, with all that has changed since put down to whoever changed it.
func (p *project) earlierMarks(last *session) turnstate.Marks {
	if last == nil || last.Blind {
		return nil
	}
	marks := turnstate.Session{Dir: p.guard, ID: last.ID}.Marks(last.Turn)
	during, wholeDuring := p.Between(last.Start, last.End)
	after, wholeAfter := p.Between(last.End, p.Generation)
	if len(marks) == 0 || !wholeDuring || !wholeAfter {
		return nil
	}
	if last.Open {
		during, after = p.splitInterrupted(last, after)
	}
	claim(marks, during)
	for _, c := range after {
		if _, _, inGit := splitAtGit(c.Path); !inGit {
			marks[c.Path] = turnstate.Mark{Owner: turnstate.Foreign}
		}
	}
	unreached := checkpoint.Uncommitted{".": checkpoint.Clean}
	for _, folder := range p.Unreached {
		unreached[folder] = checkpoint.Dirty
	}
	for file, mark := range marks {
		if mark.Owner == turnstate.Agent && unreached.Of(file) == checkpoint.Dirty {
			delete(marks, file) // a person may have changed it unseen
		}
	}
	return marks
}

// splitInterrupted tells an interrupted turn's changes from those that the person made before the next prompt. No
// checkpoint lies between the two, so only a file that one of the turn's calls was about to write counts as the turn's.
func (p *project) splitInterrupted(s *session, changes []checkpoint.Change) (during, after []checkpoint.Change) {
	written := map[string]time.Time{}
	if len(changes) > 0 {
		for _, call := range p.callsOf(s, s.Began) {
			for _, item := range call.Items {
				written[item.Path] = call.Time
			}
		}
	}
	for _, c := range changes {
		if at, found := written[p.Native(c.Path)]; found && c.After.Changed < at.Add(callTakes).UnixNano() {
			during = append(during, c)
		} else {
			after = append(after, c)
		}
	}
	return during, after
}

// claim marks as the agent's own what a turn changed, unless it held a person's work or is a person's file moved.
func claim(marks turnstate.Marks, changes []checkpoint.Change) {
	moved := map[string]bool{}
	for _, c := range changes {
		if c.Before.Kind == checkpoint.File && marks.OwnerOf(c.Path) == turnstate.Foreign {
			moved[turnstate.StampOf(c.Before.Size, c.Before.Modified)] = true
		}
	}
	for _, c := range changes {
		if _, _, inGit := splitAtGit(c.Path); inGit {
			continue
		}
		isNew := c.Before.Kind == checkpoint.Absent && marks[c.Path].Owner != turnstate.Foreign
		isMoved := c.After.Kind == checkpoint.File && moved[turnstate.StampOf(c.After.Size, c.After.Modified)]
		switch {
		case c.Stale || isMoved:
			marks[c.Path] = turnstate.Mark{Owner: turnstate.Foreign}
		case c.Before.Kind == checkpoint.Folder && c.After.Kind == checkpoint.Folder: // a mode says nothing of its files
		case isNew || marks.OwnerOf(c.Path) != turnstate.Foreign:
			marks[c.Path] = turnstate.Mark{Owner: turnstate.Agent}
		}
	}
}

func (p *project) stampForeign(marks turnstate.Marks) {
	stamps := 0
	for file, mark := range marks {
		if mark.Owner != turnstate.Foreign {
			continue
		}
		if stamps++; stamps > maxStamps {
			return
		}
		if info, err := os.Lstat(p.Native(file)); err == nil && info.Mode().IsRegular() {
			marks[file] = turnstate.Mark{Owner: turnstate.Foreign, Stamp: turnstate.StampOf(info.Size(), info.ModTime().UnixNano())}
		}
	}
}
