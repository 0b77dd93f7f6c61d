package undo

import (
	"errors"
	"hash/adler32"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// A hard link costs nothing, but it follows later writes to the file. So middling files are copied while that is cheap.
const (
	smallFile    = 64 << 10
	middlingFile = mebibyte
	cheapCopying = 32 * mebibyte
)

// pack stores the contents of an entry's files. One file holds all the copies, because making a file costs far more
// than writing a small one.
type pack struct {
	dir       string
	file      *os.File
	buffer    []byte
	checkTime func() error
	packMark
}

// packMark is how much a pack holds.
type packMark struct{ length, separates int64 }

func newPack(dir string, checkTime func() error) (*pack, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, packName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &pack{dir: dir, file: file, buffer: make([]byte, 2*smallFile), checkTime: checkTime}, nil
}

func separatePath(dir string, place int64) string {
	return filepath.Join(dir, strconv.FormatInt(place, 10))
}

// add stores an item's contents, if it has any, and notes in the item where they are.
func (p *pack) add(file *item) error {
	if !file.isFile() {
		return nil
	}
	if err := p.checkTime(); err != nil {
		return err
	}
	if file.size > smallFile && p.share(file, clone) {
		return nil
	}
	large := file.size > middlingFile || file.size > smallFile && p.length > cheapCopying
	if large && p.share(file, os.Link) {
		return nil
	}
	err := p.copy(file)
	if errors.Is(err, os.ErrPermission) && p.share(file, os.Link) {
		return nil
	}
	return err
}

// share tries to keep a file without copying it, which fails across volumes.
func (p *pack) share(file *item, how func(from, to string) error) bool {
	if how(file.path, separatePath(p.dir, p.separates)) != nil {
		return false
	}
	file.kind, file.place = separate, p.separates
	p.separates++
	return true
}

func (p *pack) copy(file *item) error {
	sum := adler32.New()
	var copied int64
	if file.size > 0 {
		source, err := os.OpenFile(file.path, readFlags, 0)
		if err != nil {
			return err
		}
		defer source.Close()
		for copied < file.size {
			n, err := source.Read(p.buffer)
			if errors.Is(err, io.EOF) {
				break
			}
			if err == nil {
				_, err = p.file.WriteAt(p.buffer[:n], p.length+copied)
			}
			if err == nil {
				err = p.checkTime()
			}
			if err != nil {
				return err
			}
			_, _ = sum.Write(p.buffer[:n])
			copied += int64(n)
		}
	}
	file.place, file.size, file.check = p.length, copied, uint64(sum.Sum32())
	p.length += copied
	return nil
}

func (p *pack) mark() packMark { return p.packMark }

// rewind gives back the space taken since a mark, so that the rest still fits on a full disk. Whatever it cannot give
// back is only wasted: no item refers to it.
func (p *pack) rewind(to packMark) {
	for place := to.separates; place < p.separates; place++ {
		_ = os.Remove(separatePath(p.dir, place))
	}
	_ = p.file.Truncate(to.length)
	p.length = to.length
}

func (p *pack) close() error { return p.file.Close() }
