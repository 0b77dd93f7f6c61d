package store

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"
)

// ledger is who holds which content. Pruning and the sizes by project are worked out from it.
type ledger struct {
	store    Store
	holders  []*holder
	contents map[Ref]*holding
	newest   map[string]version // of the large files, by path
	total    int64              // of the holders and the contents that they hold
	unknown  bool               // some holder cannot be read, and may hold anything
}

type version struct {
	ref  Ref
	time time.Time
}

// rank says what is evicted first.
type rank byte

const (
	rankRegenerable rank = iota
	rankSuperseded       // a large file of which there is a newer version
	rankPinned           // what was still on the disk when its project was last worked in
	rankPrecious
)

// holder is an entry or a pin.
type holder struct {
	entry Entry // without its items; of a pin, the file, time, size and workspace
	isPin bool
	rank  rank // regenerable only if all of it is
	gone  bool
	holds []*holding
}

// holding is a content that is held.
type holding struct {
	ref     Ref
	bytes   int64 // what dropping it would free
	latest  int64 // the time of its newest holder
	holders int32
	rank    rank
	spared  bool // it belongs to the entry that was just made
	inPack  bool // the sweep has come across it
}

func (s Store) readLedger(deadline time.Time) (*ledger, error) {
	l := &ledger{store: s, contents: map[Ref]*holding{}, newest: map[string]version{}}
	entries, err := s.list()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if hasPassed(deadline) {
			return nil, ErrTooSlow
		}
		if entry.load() {
			l.addEntry(entry)
		}
	}
	for _, newest := range l.newest {
		l.contents[newest.ref].rank = rankPrecious
	}
	pins, err := s.names(pinsFolder)
	for _, name := range pins {
		if !strings.HasSuffix(name, partSuffix) {
			l.addPin(s.path(pinsFolder, name))
		}
	}
	l.rankPins()
	return l, err
}

func (l *ledger) addHolder(entry Entry, problem error) *holder {
	entry.Items = nil
	h := &holder{entry: entry, rank: rankPrecious}
	l.holders = append(l.holders, h)
	l.total += entry.bytes
	l.unknown = l.unknown || problem != nil && !errors.Is(problem, ErrDamaged) && !entry.isOld
	return h
}

func (l *ledger) addEntry(entry Entry) {
	h := l.addHolder(entry, entry.Problem)
	if len(entry.Items) > 0 && !slices.ContainsFunc(entry.Items, func(i Item) bool { return i.Worth == Unique }) {
		h.rank = rankRegenerable
	}
	for _, item := range entry.Items {
		if entry.isOld {
			continue
		}
		worth := rankRegenerable
		if item.Worth == Unique {
			worth = rankPrecious
		}
		if item.Ref.HasOwnFile() && item.Worth == Unique {
			// Whether it is the newest version of its path is known once all entries are read.
			worth = rankSuperseded
			if newest, seen := l.newest[item.Path]; !seen || entry.Time.After(newest.time) {
				l.newest[item.Path] = version{item.Ref, entry.Time}
			}
		}
		l.hold(h, item.Ref, worth)
	}
	l.hold(h, entry.Attachment, rankPrecious)
}

func (l *ledger) addPin(path string) {
	info, err := os.Lstat(path)
	if err != nil {
		l.unknown = l.unknown || !IsAbsent(err)
		return
	}
	data, err := os.ReadFile(path)
	pin := Entry{Time: info.ModTime(), file: path, bytes: info.Size() + blockSize}
	var refs []Ref
	if err == nil {
		pin.Workspace, refs, err = decodePin(data)
	}
	pin.Problem = err
	h := l.addHolder(pin, err)
	h.isPin = true
	for _, ref := range refs {
		l.hold(h, ref, rankPinned)
	}
}

func (l *ledger) hold(h *holder, ref Ref, worth rank) {
	if ref.form == empty {
		return
	}
	content := l.contents[ref]
	if content == nil {
		content = &holding{ref: ref, bytes: l.bytesOf(ref)}
		l.contents[ref] = content
		l.total += content.bytes
	}
	content.holders++
	content.rank = max(content.rank, worth)
	content.latest = max(content.latest, h.entry.Time.UnixNano())
	h.holds = append(h.holds, content)
}

func (l *ledger) bytesOf(ref Ref) int64 {
	if !ref.HasOwnFile() {
		return ref.Size + RefSize
	}
	info, err := os.Lstat(l.store.largePath(ref))
	if err != nil || ref.form == shared && ref.sum[0] == 0 && linksOf(info) > 1 {
		return 0 // it has gone, or is an immutable file that its owner still has
	}
	return info.Size()
}

// share is a holder's part of the store: its own file, and of each content as much as falls to one of its holders.
func (h *holder) share(withLarge bool) int64 {
	bytes := h.entry.bytes
	for _, content := range h.holds {
		if withLarge || !content.ref.HasOwnFile() {
			bytes += content.bytes / int64(content.holders)
		}
	}
	return bytes
}

func (l *ledger) drop(h *holder) {
	if h.gone || h.entry.remove() != nil {
		return
	}
	h.gone = true
	l.total -= h.entry.bytes
	for _, content := range h.holds {
		if content.holders--; content.holders == 0 {
			l.total -= content.bytes
		}
	}
}

// dropLarge takes one large content away from all who hold it. An empty file tells that from damage.
func (l *ledger) dropLarge(content *holding) {
	path := l.store.largePath(content.ref)
	if content.holders == 0 || os.Remove(path) != nil {
		return
	}
	_ = os.WriteFile(path+evictedSuffix, nil, 0o600)
	l.total -= content.bytes
	content.bytes = 0
}

// ProjectUsage is how much of the store one workspace takes.
type ProjectUsage struct {
	Workspace string
	Bytes     int64
}

// Usage returns the size of what the store holds, and its projects, largest first.
func (r *Reader) Usage() (total int64, projects []ProjectUsage, err error) {
	l, err := r.store.readLedger(time.Time{})
	if err != nil {
		return 0, nil, err
	}
	sizes := map[string]int64{}
	for _, h := range l.holders {
		sizes[cmp.Or(h.entry.Workspace, h.entry.Cwd)] += h.share(true)
	}
	delete(sizes, "")
	for workspace, bytes := range sizes {
		projects = append(projects, ProjectUsage{workspace, bytes})
	}
	slices.SortFunc(projects, func(a, b ProjectUsage) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), strings.Compare(a.Workspace, b.Workspace))
	})
	return l.total, projects, nil
}
