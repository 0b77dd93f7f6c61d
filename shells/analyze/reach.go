package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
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
	// jobOwners holds the shells that have started a job with & and have not waited for it.
	jobOwners []*exits
	// namesTried counts the texts that have been resolved for Named, since that takes system calls.
	namesTried int
}

// noteUnread says that the running step may write anywhere.
func (e *evaluator) noteUnread() {
	if e.reach != nil {
		e.reach.Unread = true
	}
}

func (e *evaluator) noteBackground() {
	if e.reach != nil {
		e.reach.Background = true
	}
}

// noteJob says that the running shell has started a job with &.
func (e *evaluator) noteJob() {
	if e.reach != nil {
		e.reach.jobOwners = union(e.reach.jobOwners, []*exits{e.exits})
	}
}

func (e *evaluator) gathersWrites() bool { return e.reach != nil && !e.reach.Unread }

// noteWrite says that what a text names may be made or changed, though nothing is lost by that.
func (e *evaluator) noteWrite(s *state, name text, follow bool) {
	if !e.gathersWrites() {
		return
	}
	steps := e.steps // the verdict must not depend on whether the reach is asked for
	for _, target := range e.targets(s, name, follow) {
		e.noteTarget(target)
	}
	if e.steps < 0 {
		e.noteUnread()
	}
	e.steps = steps
}

// noteNewFolder leaves out a folder that is there already, since "mkdir -p ~" writes nothing. One whose name is known
// is noted when it is recorded.
func (e *evaluator) noteNewFolder(s *state, dir text) {
	startsUnknown := !e.isRooted(dir) && slices.ContainsFunc(s.cwd, isNotKnown)
	if dir.IsMany() || dir.Has(sym.Hole) || startsUnknown {
		e.noteWrite(s, dir, true)
	}
}

func (e *evaluator) noteEffect(effect *shells.Effect) {
	switch effect.Kind {
	case shells.Delete, shells.Move, shells.Overwrite, shells.Change:
		e.noteTarget(effect.Target)
	case shells.Wipe:
		e.noteUnread()
	}
}

func (e *evaluator) noteTarget(target shells.Target) {
	mayLeaveFolder := target.Pick != nil && target.Pick.FollowLinks
	if target.Path == "" || target.Inside || mayLeaveFolder {
		e.noteUnread()
		return
	}
	e.notePath(target.Path)
}

func (e *evaluator) notePath(path string) {
	if !e.gathersWrites() || isStream(path) {
		return
	}
	// A made-up name, such as a date, is spelled in braces. A real name with a brace only widens the answer.
	if madeUp := strings.IndexByte(path, '{'); madeUp >= 0 {
		path = e.os.Parent(path[:madeUp+1])
	}
	e.reach.written[path] = true
}

// isStream reports whether a path is one of the names of a terminal, a pipe or the null device.
func isStream(path string) bool {
	isDevice := strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm")
	return isDevice || strings.HasPrefix(path, "/proc/")
}

// finishedReach drops the paths that a folder among them stands for.
func (e *evaluator) finishedReach() Reach {
	reach := e.reach.Reach
	reach.Background = reach.Background || len(e.reach.jobOwners) > 0
	if reach.Unread {
		return reach
	}
	for path := range e.reach.written {
		if !e.isBelowWritten(path) {
			reach.Writes = append(reach.Writes, path)
		}
	}
	slices.Sort(reach.Writes)
	return reach
}

func (e *evaluator) isBelowWritten(path string) bool {
	for !e.os.IsRoot(path) {
		path = e.os.Parent(path)
		if e.reach.written[path] {
			return true
		}
	}
	return false
}

// assumeFolder records a folder that a test has shown to be there. The command does not make it.
func (e *evaluator) assumeFolder(s *state, dir sym.Text) *state {
	reach := e.reach
	e.reach = nil
	s = e.makeFolder(s, dir)
	e.reach = reach
	return s
}
