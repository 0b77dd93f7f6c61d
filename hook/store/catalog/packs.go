package catalog

import (
	"os"
	"sync"

	"rmguard/hook/disk"
)

// openPacks keeps each pack open once it has been read. A store has about a hundred.
type openPacks struct {
	layout Layout
	mutex  sync.RWMutex
	files  map[uint32]*os.File
}

func (o *openPacks) open(number uint32) (*os.File, error) {
	o.mutex.RLock()
	file := o.files[number]
	o.mutex.RUnlock()
	if file != nil {
		return file, nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if file = o.files[number]; file != nil {
		return file, nil
	}
	file, _, err := disk.Open(o.layout.Pack(number))
	if disk.IsAbsent(err) {
		return nil, ErrDamaged
	}
	if err != nil {
		return nil, err
	}
	if o.files == nil {
		o.files = map[uint32]*os.File{}
	}
	o.files[number] = file
	return file, nil
}

func (o *openPacks) close() {
	for _, file := range o.files {
		_ = file.Close()
	}
	o.files = nil
}

// ClosePacks lets Windows remove packs that have been read.
func (c *Catalog) ClosePacks() { c.packs.close() }

// Read returns a record, in the room that buffer has if that is enough.
func (c *Catalog) Read(at Entry, buffer []byte) (Record, error) {
	pack, err := c.packs.open(at.Pack)
	if err != nil {
		return Record{}, err
	}
	return readRecord(pack, at, buffer)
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
