package rewind

import (
	"runtime"

	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
)

// keepMoved leaves a file that the entry moved in from where no point looks, or whose old name cannot come back. Taking it
// away would leave it only in the store, which forgets.
func (t *taking) keepMoved(own []history.Change) {
	if t.Entry.Kind != event.Turn && t.Entry.Kind != event.Call {
		return
	}
	var returns map[uint64]bool // the files that come back under their old names
	isUnsaved := map[uint64]bool{}
	for i := range t.Steps {
		if s := &t.Steps[i]; s.NoCopy && s.Want.Inode != 0 {
			isUnsaved[s.Want.Inode] = true
		}
	}
	for i := range t.Steps {
		s := &t.Steps[i]
		if s.Action == apply.Remove && s.Now.Kind == disk.File && isUnsaved[s.Now.Inode] {
			s.Action, s.Why = apply.Leave, movedHere
		}
		if s.Action != apply.Remove || s.Now.Kind == disk.Folder || !t.predates(s) {
			continue
		}
		if returns == nil {
			returns = t.returning(own)
		}
		if !returns[s.Now.Inode] {
			s.Action, s.Why = apply.Leave, movedHere
		}
	}
}

func (t *taking) returning(own []history.Change) map[uint64]bool {
	inodes := map[uint64]bool{}
	for _, c := range own {
		if s := t.StepAt(c.Path); s != nil && s.Action.Acts() && c.Before.Kind != disk.Absent {
			inodes[c.Before.Inode] = true
		}
	}
	return inodes
}

// predates reports whether something was made before the entry began, and has no other name. That needs a volume which
// records when a file was made.
func (t *taking) predates(s *apply.Step) bool {
	born := disk.IdentityOf(s.Path).Born
	// On macOS, giving a new file an earlier time, as tar does, takes its birth back to that time.
	isBackdated := runtime.GOOS == "darwin" && born == s.Now.Modified
	return born != 0 && !isBackdated && born < t.Entry.Time-int64(disk.ClockTick) && !disk.HasOtherNames(s.Path)
}
