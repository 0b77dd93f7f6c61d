package store

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"rmguard/hook/statefile"
)

// Reader reads the store. Nothing is pruned until it is closed. It is for one goroutine.
type Reader struct {
	store  Store
	index  *index // nil where there is no store
	packs  openPacks
	listed map[Ref][]place // what the packs themselves list, read when the index first fails
}

// Read waits for any pruning to end, and opens the store for reading. A store that was never made is empty.
func (s Store) Read() (*Reader, error) {
	locked, err := s.lockToRead(time.Time{})
	return &Reader{store: s, index: locked, packs: openPacks{store: s}}, err
}

// Close lets pruning go on.
func (r *Reader) Close() {
	r.packs.close()
	if r.index != nil {
		_ = r.index.Close()
		r.index = nil
	}
}

// list returns the entries as far as their names tell: the id, and the time to the hour.
func (s Store) list() ([]Entry, error) {
	names, err := s.names(entriesFolder)
	topNames, topErr := s.names("")
	entries := make([]Entry, 0, len(names))
	for _, name := range names {
		if parsed, ok := parseEntryName(name); ok {
			meta := Meta{ID: parsed.id, Kind: Call}
			entries = append(entries, Entry{Meta: meta, Time: time.Unix(parsed.hour*3600, 0), file: s.path(entriesFolder, name)})
		}
	}
	for _, name := range topNames {
		if entry, ok := s.parseFormat1Name(name); ok && !strings.HasSuffix(name, partSuffix) {
			entries = append(entries, entry)
		}
	}
	return entries, errors.Join(err, topErr)
}

// load reads the rest of a listed entry, and reports whether it is still there.
func (e *Entry) load() bool {
	if e.isOld {
		e.Problem = e.loadFormat1()
	} else if text, err := statefile.Read(e.file, math.MaxInt); err != nil {
		e.Problem = err
	} else {
		e.Problem, e.bytes = e.decode(text), int64(len(text))+blockSize
	}
	if e.Problem == nil {
		e.sortItems()
		return true
	}
	e.Items = nil
	info, err := os.Lstat(e.file)
	if err == nil && !e.isOld {
		e.Time = info.ModTime()
	}
	return !IsAbsent(err)
}

func (r *Reader) loadIf(wanted func(listed Entry) bool) ([]Entry, error) {
	listed, err := r.store.list()
	entries := listed[:0]
	for _, entry := range listed {
		if wanted(entry) && entry.load() {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(a.file, b.file)) })
	return entries, err
}

// Entries returns all entries, newest first.
func (r *Reader) Entries() ([]Entry, error) { return r.Since(time.Time{}) }

// Since returns the entries from a time on, newest first. It opens few others.
func (r *Reader) Since(start time.Time) ([]Entry, error) {
	entries, err := r.loadIf(func(listed Entry) bool { return listed.mayBeSince(start) })
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Time.Before(start) }), err
}

// mayBeSince goes by an entry's name, which has its hour, and within that hour by its file's time: an entry can be huge.
func (e Entry) mayBeSince(start time.Time) bool {
	const coarsestTick = 2 * time.Second
	if hourOf(e.Time) != hourOf(start) {
		return hourOf(e.Time) > hourOf(start)
	}
	info, err := os.Lstat(e.file)
	return err != nil || e.isOld || !info.ModTime().Before(start.Add(-coarsestTick))
}

// ErrNoEntry matches the error for an id that no entry has.
var ErrNoEntry = errors.New("nothing saved has the id")

// Find returns the newest entry with an id.
func (r *Reader) Find(id string) (Entry, error) {
	entries, err := r.loadIf(func(listed Entry) bool { return strings.EqualFold(listed.ID, id) })
	if len(entries) == 0 {
		return Entry{}, cmp.Or(err, fmt.Errorf("%w %q", ErrNoEntry, id))
	}
	return entries[0], nil
}
