package store

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/statefile"
)

const draftPrefix = ".rmguard-undo-"

// unfinished is what a WriteBack must tidy up in the user's tree: its drafts, and the folders that get their mode and
// time only once they are filled. Each is noted in a file before it is made, so the next WriteBack finishes what an
// interrupted one left. The same file is the lock by which they take turns.
type unfinished struct {
	notes     *index // nil where the store cannot be written
	length    int64
	draftName string
	lastDraft string
	folders   []Item
}

func (s Store) beginWriting() *unfinished {
	u := &unfinished{draftName: draftPrefix + NewID()}
	file, err := create(s.path(restoringName), 0)
	if err != nil {
		return u // files matter more than notes about them
	}
	u.notes, _ = lockOpened(file, true, time.Time{})
	text, _ := statefile.Read(s.path(restoringName), math.MaxInt)
	for record := range strings.Lines(string(text)) {
		f := fields{rest: strings.TrimSuffix(record, "\n")}
		word, item := f.word(), f.item()
		if f.bad || word != "item" || !strings.HasSuffix(record, "\n") {
			break
		}
		u.length += int64(len(record))
		if item.Kind == Folder {
			u.folders = append(u.folders, item)
		} else if strings.HasPrefix(filepath.Base(item.Path), draftPrefix) {
			_ = os.Remove(item.Path) // most have long been renamed
		}
	}
	return u
}

func (u *unfinished) note(item Item) {
	if u.notes != nil {
		n, _ := u.notes.WriteAt(line(nil).item(item), u.length)
		u.length += int64(n)
	}
}

// draftBeside returns the name under which a file is written before it gets its own.
func (u *unfinished) draftBeside(path string) string {
	if draft := filepath.Join(filepath.Dir(path), u.draftName); draft != u.lastDraft {
		u.lastDraft = draft
		u.note(Item{Kind: Absent, Path: draft})
	}
	return u.lastDraft
}

func (u *unfinished) noteFolder(folder Item) {
	u.note(folder)
	u.folders = append(u.folders, folder)
}

// makeFolder makes a folder that can be filled, whatever its mode will be.
func (u *unfinished) makeFolder(folder Item) error {
	u.noteFolder(folder)
	return os.Mkdir(folder.Path, folder.Mode.Perm()|0o700)
}

// openFolder is makeFolder for one that is there, with another mode.
func (u *unfinished) openFolder(folder Item) error {
	u.noteFolder(folder)
	return setMode(folder.Path, folder.Mode.Perm()|0o700)
}

func (u *unfinished) finish(report *Report) {
	slices.SortStableFunc(u.folders, func(a, b Item) int { return strings.Compare(b.Path, a.Path) })
	for _, folder := range u.folders {
		if info, err := os.Lstat(folder.Path); err != nil || !info.IsDir() {
			continue
		}
		if err := setAttributes(folder.Path, folder); err != nil {
			report.fail(folder.Path, err)
		}
	}
	if u.notes != nil {
		_ = u.notes.Truncate(0)
		_ = u.notes.Close()
	}
}
