package store

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Kind says what made an entry.
type Kind string

// The kinds of entry. Their values are part of the format.
const (
	Call    Kind = "call"    // an agent's command or file tool
	Turn    Kind = "turn"    // what changed between a turn's two checkpoints
	Between Kind = "between" // what changed between two turns
	Restore Kind = "restore"
	Rewind  Kind = "rewind"
	Redo    Kind = "redo"
)

// Meta says where an entry comes from.
type Meta struct {
	ID                           string // chosen by the store when empty
	Kind                         Kind   // Call when empty
	Agent, Session, Turn, CallID string
	Tool, Command                string
	Cwd, Workspace               string
}

// Unsaved is a loss of which the entry has no copy.
type Unsaved struct{ Path, Why string }

// Entry is the state of some paths before something changed them.
type Entry struct {
	Meta
	Time       time.Time
	Items      []Item // by path, so each folder comes before its contents
	Unsaved    []Unsaved
	Attachment Ref
	Problem    error // why the entry cannot be read

	file  string // its manifest, or its folder in format 1
	isOld bool   // in format 1
	bytes int64  // what it takes on the disk, apart from the contents that it shares
}

func (e *Entry) sortItems() {
	slices.SortStableFunc(e.Items, func(a, b Item) int { return strings.Compare(a.Path, b.Path) })
}

// entryName is the name of an entry's file. Two hooks that save the same call in the same hour choose the same name,
// and so leave one entry without looking for each other.
type entryName struct {
	hour       int64 // since 1970
	id, digest string
}

func hourOf(when time.Time) int64 { return when.Unix() / 3600 }

func (n entryName) String() string {
	return strconv.FormatInt(n.hour, 10) + "-" + n.id + "-" + n.digest
}

func parseEntryName(name string) (entryName, bool) {
	fields := strings.Split(name, "-")
	if len(fields) != 3 || strings.Contains(name, ".") {
		return entryName{}, false
	}
	hour, err := strconv.ParseInt(fields[0], 10, 64)
	return entryName{hour, fields[1], fields[2]}, err == nil
}

// markPath holds the entry's time, so that a mark does not pass to a later entry of the same name.
func (e Entry) markPath(mark string) string {
	if e.isOld {
		return e.file + string(os.PathSeparator) + mark
	}
	return e.file + "." + strconv.FormatInt(e.Time.UnixNano(), 10) + "." + mark
}

// Mark makes the entry remember a word, such as that it was restored.
func (e Entry) Mark(mark string) error { return os.WriteFile(e.markPath(mark), nil, 0o600) }

// Unmark makes the entry forget a word.
func (e Entry) Unmark(mark string) error { return os.RemoveAll(e.markPath(mark)) }

// Marked reports whether the entry remembers a word.
func (e Entry) Marked(mark string) bool {
	_, err := os.Lstat(e.markPath(mark))
	return err == nil
}

// remove drops the entry. Its contents and marks are left to pruning.
func (e Entry) remove() error {
	if !e.isOld {
		return os.RemoveAll(e.file)
	}
	// An interrupted removal must leave nothing that looks whole.
	if err := rename(e.file, e.file+partSuffix); err != nil && !IsAbsent(err) {
		return err
	}
	return os.RemoveAll(e.file + partSuffix)
}

// Text is the command or the prompt, or else the name of the tool.
func (m Meta) Text() string { return cmp.Or(m.Command, m.Tool) }
