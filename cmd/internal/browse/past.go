// Package browse is the full-screen browser of the past: entries on one side, and their files and diffs on the other. It
// never opens the store, and asks a Past for each thing as it is needed.
package browse

import (
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/history"
)

// Past answers the browser's questions, several at once. Each text that it gives is safe to put on a terminal.
type Past interface {
	// Rows returns the next entries, newest first.
	Rows(Request) (Page, error)
	// Diff returns what happened to a file, in lines.
	Diff(*File) (string, error)
	// Plan says what restoring some files would do. run, which does it, is nil if that is nothing.
	Plan([]*File) (steps string, run func() (outcome string), err error)
}

// Request asks for a page of rows.
type Request struct {
	// Phrase narrows them to the entries and saved versions that have it.
	Phrase string
	// Listed holds the ids of the earlier pages' rows, and Until is the first page's time, so that later entries wait.
	Listed map[string]bool
	Until  time.Time
	// WantsAll asks for all that are left.
	WantsAll bool
	// Cancelled is closed once the answer is not wanted.
	Cancelled <-chan struct{}
}

// Page is some rows.
type Page struct {
	Rows    []Row
	HasMore bool
	Time    time.Time
	// Notice is a warning, or "".
	Notice string
}

// Row is an entry, or a version that a search has found.
type Row struct {
	ID string
	// Time is zero for a call, which stands below its turn.
	Time time.Time
	// Title is for the list, and Heading stands over the files.
	Title, Heading string
	Files          []*File
}

// File is a path as it was before a row's entry.
type File struct {
	history.Change
	// EntryID is that of the row's entry, or of the one that ended a version.
	EntryID string
	// Name is the path as it is shown, and Deed what became of it, in one word.
	Name, Deed string
	// Obstacle says why it cannot be restored, or is "".
	Obstacle string
}

// IsFolder reports whether the file stands for all that is below it.
func (f *File) IsFolder() bool {
	if f.Before.Kind == disk.Absent {
		return f.After.Kind == disk.Folder
	}
	return f.Before.Kind == disk.Folder
}
