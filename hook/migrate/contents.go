package migrate

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/adler32"
	"io"
	"os"
	"path/filepath"

	"github.com/twmb/murmur3"

	"rmguard/hook/disk"
	"rmguard/hook/store"
	"rmguard/hook/store/catalog"
)

// The ways in which a content was kept.
const (
	empty  = iota
	packed // among others in a pack
	copied // in a file of its own
	shared // as a hard link or a clone, with no checksum
	inData // in the folder of an entry of format 1
)

// contentSize is the length of an encoded content: its form, a 128-bit MurmurHash3 or else a time and an identity, and its size.
const contentSize = 25

type content struct {
	form byte
	sum  [2]uint64
	size int64
	// file and offset are known at once only in format 1.
	file   string
	offset int64
}

func parseContent(data []byte) content {
	word := binary.BigEndian.Uint64
	return content{form: data[0], sum: [2]uint64{word(data[1:]), word(data[9:])}, size: int64(word(data[17:]))}
}

func (c content) name() string {
	data := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte{c.form}, c.sum[0]), c.sum[1])
	return hex.EncodeToString(binary.BigEndian.AppendUint64(data, uint64(c.size)))
}

// contents moves old contents into the store.
type contents struct {
	folder string
	store  *store.Store
	// places holds where each packed content lies, in as many packs as have it.
	places map[content][]content
	moved  map[content]store.Ref
	// failure is the store's, which ends the migration. A content that is damaged does not.
	failure error
}

// listPacks reads each pack's end: its contents in order, their number, and a checksum.
func (c *contents) listPacks() {
	c.places, c.moved = map[content][]content{}, map[content]store.Ref{}
	packs, _ := os.ReadDir(filepath.Join(c.folder, "packs"))
	for _, pack := range packs {
		file := filepath.Join(c.folder, "packs", pack.Name())
		stat, _ := disk.Look(file)
		trailer := readPart(file, stat.Size-16, 16)
		if trailer == nil || binary.BigEndian.Uint64(trailer) > uint64(stat.Size)/contentSize {
			continue
		}
		length := int64(binary.BigEndian.Uint64(trailer)) * contentSize
		offset := int64(0)
		for list := readPart(file, stat.Size-16-length, length); len(list) > 0; list = list[contentSize:] {
			listed := parseContent(list)
			c.places[listed] = append(c.places[listed], content{file: file, offset: offset})
			offset += listed.size
		}
	}
}

func readPart(path string, offset, length int64) []byte {
	file, stat, err := disk.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if offset < 0 || length < 0 || offset+length > stat.Size {
		return nil
	}
	data := make([]byte, length)
	if _, err := file.ReadAt(data, offset); err != nil {
		return nil
	}
	return data
}

// small returns a content that lies among others, or nil if it is damaged.
func (c *contents) small(old content) []byte {
	if old.form == inData {
		if data := readPart(old.file, old.offset, old.size); data != nil && uint64(adler32.Checksum(data)) == old.sum[0] {
			return data
		}
	}
	for _, place := range c.places[old] {
		data := readPart(place.file, place.offset, old.size)
		if first, second := murmur3.Sum128(data); [2]uint64{first, second} == old.sum {
			return data
		}
	}
	return nil
}

func (c *contents) fileOf(old content) string {
	if old.file != "" {
		return old.file
	}
	return filepath.Join(c.folder, "large", old.name())
}

// move returns a content's new name. One that is damaged or was dropped gets a name that the store does not have.
func (c *contents) move(old content, earlier store.Ref) store.Ref {
	if ref, isMoved := c.moved[old]; isMoved || old.size == 0 {
		return ref
	}
	ref, err := store.Ref{}, catalog.ErrDamaged
	switch old.form {
	case packed, inData:
		if data := c.small(old); data != nil {
			ref, err = c.store.PutBytes(data, store.Hint{Earlier: earlier})
		}
	case copied:
		ref, err = c.moveCopy(old, earlier)
	case shared:
		ref = catalog.UnreadRef(old.size, int64(old.sum[0]), murmur3.StringSum64(c.fileOf(old)))
		if err = c.store.Adopt(c.fileOf(old), ref); err != nil && !disk.IsAbsent(err) {
			err = catalog.Unwritable(err)
		}
	}
	if errors.Is(err, catalog.ErrUnwritable) {
		c.failure = err
	}
	if err != nil {
		ref = catalog.Sum([]byte("lost " + old.name()))
		ref.Size = old.size
	}
	c.moved[old] = ref
	return ref
}

func (c *contents) moveCopy(old content, earlier store.Ref) (store.Ref, error) {
	file, _, err := disk.Open(c.fileOf(old))
	if err != nil {
		return store.Ref{}, err
	}
	defer file.Close()
	hash := murmur3.New128()
	if _, err := io.Copy(hash, file); err != nil {
		return store.Ref{}, err
	}
	if first, second := hash.Sum128(); [2]uint64{first, second} != old.sum {
		return store.Ref{}, catalog.ErrDamaged
	}
	return c.store.Put(file, old.size, store.Hint{Earlier: earlier})
}

// bytesOf returns an attachment, or nil.
func (c *contents) bytesOf(old content) []byte {
	if old.form != copied {
		return c.small(old)
	}
	data, _ := os.ReadFile(c.fileOf(old))
	if first, second := murmur3.Sum128(data); [2]uint64{first, second} != old.sum {
		return nil
	}
	return data
}
