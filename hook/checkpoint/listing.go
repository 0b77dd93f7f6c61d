package checkpoint

import (
	"encoding/binary"
	"io/fs"
	"unsafe"

	"rmguard/hook/store"
)

// entry is one name in a folder.
type entry struct {
	name string
	State
}

// folderStamp is a folder's own times. While they stay the same, so do its names. The zero stamp matches no folder.
type folderStamp struct {
	modified, changed int64
	inode             uint64
}

// listing is a folder as the index holds it: its stamp, then its entries by name. It stays encoded, and is decoded
// into a buffer that is used again, so that a walk in which nothing has changed builds nothing.
type listing []byte

// The bits beside the Kind in an entry's first byte.
const (
	kindBits    = 7
	heldBit     = 1 << 3
	racyBit     = 1 << 4
	probableBit = 1 << 5
)

const stampSize = 24

var littleEndian = binary.LittleEndian

func (s folderStamp) appendTo(l listing) listing {
	l = littleEndian.AppendUint64(l, uint64(s.modified))
	l = littleEndian.AppendUint64(l, uint64(s.changed))
	return littleEndian.AppendUint64(l, s.inode)
}

func (l listing) stamp() folderStamp {
	if l == nil {
		return folderStamp{}
	}
	return folderStamp{int64(littleEndian.Uint64(l)), int64(littleEndian.Uint64(l[8:])), littleEndian.Uint64(l[16:])}
}

func appendListing(l listing, stamp folderStamp, entries []entry) listing {
	l = stamp.appendTo(l)
	for i := range entries {
		l = entries[i].appendTo(appendText(l, entries[i].name))
	}
	return l
}

func (s *State) appendTo(l listing) listing {
	l = append(l, byte(s.Kind)|bit(s.Held, heldBit)|bit(s.Racy, racyBit)|bit(s.Probable, probableBit))
	l = binary.AppendUvarint(l, uint64(s.Mode))
	if !s.hasTimes() {
		return l
	}
	l = binary.AppendUvarint(l, uint64(s.Size))
	l = folderStamp{s.Modified, s.Changed, s.Inode}.appendTo(l)
	if s.Kind != File {
		return appendText(l, s.Target)
	}
	if s.Held {
		return s.Ref.Append(l)
	}
	return l
}

func (s *State) hasTimes() bool { return s.Kind == File || s.Kind == Link || s.Kind == Junction }

func bit(set bool, value byte) byte {
	if set {
		return value
	}
	return 0
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

// decode appends the entries to a buffer. Their text points into the listing, which has passed its checksum.
func (l listing) decode(entries []entry) []entry {
	for l = l[min(len(l), stampSize):]; len(l) > 0; {
		entries = append(entries, entry{name: l.text()})
		l = entries[len(entries)-1].decode(l)
	}
	return entries
}

func (s *State) decode(l listing) (rest listing) {
	flags := l[0]
	l = l[1:]
	s.Kind, s.Mode = Kind(flags&kindBits), fs.FileMode(l.number())
	s.Held, s.Racy, s.Probable = flags&heldBit != 0, flags&racyBit != 0, flags&probableBit != 0
	if !s.hasTimes() {
		return l
	}
	s.Size = int64(l.number())
	times := l.stamp()
	s.Modified, s.Changed, s.Inode, l = times.modified, times.changed, times.inode, l[stampSize:]
	if s.Kind != File {
		s.Target = l.text()
	} else if s.Held {
		s.Ref, l = store.ParseRef(l), l[store.RefSize:]
	}
	return l
}

func (l *listing) number() uint64 {
	value, size := binary.Uvarint(*l)
	if size <= 0 {
		panic(errUnreadable)
	}
	*l = (*l)[size:]
	return value
}

func (l *listing) text() string {
	size := l.number()
	text, rest := *l, (*l)[size:]
	*l = rest
	return unsafe.String(unsafe.SliceData(text), size)
}
