package track

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// Reach says how far a command's writes can go, whether or not they lose anything.
type Reach struct {
	// Unread is true if the command runs anything whose writes are not fully known. It is false only if every step
	// either only reads, or is a plain file command whose targets are all worked out.
	Unread bool
	// Writes holds, unless Unread is true, every canonical path that may be created, changed or removed. A folder
	// stands for all that is in it, and for a wildcard or a made-up name in it.
	Writes []string
	// Named holds the canonical paths that the command hands to a program which is not read, and the folders other than
	// its first in which it runs one. They need not exist.
	Named []string
	// Background is true if something may still be running when the command has ended.
	Background bool
}

// reachRecord gathers a Reach. It is kept for the whole command and not in the state, since every branch counts.
type reachRecord struct {
	Reach
	written map[string]bool

	// namesTried counts the texts that have been resolved for Named, since that takes system calls.
	namesTried int
}

// GatherReach asks for the reach, before the command runs.
func (tr *Tracker) GatherReach() { tr.reach = &reachRecord{written: map[string]bool{}} }

// GathersReach reports whether the reach is asked for, so that a caller can spare itself the work for it.
func (tr *Tracker) GathersReach() bool { return tr.reach != nil }

// NoteUnread says that the running step may write anywhere.
func (tr *Tracker) NoteUnread() {
	if tr.reach != nil {
		tr.reach.Unread = true
	}
}

// NoteBackground says that the running step may leave a process behind.
func (tr *Tracker) NoteBackground() {
	if tr.reach != nil {
		tr.reach.Background = true
	}
}

func (tr *Tracker) gathersWrites() bool { return tr.reach != nil && !tr.reach.Unread }

// NoteWrite says that what a text names may be made or changed, though nothing is lost by that.
func (tr *Tracker) NoteWrite(s *flow.State, name sym.Text, follow bool) {
	if !tr.gathersWrites() {
		return
	}
	steps := tr.Steps // the verdict must not depend on whether the reach is asked for
	for _, target := range tr.Targets(s, name, follow) {
		tr.noteTarget(target)
	}
	if tr.Steps < 0 {
		tr.NoteUnread()
	}
	tr.Steps = steps
}

// noteNewFolder leaves out a folder that is there already, since "mkdir -p ~" writes nothing. One whose name is known
// is noted when it is recorded.
func (tr *Tracker) noteNewFolder(s *flow.State, dir sym.Text) {
	startsUnknown := !tr.IsRooted(dir) && slices.ContainsFunc(s.Cwd, IsNotKnown)
	if dir.IsMany() || dir.Has(sym.Hole) || startsUnknown {
		tr.NoteWrite(s, dir, true)
	}
}

func (tr *Tracker) noteEffect(effect *shells.Effect) {
	switch effect.Kind {
	case shells.Delete, shells.Move, shells.Overwrite, shells.Change:
		tr.noteTarget(effect.Target)
	case shells.Wipe:
		tr.NoteUnread()
	}
}

func (tr *Tracker) noteTarget(target shells.Target) {
	mayLeaveFolder := target.Pick != nil && target.Pick.FollowLinks
	if target.Path == "" || target.Inside || mayLeaveFolder {
		tr.NoteUnread()
		return
	}
	tr.notePath(target.Path)
}

func (tr *Tracker) notePath(path string) {
	if !tr.gathersWrites() || isStream(path) {
		return
	}
	// A made-up name, such as a date, is spelled in braces. A real name with a brace only widens the answer.
	if madeUp := strings.IndexByte(path, '{'); madeUp >= 0 {
		path = tr.OS.Parent(path[:madeUp+1])
	}
	tr.reach.written[path] = true
}

// isStream reports whether a path is one of the names of a terminal, a pipe or the null device.
func isStream(path string) bool {
	isDevice := strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm")
	return isDevice || strings.HasPrefix(path, "/proc/")
}

// FinishedReach drops the paths that a folder among them stands for.
func (tr *Tracker) FinishedReach() Reach {
	reach := tr.reach.Reach

	if reach.Unread {
		return reach
	}
	for path := range tr.reach.written {
		if !tr.isBelowWritten(path) {
			reach.Writes = append(reach.Writes, path)
		}
	}
	slices.Sort(reach.Writes)
	return reach
}

func (tr *Tracker) isBelowWritten(path string) bool {
	for !tr.OS.IsRoot(path) {
		path = tr.OS.Parent(path)
		if tr.reach.written[path] {
			return true
		}
	}
	return false
}

// AssumeFolder records a folder that a test has shown to be there. The command does not make it.
func (tr *Tracker) AssumeFolder(s *flow.State, dir sym.Text) *flow.State {
	reach := tr.reach
	tr.reach = nil
	s = tr.MakeFolder(s, dir)
	tr.reach = reach
	return s
}

// NoteUnreadCall adds a program whose writes are not known, with the places that it is pointed at.
func (tr *Tracker) NoteUnreadCall(s *flow.State, args sym.List) {
	tr.NoteUnread()
	if tr.reach != nil && tr.Container == nil {
		tr.noteNamed(s, args)
	}
}
