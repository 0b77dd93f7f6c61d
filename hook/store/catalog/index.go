package catalog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/twmb/murmur3"

	"rmguard/hook/atomicfile"
	"rmguard/hook/disk"
)

// The index is a file of entries: first those that are sorted, behind a table of where each prefix starts, and then those
// that were appended since. It can be rebuilt from the packs, and names only records that are on the disk, so an append
// needs no sync of its own. That is why it is no database, whose commit would cost a call two more.
//
//	indexMagic, Coverage, number of sorted entries (4), checksum (4), table, sorted entries, appended entries
//
// A new index gets the next number as its name, since Windows cannot replace a file that another process has open.
const (
	indexMagic      = "rmguard-index 3\n"
	indexHeaderSize = len(indexMagic) + 24 + 8
	entrySize       = 32
	// perPrefix is about how many entries one lookup reads.
	perPrefix = 16
	// MaxAppended bounds what every process has to read of the index.
	MaxAppended = 2048
)

var order = binary.LittleEndian

// Entry says where a record lies.
type Entry struct {
	ID                   ID
	Pack, Offset, Length uint32
	Form                 Form
}

func (e Entry) append(data []byte) []byte {
	start := len(data)
	data = append(data, e.ID[:]...)
	data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, e.Pack), e.Offset), e.Length)
	data = append(data, byte(e.Form))
	return order.AppendUint32(data, uint32(murmur3.Sum64(data[start:])))[:start+entrySize]
}

func parseEntry(data []byte) (entry Entry, isSound bool) {
	const checked = entrySize - 3
	entry = Entry{ID(data), order.Uint32(data[16:]), order.Uint32(data[20:]), order.Uint32(data[24:]), Form(data[28])}
	sum := order.Uint32(data[checked-1:]) >> 8
	return entry, entry.Length > 0 && sum == uint32(murmur3.Sum64(data[:checked]))&0xffffff
}

// Coverage is how much of the packs an index accounts for.
type Coverage struct {
	// Epoch changes whenever a content may have left the store.
	Epoch uint64
	// Bytes is the size of all packs, and Pack and End say where the last one ends.
	Bytes     int64
	Pack, End uint32
}

// Catalog finds records. Find and Read may be called from several goroutines at once.
type Catalog struct {
	Coverage
	layout   Layout
	file     *os.File // nil where there is no index
	number   int
	sorted   int64
	length   int64 // of the file, as far as it is sound
	appended map[ID]Entry
	packs    openPacks
	reads    atomic.Int64
	mapped   atomic.Pointer[[]byte]
}

// Open reads the newest index. A missing or damaged one covers nothing.
func Open(layout Layout) *Catalog {
	c := &Catalog{layout: layout, packs: openPacks{layout: layout}}
	c.Refresh()
	return c
}

// Close closes the files.
func (c *Catalog) Close() {
	c.closeIndex()
	c.packs.close()
}

func (c *Catalog) closeIndex() {
	if c.file != nil {
		_ = c.file.Close()
	}
	if mapped := c.mapped.Swap(nil); mapped != nil {
		disk.Unmap(*mapped)
	}
	c.reads.Store(0)
	c.file, c.Coverage, c.sorted, c.appended = nil, Coverage{}, 0, map[ID]Entry{}
}

// Numbered lists the numbers that name files in a folder, lowest first.
func Numbered(folder string) (numbers []int) {
	entries, _ := os.ReadDir(folder) // a folder that was never made is empty
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil && number > 0 {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (c *Catalog) indexPath(number int) string {
	return filepath.Join(c.layout.Index(), strconv.Itoa(number))
}

// Refresh takes in what other processes have added.
func (c *Catalog) Refresh() {
	newest := slices.Max(append(Numbered(c.layout.Index()), 0))
	if newest != c.number || c.file == nil {
		c.closeIndex()
		c.number = newest
		if !c.readHeader() {
			c.closeIndex()
			return
		}
	}
	more, _ := io.ReadAll(io.NewSectionReader(c.file, c.length, 2*MaxAppended*entrySize)) // the packs tell what is missed
	for data := range slices.Chunk(more[:len(more)/entrySize*entrySize], entrySize) {
		entry, isSound := parseEntry(data)
		if !isSound {
			return
		}
		c.note(entry)
	}
}

func (c *Catalog) readHeader() bool {
	file, stat, err := disk.Open(c.indexPath(c.number))
	if err != nil {
		return false
	}
	c.file = file
	var header [indexHeaderSize]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return false
	}
	fields := header[len(indexMagic):]
	c.Coverage = Coverage{order.Uint64(fields), int64(order.Uint64(fields[8:])), order.Uint32(fields[16:]), order.Uint32(fields[20:])}
	c.sorted = int64(order.Uint32(fields[24:]))
	c.length = c.sortedStart() + c.sorted*entrySize
	return bytes.Equal(header[:], appendHeader(nil, c.Coverage, int(c.sorted))) && c.length <= stat.Size
}

func appendHeader(data []byte, covers Coverage, sorted int) []byte {
	data = append(data, indexMagic...)
	data = order.AppendUint64(order.AppendUint64(data, covers.Epoch), uint64(covers.Bytes))
	data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, covers.Pack), covers.End), uint32(sorted))
	return order.AppendUint32(data, uint32(murmur3.Sum64(data)))
}

func (c *Catalog) note(entry Entry) {
	c.appended[entry.ID] = entry
	c.length += entrySize
	c.Coverage.add(entry)
}

func (c *Coverage) add(entry Entry) {
	c.Bytes += int64(entry.Length)
	c.Pack, c.End = entry.Pack, entry.Offset+entry.Length
}

func prefixBits(sorted int64) int { return bits.Len64(uint64(sorted / perPrefix)) }

func prefixOf(id ID, width int) int64 {
	first, _ := id.halves()
	return int64(first >> (64 - width))
}

func (c *Catalog) sortedStart() int64 { return int64(indexHeaderSize) + 4*(1<<prefixBits(c.sorted)+1) }

// Find says where a record lies.
func (c *Catalog) Find(id ID) (Entry, bool) {
	if entry, found := c.appended[id]; found || c.sorted == 0 {
		return entry, found
	}
	bounds := c.sortedPart(int64(indexHeaderSize)+4*prefixOf(id, prefixBits(c.sorted)), 8)
	if bounds == nil {
		return Entry{}, false
	}
	first, end := int64(order.Uint32(bounds)), min(int64(order.Uint32(bounds[4:])), c.sorted)
	for window := c.sortedPart(c.sortedStart()+first*entrySize, (end-first)*entrySize); len(window) > 0; window = window[entrySize:] {
		if ID(window) == id {
			return parseEntry(window)
		}
	}
	return Entry{}, false
}

// sortedPart returns some bytes of the part of the index that never changes, or nil. A walk looks up every folder, so
// after a few reads that part is mapped.
func (c *Catalog) sortedPart(start, length int64) []byte {
	const readsBeforeMapping = 32
	if length <= 0 {
		return nil
	}
	if mapped := c.mapped.Load(); mapped != nil && len(*mapped) > 0 {
		return (*mapped)[start : start+length]
	}
	if c.reads.Add(1) == readsBeforeMapping {
		c.mapped.Store(new(disk.Map(c.file, c.sortedStart()+c.sorted*entrySize)))
	}
	data := make([]byte, length)
	if _, err := c.file.ReadAt(data, start); err != nil {
		return nil
	}
	return data
}

// All returns every entry, in order of ID. It fails if any of the index is damaged.
func (c *Catalog) All() ([]Entry, error) {
	all := make([]Entry, 0, int(c.sorted)+len(c.appended))
	if c.file == nil {
		return all, nil
	}
	data := make([]byte, c.sortedStart()+c.sorted*entrySize)
	if _, err := c.file.ReadAt(data, 0); err != nil {
		return nil, err
	}
	for encoded := range slices.Chunk(data[c.sortedStart():], entrySize) {
		entry, isSound := parseEntry(encoded)
		if !isSound {
			return nil, ErrDamaged
		}
		all = append(all, entry)
	}
	if !bytes.Equal(data[indexHeaderSize:c.sortedStart()], appendTable(nil, all)) {
		return nil, ErrDamaged
	}
	for _, entry := range c.appended {
		all = append(all, entry)
	}
	return newestOfEach(all), nil
}

// newestOfEach sorts entries, and lets a record that was stored again stand for a damaged one.
func newestOfEach(entries []Entry) []Entry {
	slices.SortFunc(entries, func(a, b Entry) int {
		if byID := bytes.Compare(a.ID[:], b.ID[:]); byID != 0 {
			return byID
		}
		return -ComparePlaces(a, b)
	})
	entries = slices.CompactFunc(entries, func(a, b Entry) bool { return a.ID == b.ID })
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.ID == ID{} })
}

// ComparePlaces orders entries as their records lie in the packs.
func ComparePlaces(a, b Entry) int {
	if a.Pack != b.Pack {
		return int(a.Pack) - int(b.Pack)
	}
	return int(a.Offset) - int(b.Offset)
}

func appendTable(data []byte, sorted []Entry) []byte {
	width, next := prefixBits(int64(len(sorted))), 0
	for prefix := range int64(1)<<width + 1 {
		for next < len(sorted) && prefixOf(sorted[next].ID, width) < prefix {
			next++
		}
		data = order.AppendUint32(data, uint32(next))
	}
	return data
}

// Add takes in records that follow the last one covered. An entry with no ID stands for bytes that are no record.
// Only one process at a time may change the index.
func (c *Catalog) Add(entries []Entry) error {
	if c.file == nil || len(c.appended)+len(entries) > MaxAppended {
		all, err := c.All()
		if err != nil {
			return err
		}
		covers := c.Coverage
		for _, entry := range entries {
			covers.add(entry)
		}
		return c.Replace(append(all, entries...), covers)
	}
	var data []byte
	for _, entry := range entries {
		data = entry.append(data)
	}
	file, err := os.OpenFile(c.indexPath(c.number), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, c.length)
	if err = errors.Join(err, file.Truncate(c.length+int64(len(data))), file.Close()); err != nil {
		return err
	}
	for _, entry := range entries {
		c.note(entry)
	}
	return nil
}

// Replace writes a new index, and removes the older ones.
func (c *Catalog) Replace(entries []Entry, covers Coverage) error {
	entries = newestOfEach(entries)
	data := make([]byte, 0, indexHeaderSize+(len(entries)+1)*(entrySize+1))
	data = appendTable(appendHeader(data, covers, len(entries)), entries)
	for _, entry := range entries {
		data = entry.append(data)
	}
	folder, name := c.layout.Index(), c.indexPath(c.number+1)
	err := disk.InFolder(folder, func() error {
		if err := errors.Join(atomicfile.Write(name, data, 0o600), disk.SyncFolder(folder)); err != nil {
			return err
		}
		others, _ := os.ReadDir(folder)
		for _, other := range others {
			if other.Name() != filepath.Base(name) {
				_ = os.Remove(filepath.Join(folder, other.Name())) // or the next index does
			}
		}
		return nil
	})
	c.Refresh()
	return err
}
