package consent

import (
	"time"

	"rmguard/hook/statefile"
)

func applied(dir string) statefile.Ring { return ring(dir, "applied", recentBytes/2) }

// NoteApplied remembers that a session has set out to apply stashes. The notes are gitrules' own.
func NoteApplied(dir, session string, notes []string, now time.Time) {
	if dir != "" && session != "" {
		_ = applied(dir).Append(record{now, append([]string{session}, notes...)}.encode()) // without it, the drop is refused
	}
}

// Applied returns a session's recent notes.
func Applied(dir, session string) (notes []string) {
	if dir == "" || session == "" {
		return nil
	}
	for _, r := range recentWith(applied(dir), session, 2) {
		if r.fields[0] == session {
			notes = append(notes, r.fields[1:]...)
		}
	}
	return notes
}
