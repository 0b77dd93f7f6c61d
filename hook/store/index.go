package store

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"time"
)

// index is the one file that every save opens. It is the store's lock, its header says when pruning is due, and the
// rest is a hash table from a checksum to a place in a pack. All of it is a hint that pruning writes anew: a place
// counts only once its bytes have been compared, and a content that the table lacks is found in its pack's own list.
//
// The table grows without being rebuilt. It is a row of levels, each four times as wide as the one before, and a
// content lies in the first level in which its bucket had a free slot.
type index struct{ handle }

const (
	headerSize   = 512
	slotSize     = 16
	bucketSize   = 32 * slotSize
	firstBuckets = 64
	indexLevels  = 7
	indexMagic   = 0x726d677561726432 // "rmguard2"
)

// place is where a pack holds a content.
type place struct {
	pack   uint64 // never zero
	offset uint32
}

// lockIndex opens the index and takes the store's lock, waiting until the deadline at most.
func (s Store) lockIndex(alone bool, deadline time.Time) (*index, error) {
	file, err := create(s.path(indexName), 0)
	if err != nil {
		return nil, unwritable(err)
	}
	return lockOpened(file, alone, deadline)
}

func lockOpened(file handle, alone bool, deadline time.Time) (*index, error) {
	for !file.tryLock(alone) {
		if hasPassed(deadline) {
			_ = file.Close()
			return nil, ErrTooSlow
		}
		time.Sleep(2 * time.Millisecond)
	}
	return &index{file}, nil
}

// lockToRead needs no right to write. It returns nil where there is no index, and so nobody who prunes.
func (s Store) lockToRead(deadline time.Time) (*index, error) {
	file, err := openHandle(s.path(indexName), os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return nil, nil //nolint:nilerr // reading goes on without the lock
	}
	return lockOpened(file, false, deadline)
}

// probe offers each place that may hold a content to accept. If none is accepted, it returns the offset of a free slot,
// or zero when the table is full.
func probe(table io.ReaderAt, ref Ref, accept func(place) bool) (found bool, free int64) {
	var bucket [bucketSize]byte
	start, buckets := int64(headerSize), uint64(firstBuckets)
	for range indexLevels {
		at := start + int64(ref.sum[0]%buckets)*bucketSize
		n, _ := table.ReadAt(bucket[:], at) // past its end, the table is empty
		clear(bucket[n:])
		for i := 0; i < bucketSize; i += slotSize {
			held := place{binary.BigEndian.Uint64(bucket[i:]), binary.BigEndian.Uint32(bucket[i+8:])}
			if held.pack == 0 {
				return false, at + int64(i)
			}
			if binary.BigEndian.Uint32(bucket[i+12:]) == uint32(ref.sum[1]) && accept(held) {
				return true, 0
			}
		}
		start, buckets = start+int64(buckets)*bucketSize, 4*buckets
	}
	return false, 0
}

// fillSlot notes a content's place in a slot that probe found free.
func fillSlot(table io.WriterAt, slot int64, ref Ref, at place) {
	if slot == 0 {
		return
	}
	data := binary.BigEndian.AppendUint64(make([]byte, 0, slotSize), at.pack)
	data = binary.BigEndian.AppendUint32(data, at.offset)
	_, _ = table.WriteAt(binary.BigEndian.AppendUint32(data, uint32(ref.sum[1])), slot)
}

// account is what a save needs to know to tell whether pruning is due.
type account struct {
	pruned int64 // when, in Unix nanoseconds
	oldest int64 // the time of the oldest entry that pruning left
	left   int64 // the bytes that it left
	added  int64 // the bytes written since; two saves at once may lose one's count
}

func (x *index) account() account {
	var header [40]byte
	word := func(i int) int64 { return int64(binary.BigEndian.Uint64(header[8*i:])) }
	if _, err := x.ReadAt(header[:], 0); err != nil || word(0) != indexMagic {
		return account{}
	}
	return account{word(1), word(2), word(3), word(4)}
}

func (x *index) setAccount(a account) {
	header := make([]byte, 0, 40)
	for _, word := range [...]int64{indexMagic, a.pruned, a.oldest, a.left, a.added} {
		header = binary.BigEndian.AppendUint64(header, uint64(word))
	}
	_, _ = x.WriteAt(header, 0) // without it, pruning is due
}

func (x *index) charge(bytes int64) account {
	a := x.account()
	a.added += bytes
	x.setAccount(a)
	return a
}

// tableImage is a table being rebuilt in memory.
type tableImage []byte

func (t *tableImage) ReadAt(data []byte, offset int64) (int, error) {
	return copy(data, (*t)[min(int(offset), len(*t)):]), nil
}

func (t *tableImage) WriteAt(data []byte, offset int64) (int, error) {
	if missing := int(offset) + len(data) - len(*t); missing > 0 {
		*t = append(*t, make([]byte, missing)...)
	}
	return copy((*t)[offset:], data), nil
}

func (t *tableImage) add(ref Ref, at place) {
	_, slot := probe(t, ref, func(place) bool { return false })
	fillSlot(t, slot, ref, at)
}

func (x *index) replaceTable(table tableImage) error {
	truncateErr := x.Truncate(headerSize)
	_, err := x.WriteAt(table[min(headerSize, len(table)):], headerSize)
	return errors.Join(truncateErr, err)
}
