package catalog

import (
	"bytes"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"rmguard/hook/disk"
)

// openPacks keeps each pack open once it has been read. A store has about a hundred.
type openPacks struct {
	layout Layout
	mutex  sync.RWMutex
	files  map[uint32]*openPack
	maps   atomic.Bool
}

type openPack struct {
	*os.File
	size    int64
	mapping sync.Once
	mapped  []byte
}

func (o *openPacks) open(number uint32) (*openPack, error) {
	o.mutex.RLock()
	pack := o.files[number]
	o.mutex.RUnlock()
	if pack != nil {
		return pack, nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if pack = o.files[number]; pack != nil {
		return pack, nil
	}
	file, stat, err := disk.Open(o.layout.Pack(number))
	if disk.IsAbsent(err) {
		return nil, ErrDamaged
	}
	if err != nil {
		return nil, err
	}
	if o.files == nil {
		o.files = map[uint32]*openPack{}
	}
	o.files[number] = &openPack{File: file, size: stat.Size}
	return o.files[number], nil
}

func (o *openPacks) close() {
	for _, pack := range o.files {
		disk.Unmap(pack.mapped)
		_ = pack.Close()
	}
	o.files = nil
}

// ClosePacks lets Windows remove packs that have been read.
func (c *Catalog) ClosePacks() { c.packs.close() }

// MapPacks spares reads their system calls while it is on. That suits a walk, which reads many small listings. What is
// read through a map counts as the process's memory.
func (c *Catalog) MapPacks(isOn bool) { c.packs.maps.Store(isOn) }

// Read returns a record, in the room that buffer has if that is enough.
func (c *Catalog) Read(at Entry, buffer []byte) (Record, error) {
	pack, err := c.packs.open(at.Pack)
	if err != nil {
		return Record{}, err
	}
	var from io.ReaderAt = pack.File
	if c.packs.maps.Load() {
		pack.mapping.Do(func() { pack.mapped = disk.Map(pack.File, pack.size) })
		if int(at.Offset)+int(at.Length) <= len(pack.mapped) {
			from = bytes.NewReader(pack.mapped)
		}
	}
	return readRecord(from, at, buffer)
}

var spareRecords = sync.Pool{New: func() any { return new([]byte) }}

// Holds reports whether a record is there and undamaged, with the one that it is a delta of.
func (c *Catalog) Holds(id ID) bool {
	entry, found := c.Find(id)
	if !found {
		return false
	}
	buffer := spareRecords.Get().(*[]byte)
	defer spareRecords.Put(buffer)
	record, err := c.Read(entry, *buffer)
	if err != nil {
		return false
	}
	*buffer = record.Raw
	return record.Form&Delta == 0 || c.Holds(record.Base)
}
