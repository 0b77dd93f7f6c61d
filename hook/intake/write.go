package intake

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/steady"
	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

const (
	mebibyte = 1 << 20
	// Past cheapBytes in one note, a file above leastLinked is linked or cloned where it can be, and not read.
	cheapBytes, leastLinked = 32 * mebibyte, 64 << 10
	// slowToCopy is from where even a file with other names, through which it may yet be written, is linked.
	slowToCopy = 256 * mebibyte
	// writeStep gathers small contents into one write.
	writeStep = 256 << 10
	// maxNames bounds the listing of one folder. The plan's own limits are far lower.
	maxNames = 1_000_000
)

// Writer is a note in the making. Nothing of it counts before Commit.
type Writer struct {
	Note
	// Deadline bounds the copying. The zero time is none.
	Deadline time.Time

	layout     catalog.Layout
	reserveMiB int
	room       catalog.Room
	file       *os.File
	// unlock is nil while the store is being collected, and then everything is copied.
	unlock func()
	// held says what the store has, from the first question on.
	held *catalog.Catalog

	read, length int64
	unwritten    []byte // which ends at length
	inline       map[catalog.Ref]int64
	added        map[string]int // the place in Items of each path on the disk
	links        []string
	mustSync     bool
}

// Begin does not touch the disk.
func Begin(layout catalog.Layout, reserveMiB int, note Note) *Writer {
	note.seed = [2]uint64{rand.Uint64(), rand.Uint64()}
	note.path = filepath.Join(layout.Intake(), noteName(&note.Event))
	return &Writer{Note: note, layout: layout, reserveMiB: reserveMiB, inline: map[catalog.Ref]int64{}, added: map[string]int{}}
}

func (w *Writer) open() error {
	if w.file != nil {
		return nil
	}
	w.room = w.layout.Room(w.reserveMiB)
	err := disk.InFolder(w.layout.Intake(), func() (err error) {
		w.file, err = os.OpenFile(w.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	})
	if err != nil {
		return catalog.Unwritable(err)
	}
	w.unlock, _ = w.layout.Lock(catalog.UseLock, catalog.Shared, time.Now())
	return nil
}

var errInCloud = errors.New("is in the cloud and not on this disk")

// Add saves one name: of a folder, its mode and the names in it. An error that is neither catalog.ErrUnwritable nor
// catalog.ErrTooSlow is about this name alone.
func (w *Writer) Add(path string, fate event.Fate, traits Traits) error {
	if catalog.HasPassed(w.Deadline) {
		return catalog.ErrTooSlow
	}
	stat, err := disk.Look(path)
	if err != nil {
		return err
	}
	item := Item{Path: path, Stat: stat, Fate: fate, Traits: traits}
	switch stat.Kind {
	case disk.InCloud:
		return &fs.PathError{Op: "read", Path: path, Err: errInCloud}
	case disk.File:
		return w.addFile(item)
	case disk.Folder:
		item.Names, item.Racy = namesIn(path)
	}
	w.put(item)
	return nil
}

// namesIn says by isRacy that the names are not all known.
func namesIn(path string) (names []string, isRacy bool) {
	folder, err := disk.OpenFolder(path)
	if err != nil {
		return nil, true
	}
	defer folder.Close()
	names, err = folder.Names(maxNames)
	return names, err != nil || len(names) > maxNames
}

// put lets a later reading of a path stand, as that of a database's log which was read with the database.
func (w *Writer) put(item Item) {
	if place, isKnown := w.added[item.Path]; isKnown {
		item.Fate, item.Stated = w.Items[place].Fate, w.Items[place].Stated
		w.Items[place] = item
		return
	}
	w.added[item.Path] = len(w.Items)
	w.Items = append(w.Items, item)
}

func (w *Writer) addFile(item Item) error {
	if place, isKnown := w.added[item.Path]; isKnown {
		w.Items[place].Fate, w.Items[place].Stated = item.Fate, item.Stated
		return nil
	}
	if err := w.open(); err != nil {
		return err
	}
	isDear := item.Size > leastLinked && w.read+item.Size > cheapBytes
	if isDear && w.addUnread(item, item.Size >= slowToCopy) {
		return nil
	}
	versions, err := steady.Read(item.Path, w.Deadline, w.keep)
	isLastResort := errors.Is(err, fs.ErrPermission) || errors.Is(err, steady.ErrRestless) || catalog.IsOutOfRoom(err)
	switch {
	case isLastResort && w.addUnread(item, true):
		return nil
	case disk.IsAbsent(err) && !errors.Is(err, catalog.ErrUnwritable):
		return nil
	case err != nil:
		return err
	}
	for _, version := range versions {
		next := item
		next.Path += version.Suffix
		next.Stat, next.Content, next.Racy = version.Stat, version.Content, version.Racy
		next.offset, next.Inline = w.inline[version.Content]
		if version.Suffix != "" {
			next.Fate = event.Touched
		}
		w.put(next)
	}
	return nil
}

// addUnread keeps a file by a clone or, if it is about to be unlinked, by a hard link.
func (w *Writer) addUnread(item Item, evenWithOtherNames bool) bool {
	if item.Size == 0 {
		w.put(item)
		return true
	}
	item.Content = catalog.UnreadRef(item.Size, item.Modified, 0)
	link := w.LinkOf(item.Content)
	mayLink := item.Fate.Unlinks() && (evenWithOtherNames || !disk.HasOtherNames(item.Path))
	err := disk.InFolder(w.layout.Intake(), func() error {
		err := disk.Clone(item.Path, link)
		if err != nil && mayLink {
			err = os.Link(item.Path, link)
		}
		return err
	})
	if err != nil {
		return false
	}
	w.links = append(w.links, link)
	w.mustSync = true
	w.put(item)
	return true
}

// keep copies a content, unless the store or this note has it.
func (w *Writer) keep(file steady.Version, from io.ReaderAt) (catalog.Ref, error) {
	w.read += file.Size
	if file.Size > catalog.BlockSize {
		ref, err := catalog.SumFile(from, file.Size, w.Deadline)
		if err != nil || w.has(ref) {
			return ref, err
		}
	}
	start, isNew := w.length, false
	ref, err := catalog.ReadBlocks(from, file.Size, catalog.Ref{}, w.Deadline, func(block []byte) error {
		isWhole := int64(len(block)) == file.Size
		if isWhole && w.has(catalog.Sum(block)) {
			return nil
		}
		if !isNew {
			if err := w.room.For(start + file.Size); err != nil {
				return err
			}
		}
		isNew = true
		return w.append(block)
	})
	if isNew && err == nil {
		w.inline[ref] = start
		w.mustSync = true
	}
	return ref, err
}

func (w *Writer) has(ref catalog.Ref) bool {
	if w.held == nil && w.unlock != nil {
		w.held = catalog.Open(w.layout)
	}
	_, isInline := w.inline[ref]
	return isInline || w.held != nil && w.held.Holds(ref.ID)
}

func (w *Writer) append(block []byte) error {
	start := len(w.unwritten)
	w.unwritten = append(w.unwritten, block...)
	isHole := w.scramble(w.unwritten[start:], w.length) && len(block) == catalog.BlockSize
	if isHole {
		w.unwritten = w.unwritten[:start]
		err := w.write()
		w.length += int64(len(block))
		return err
	}
	w.length += int64(len(block))
	if len(w.unwritten) < writeStep {
		return nil
	}
	return w.write()
}

// write keeps what it could not write, since the contents that it belongs to already count as saved.
func (w *Writer) write() error {
	if _, err := w.file.WriteAt(w.unwritten, w.length-int64(len(w.unwritten))); err != nil {
		return catalog.Unwritable(err)
	}
	w.unwritten = w.unwritten[:0]
	return nil
}

// AddContent saves a version of a path whose bytes are not in a file, such as one in a stash.
func (w *Writer) AddContent(path string, mode fs.FileMode, data []byte) error {
	item := Item{Path: path, Fate: event.AtRisk, Traits: Traits{Virtual: true}}
	item.Stat = disk.Stat{Kind: disk.File, Mode: mode &^ fs.ModeType, Size: int64(len(data)), Modified: w.Time, Changed: w.Time}
	if mode&fs.ModeSymlink != 0 {
		item.Kind, item.Target = disk.Link, string(data)
	} else {
		err := w.open()
		if err == nil {
			item.Content, err = w.keep(steady.Version{Stat: item.Stat}, bytes.NewReader(data))
		}
		if err != nil {
			return err
		}
		item.offset, item.Inline = w.inline[item.Content]
	}
	w.Items = append(w.Items, item)
	return nil
}

// Copied is how many bytes of contents the note holds.
func (w *Writer) Copied() int64 { return w.length }

// Commit ends the note. It is synced if it holds anything that the store does not, and that a call is about to destroy.
func (w *Writer) Commit() error {
	if err := w.open(); err != nil {
		return err
	}
	contents := len(w.unwritten)
	w.unwritten = wire.AppendFrame(w.unwritten, wire.Encode(w.code))
	w.length += int64(len(w.unwritten) - contents)
	err := w.write()
	if err == nil && w.mustSync && !w.Ends {
		err = w.file.Sync()
	}
	if err = errors.Join(err, w.file.Close()); err != nil {
		w.Abort()
		return catalog.Unwritable(err)
	}
	w.file, w.links = nil, nil
	w.Abort()
	return nil
}

// Abort drops the note. After Commit it only lets go of the store.
func (w *Writer) Abort() {
	if w.file != nil {
		_ = w.file.Close()
		_ = remove(w.layout, append(w.links, w.path)) // or the CLI does
	}
	if w.held != nil {
		w.held.Close()
	}
	if w.unlock != nil {
		w.unlock()
	}
	w.file, w.links, w.held, w.unlock = nil, nil, nil, nil
}

// Writable returns catalog.ErrUnwritable, with the cause, if a note could not be written. It writes nothing.
func Writable(layout catalog.Layout, reserveMiB int) error {
	path := layout.Intake()
	err := disk.MayWrite(path)
	for disk.IsAbsent(err) && disk.KindAt(path) == disk.Absent && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		err = disk.MayWrite(path)
	}
	if err == nil && disk.KindAt(path) == disk.File {
		err = errors.New("not a folder")
	}
	if err != nil && !disk.IsShielded(path) {
		return catalog.Unwritable(&fs.PathError{Op: "write", Path: path, Err: err})
	}
	return layout.Room(reserveMiB).For(pageSize)
}

// MayKeep returns the error that Add would meet in the name itself. It writes nothing.
func MayKeep(path string, fate event.Fate) error {
	stat, err := disk.Look(path)
	if stat.Kind == disk.InCloud {
		return &fs.PathError{Op: "read", Path: path, Err: errInCloud}
	}
	if stat.Kind != disk.File || stat.Size == 0 || fate.Unlinks() && stat.IsOwn() {
		return err
	}
	file, _, err := disk.Open(path)
	if err != nil {
		return err
	}
	return file.Close()
}
