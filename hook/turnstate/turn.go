// Package turnstate tells the hook what the turn events have found out: which turn a session is in, and which
// uncommitted content is that session's own work. It reads two small files and links nothing that is slow to start.
package turnstate

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/murmur3"
)

const (
	turnHeader = "rmguard-turn 1"
	separator  = "\x00" // the one character that no path holds
)

// Session names one conversation with an agent.
type Session struct {
	// Dir is the native path of rmguard's folder.
	Dir string
	// ID is the agent's session id. Without one there are no turns.
	ID string
}

// Turn runs from a prompt to the agent's last word. The zero Turn means that no prompt event has come.
type Turn struct {
	// ID is rmguard's own id for the turn, the one that history shows.
	ID string
	// Session is the id of the session that the prompt went to, which a subagent's own id may differ from.
	Session string
	// Workspace is the native path of the folder that is checkpointed.
	Workspace string
	Began     time.Time
	// Ended is zero while the turn runs, and after it was interrupted.
	Ended time.Time
	// Spoke is when a person last typed a prompt in this session. A background task's result starts a turn too.
	Spoke time.Time
}

// Folder is where the sessions' files lie in rmguard's folder.
func Folder(dir string) string { return filepath.Join(dir, "sessions") }

// FileName turns any text into a short name that every file system takes.
func FileName(text string) string { return strconv.FormatUint(murmur3.StringSum64(text), 16) }

func (s Session) file(suffix string) string {
	return filepath.Join(Folder(s.Dir), FileName(s.ID)+suffix)
}

func (s Session) read(suffix, header string) []string {
	if s.Dir == "" || s.ID == "" {
		return nil
	}
	text, _ := ReadFile(s.file(suffix))
	fields := strings.Split(string(text), separator)
	if fields[0] != header {
		return nil
	}
	return fields[1:]
}

func (s Session) write(suffix, header string, fields []string) error {
	return WriteFile(s.file(suffix), []byte(header+separator+strings.Join(fields, separator)))
}

// Turn returns the session's latest turn.
func (s Session) Turn() Turn {
	fields := s.read(".turn", turnHeader)
	if len(fields) != 6 {
		return Turn{}
	}
	return Turn{fields[0], fields[1], fields[2], parseTime(fields[3]), parseTime(fields[4]), parseTime(fields[5])}
}

// SetTurn records the session's latest turn.
func (s Session) SetTurn(t Turn) error {
	fields := []string{t.ID, t.Session, t.Workspace, formatTime(t.Began), formatTime(t.Ended), formatTime(t.Spoke)}
	return s.write(".turn", turnHeader, fields)
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return strconv.FormatInt(t.UnixNano(), 10)
}

func parseTime(text string) time.Time {
	nanos, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, nanos)
}
