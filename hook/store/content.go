package store

import (
	"bytes"
	"errors"
	"hash/adler32"
	"io"
	"os"

	"github.com/twmb/murmur3"
)

// Open returns a content. Reading it ends in ErrDamaged, and not in io.EOF, if it is not what was saved.
func (r *Reader) Open(ref Ref) (io.ReadCloser, error) { return r.OpenItem(Item{Ref: ref}) }

// OpenItem is Open for a file of an entry in either format.
func (r *Reader) OpenItem(item Item) (io.ReadCloser, error) {
	ref := item.Ref
	if ref.Size == 0 && ref.form != shared {
		return io.NopCloser(bytes.NewReader(nil)), nil
	}
	if ref.form == packed {
		data, err := r.readPacked(ref)
		return io.NopCloser(bytes.NewReader(data)), err
	}
	if _, err := r.Check(item); err != nil {
		return nil, err
	}
	file, err := os.Open(r.fileOf(item))
	if err != nil {
		return nil, err
	}
	switch ref.form {
	case format1:
		hash := adler32.New()
		contents := io.TeeReader(io.NewSectionReader(file, item.old.offset, ref.Size), hash)
		return verified{contents, file, func() bool { return hash.Sum32() == item.old.checksum }}, nil
	case copied:
		hash := murmur3.New128()
		return verified{io.TeeReader(file, hash), file, func() bool { return sumSoFar(hash) == ref.sum }}, nil
	}
	return file, nil
}

// verified is a content that is checked once all of it has been read.
type verified struct {
	contents io.Reader
	io.Closer
	isWhole func() bool
}

func (v verified) Read(data []byte) (int, error) {
	n, err := v.contents.Read(data)
	if errors.Is(err, io.EOF) && !v.isWhole() {
		err = ErrDamaged
	}
	return n, err
}

// fileOf is the file that holds a content that is in no pack.
func (r *Reader) fileOf(item Item) string {
	if item.old != nil {
		return item.old.file
	}
	return r.store.largePath(item.Ref)
}

// Check finds out what it can about a file's content without reading much: ErrEvicted, or ErrDamaged if it is missing
// or short. A content without a checksum is changed if it has been written to since it was saved.
func (r *Reader) Check(item Item) (changed bool, err error) {
	ref := item.Ref
	switch {
	case ref.Size == 0 && ref.form != shared:
		return false, nil
	case ref.form == packed:
		_, err := r.readPacked(ref)
		return false, err
	}
	info, err := os.Lstat(r.fileOf(item))
	if IsAbsent(err) {
		if _, err := os.Lstat(r.fileOf(item) + evictedSuffix); err == nil {
			return false, ErrEvicted
		}
		return false, ErrDamaged
	}
	if err != nil {
		return false, err
	}
	size := ref.Size
	if item.old != nil {
		size += item.old.offset
	}
	if info.Size() < size {
		return false, ErrDamaged
	}
	touched := ref.sum[0] != 0 && int64(ref.sum[0]) != info.ModTime().UnixNano()
	return ref.form == shared && (touched || info.Size() > size), nil
}

func (r *Reader) readPacked(ref Ref) ([]byte, error) {
	if ref.Size < 0 || ref.Size > largestPacked {
		return nil, ErrDamaged
	}
	data := make([]byte, ref.Size)
	isAt := func(at place) bool { return r.packs.read(at, data) && sumOf(data) == ref.sum }
	if r.index != nil {
		if found, _ := probe(r.index, ref, isAt); found {
			return data, nil
		}
	}
	for _, at := range r.listPacks()[ref] {
		if isAt(at) {
			return data, nil
		}
	}
	return nil, ErrDamaged
}

func (r *Reader) listPacks() map[Ref][]place {
	if r.listed == nil {
		r.listed = map[Ref][]place{}
		ids, _ := r.store.packIDs() // what cannot be listed counts as damaged
		for _, id := range ids {
			contents, _ := r.store.listPack(id)
			for _, content := range contents {
				r.listed[content.ref] = append(r.listed[content.ref], content.at)
			}
		}
	}
	return r.listed
}

// Same reports whether what is at a path now is the item: its kind, and its bytes or target. Modes do not count.
func (r *Reader) Same(item Item, path string) bool {
	now, err := os.Lstat(path)
	item.Path = path
	switch {
	case err != nil:
		return item.Kind == Absent && IsAbsent(err)
	case item.Kind != File:
		return item.LooksLike(now)
	case !isFile(now) || now.Size() != item.Ref.Size:
		return false
	case item.Ref.form == shared && item.LooksLike(now):
		return true
	}
	want := item.Ref.sum
	if item.Ref.form == shared || item.Ref.form == format1 {
		if want, err = sumOfAll(r.OpenItem(item)); err != nil {
			return false
		}
	}
	got, err := sumOfAll(os.OpenFile(path, readFlags, 0))
	return item.Ref.Size == 0 || err == nil && got == want
}

func sumOfAll(contents io.ReadCloser, err error) ([2]uint64, error) {
	if err != nil {
		return [2]uint64{}, err
	}
	defer contents.Close()
	hash := murmur3.New128()
	_, err = io.Copy(hash, contents)
	return sumSoFar(hash), err
}
