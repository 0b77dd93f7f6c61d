package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"
)

// blockSize is about what a file takes on the disk beyond its bytes.
const blockSize = 4 << 10

// Stage is a save in progress. Nothing of it can be seen, and nothing is pruned, before Commit.
// Put, PutBytes and Has may be called from several goroutines at once.
type Stage struct {
	store    Store
	entry    Entry
	deadline time.Time
	pins     []pinChange

	mutex   sync.Mutex
	index   *index // nil until the first use of the disk, and after the end
	room    int64  // the bytes that may still be written above the reserve
	copied  int64  // the bytes read so far
	written int64  // those of them that were packed
	packs   []*packWriter
	large   []largePart
	twins   twins
	earlier openPacks
	scratch []byte
}

// Saved is the outcome of a commit.
type Saved struct {
	ID string // empty when there was nothing to make an entry of
}

// Stage begins a save. It does not touch the disk.
func (s Store) Stage(meta Meta) *Stage {
	meta.Kind = cmp.Or(meta.Kind, Call)
	return &Stage{store: s, entry: Entry{Meta: meta}, earlier: openPacks{store: s}}
}

// SetDeadline bounds what follows, the pruning after a commit too. The zero time lifts the bound.
func (s *Stage) SetDeadline(deadline time.Time) { s.deadline = deadline }

// begin takes the store's lock on first use.
func (s *Stage) begin() (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.index == nil {
		if s.index, err = s.store.lockIndex(false, s.deadline); err == nil {
			s.room = s.store.room()
		}
	}
	return err
}

// Add saves one name: of a folder, only its mode and time. An error that is neither ErrUnwritable nor ErrTooSlow is
// about this name alone. Where nothing is, there is nothing to save.
func (s *Stage) Add(path string, fate Fate, worth Worth) error {
	item, ok, err := s.capture(path, fate)
	if ok {
		item.Worth = worth
		s.AddKept(item)
	}
	return err
}

func (s *Stage) capture(path string, fate Fate) (item Item, ok bool, err error) {
	if hasPassed(s.deadline) {
		return item, false, ErrTooSlow
	}
	info, err := os.Lstat(path)
	if err == nil {
		item, ok, err = Describe(path, info)
	}
	if ok && item.Kind == File {
		item.Ref, err = s.put(source{path: path, size: info.Size(), unlinked: fate.unlinks()})
	}
	item.Fate = fate
	if IsAbsent(err) && !errors.Is(err, ErrUnwritable) {
		return item, false, nil
	}
	return item, ok && err == nil, err
}

// AddContent saves a version of a path whose bytes are not in a file, such as one in a stash.
func (s *Stage) AddContent(path string, mode fs.FileMode, data []byte) error {
	item := Item{Path: path, Kind: File, Fate: AtRisk, Mode: mode &^ fs.ModeType, Modified: time.Now().UnixNano()}
	var err error
	if mode&fs.ModeSymlink != 0 {
		item.Kind, item.Target = Symlink, string(data)
	} else if item.Ref, err = s.PutBytes(data); err != nil {
		return err
	}
	s.AddKept(item)
	return nil
}

// AddKept adds an item whose content the store already holds: from Put, or from a pin that Pinned has found.
func (s *Stage) AddKept(item Item) { s.entry.Items = append(s.entry.Items, item) }

// NotSaved records a loss of which there will be no copy.
func (s *Stage) NotSaved(path, why string) {
	s.entry.Unsaved = append(s.entry.Unsaved, Unsaved{path, why})
}

// Attach keeps bytes of the maker's own with the entry.
func (s *Stage) Attach(data []byte) (err error) {
	s.entry.Attachment, err = s.PutBytes(data)
	return err
}

// Commit makes the save visible, and then prunes if that is due. A stage with no item, unsaved loss or attachment
// commits its contents and pins, and makes no entry.
func (s *Stage) Commit() (Saved, error) {
	defer s.Abort()
	hasEntry := len(s.entry.Items)+len(s.entry.Unsaved) > 0 || s.entry.Attachment != Ref{}
	if s.index == nil && !hasEntry && len(s.pins) == 0 {
		return Saved{}, nil
	}
	err := s.begin()
	if err != nil {
		return Saved{}, err
	}
	var saved Saved
	if err = s.commitContents(); err == nil && hasEntry {
		saved, err = s.commitEntry()
	}
	if err == nil {
		err = s.commitPins()
	}
	if err != nil {
		return saved, unwritable(err)
	}
	due := s.store.isPruningDue(s.index.charge(s.written), s.room)
	if s.Abort(); due {
		_ = s.store.tryPrune(s.entry.file, s.deadline) // the save is whole whatever becomes of this
	}
	return saved, nil
}

func (s *Stage) commitContents() error {
	for len(s.packs) > 0 {
		pack := s.packs[0]
		s.packs = s.packs[1:]
		if err := pack.commit(); err != nil {
			return err
		}
		s.written += blockSize
	}
	for _, part := range s.large {
		if err := part.commit(s.store); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) commitEntry() (Saved, error) {
	s.entry.Time = time.Now()
	name, text := s.entry.encode()
	s.entry.file = s.store.path(entriesFolder, name.String())
	if err := writeWhole(s.entry.file, text); err != nil {
		return Saved{}, err
	}
	s.written += int64(len(text)) + blockSize
	return Saved{name.id}, nil
}

// Abort drops all that was staged. After Commit it does nothing.
func (s *Stage) Abort() {
	for _, pack := range s.packs {
		pack.abort()
	}
	for _, part := range s.large {
		_ = os.Remove(part.path) // or pruning does
	}
	s.earlier.close()
	if s.index != nil {
		_ = s.index.Close()
	}
	s.packs, s.large, s.pins, s.index = nil, nil, nil, nil
	s.entry.Items, s.entry.Unsaved, s.entry.Attachment = nil, nil, Ref{}
}
