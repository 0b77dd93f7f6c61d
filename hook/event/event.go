// Package event says why a point is made. The hook writes these words, and the timeline keeps them.
package event

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/wire"
)

// Kind is the sort of thing that begins or ends at a point. Its values are part of the store's format and of --json.
type Kind string

// The kinds.
const (
	Turn       Kind = "turn"
	Call       Kind = "call"
	Checkpoint Kind = "checkpoint" // a person's
	Restore    Kind = "restore"
	Rewind     Kind = "rewind"
	Redo       Kind = "redo"
	// Between is what the person changed. As a point, it is a command's look at the disk.
	Between Kind = "between"
	// Unsure is what changed while several could have done it. No point has this kind.
	Unsure Kind = "unsure"
)

// GoesBack reports whether it is rmguard itself that changes files.
func (k Kind) GoesBack() bool { return k == Restore || k == Rewind || k == Redo }

// Event is the beginning or the end of something. An end repeats only the ID, the Kind and the Session.
type Event struct {
	ID   string
	Kind Kind
	Ends bool
	Time int64 // Unix nanoseconds

	Agent, Session, Turn string
	// CallKey finds a call's beginning from its end.
	CallKey string
	// Text is a command, a prompt's first line or a checkpoint's name, with secrets masked.
	Text string
	Cwd  string
	// Unread says that a call may change anything, and Background that it may go on doing so after its end.
	Unread, Background bool
	// Target is the ID that a restore, rewind or redo takes back.
	Target string
}

// Code describes the fields.
func (e *Event) Code(c *wire.Codec) {
	wire.Flags(c, &e.Ends, &e.Unread, &e.Background)
	wire.Number(c, &e.Time)
	wire.Text(c, &e.Kind)
	for _, text := range [...]*string{&e.ID, &e.Agent, &e.Session, &e.Turn, &e.CallKey, &e.Text, &e.Cwd, &e.Target} {
		wire.Text(c, text)
	}
}

// End returns the event that ends this one.
func (e *Event) End(at int64) Event {
	return Event{ID: e.ID, Kind: e.Kind, Ends: true, Time: at, Session: e.Session}
}

// MaxText bounds an event's Text.
const MaxText = 2048

// IDOf makes an id of a number's low bits.
func IDOf(number uint64) string {
	return hex.EncodeToString(binary.BigEndian.AppendUint32(nil, uint32(number)))
}

// NewID returns an id for an event.
func NewID() string { return IDOf(rand.Uint64()) }

// IsID reports whether a text has the form of an id.
func IsID(text string) bool {
	return len(text) == 8 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// Fate says what a call was about to do to something. Its values are part of the store's format.
type Fate uint8

// The fates.
const (
	Rewritten Fate = iota // written in place, so that a hard link would be no copy of it
	Deleted               // unlinked
	Replaced              // unlinked, with another file taking its name
	Touched               // made, moved or added to, which loses nothing
	AtRisk                // it may be deleted, or may stay and be written to
)

// Unlinks reports whether a hard link is a copy.
func (f Fate) Unlinks() bool { return f == Deleted || f == Replaced }

// Unsaved is a loss of which there is no copy. Its path is "" if that is not known.
type Unsaved struct{ Path, Why string }

// Code describes the fields.
func (u *Unsaved) Code(c *wire.Codec) {
	wire.Text(c, &u.Path)
	wire.Text(c, &u.Why)
}

// Workspace is a folder in which an agent works, as it was at an event.
type Workspace struct {
	Root string // canonical
	// Folder and Repository are the identities of the folder and of its .git.
	Folder, Repository disk.Identity
}

// WorkspaceAt looks at a folder, which need not exist.
func WorkspaceAt(root string) Workspace {
	return Workspace{root, disk.IdentityOf(root), disk.IdentityOf(root + "/.git")}
}

// Code describes the fields.
func (w *Workspace) Code(c *wire.Codec) {
	wire.Text(c, &w.Root)
	w.Folder.Code(c)
	w.Repository.Code(c)
}
