package intake

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

// abandonedAfter is far longer than a hook lives.
const abandonedAfter = time.Minute

// Count returns how many names wait in the intake, or a number over most.
func Count(layout catalog.Layout, most int) int { return len(list(layout, most)) }

func list(layout catalog.Layout, most int) []string {
	folder, err := disk.OpenFolder(layout.Intake())
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Names(most) // what is missed now is found next time
	return names
}

// Waiting returns the finished notes, oldest first. It clears away what killed hooks have left.
func Waiting(layout catalog.Layout) []*Note {
	names := list(layout, maxNames)
	slices.Sort(names)
	var notes []*Note
	var leftOver []string
	staying := "" // the last note, unless it is malformed. Its links follow it.
	for _, name := range names {
		path := filepath.Join(layout.Intake(), name)
		stem, _, isLink := strings.Cut(name, ".")
		if !isLink {
			note, err := read(path)
			if err == nil {
				notes = append(notes, note)
			}
			if !errors.Is(err, wire.ErrMalformed) {
				staying = name
			}
		}
		if stem != staying && isAbandoned(stem) {
			leftOver = append(leftOver, path)
		}
	}
	_ = remove(layout, leftOver) // or the next look does
	return notes
}

func isAbandoned(name string) bool {
	digits, _, _ := strings.Cut(name, "-")
	began, _ := strconv.ParseInt(digits, 10, 64)
	return time.Since(time.Unix(0, began)).Abs() > abandonedAfter
}

func read(path string) (*Note, error) {
	file, stat, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	end, err := readEnd(file, stat.Size, pageSize)
	if size := wire.LastFrameSize(end); err == nil && size > pageSize && size <= stat.Size {
		end, err = readEnd(file, stat.Size, size)
	}
	if err != nil {
		return nil, err
	}
	_, record, isWhole := wire.CutLastFrame(end)
	if !isWhole {
		return nil, wire.ErrMalformed
	}
	note := &Note{path: path}
	return note, wire.Decode(record, note.code)
}

func readEnd(file *os.File, size, most int64) (string, error) {
	data := make([]byte, min(size, most))
	_, err := file.ReadAt(data, size-int64(len(data)))
	return string(data), err
}

// Contents is an open note.
type Contents struct {
	note *Note
	file *os.File
}

// Open opens the note for its inline contents.
func (n *Note) Open() (Contents, error) {
	file, _, err := disk.Open(n.path)
	return Contents{n, file}, err
}

// Close closes the note.
func (c Contents) Close() { _ = c.file.Close() }

// Of reads an inline content, in whole blocks.
func (c Contents) Of(item *Item) io.ReaderAt { return inlineContent{c, item.offset} }

type inlineContent struct {
	Contents
	start int64
}

func (c inlineContent) ReadAt(data []byte, offset int64) (int, error) {
	n, err := c.file.ReadAt(data, c.start+offset)
	c.note.scramble(data[:n], c.start+offset)
	return n, err
}

// Remove removes notes whose points are on the disk.
func Remove(layout catalog.Layout, notes []*Note) error {
	var files []string
	for _, note := range notes {
		files = append(files, note.path)
		for i := range note.Items {
			if ref := note.Items[i].Content; ref.Unread {
				files = append(files, note.LinkOf(ref))
			}
		}
	}
	return remove(layout, files)
}

func remove(layout catalog.Layout, files []string) error {
	if len(files) == 0 {
		return nil
	}
	return disk.InFolder(layout.Intake(), func() (err error) {
		for _, file := range files {
			err = errors.Join(err, os.RemoveAll(file))
		}
		return err
	})
}
