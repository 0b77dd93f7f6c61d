package store

import (
	"errors"
	"io/fs"
	"os"
)

// ItemKind says what was at a path.
type ItemKind byte

// The kinds of item. Their values are part of the format.
const (
	File     ItemKind = 'f'
	Folder   ItemKind = 'd'
	Symlink  ItemKind = 'l'
	Junction ItemKind = 'j'
	Pipe     ItemKind = 'p'
	Absent   ItemKind = '-' // nothing was
)

// Fate says what was about to happen to an item.
type Fate byte

// The fates. Their values are part of the format.
const (
	Rewritten Fate = iota // written in place, so that a hard link would be no copy of it
	Deleted               // unlinked
	Replaced              // unlinked, with another file taking its name
	Created               // the item is Absent
	AtRisk                // it may be deleted, or may stay and be written to
)

func (f Fate) unlinks() bool { return f == Deleted || f == Replaced }

// Worth says what goes first when the store needs room.
type Worth byte

// The worths. Their values are part of the format.
const (
	Unique Worth = iota
	ProbablyRegenerable
)

// Stamp is enough of a file's state to tell that it has changed since.
type Stamp struct{ Size, Modified int64 }

// Item is one saved name.
type Item struct {
	Path     string
	Target   string // of a link or junction
	Ref      Ref    // of a file
	Modified int64  // Unix nanoseconds
	After    Stamp  // what took its place, where the entry's maker knows
	Mode     fs.FileMode
	Kind     ItemKind
	Fate     Fate
	Worth    Worth

	owner owner
	old   *format1Content
}

// owner is whom a file belongs to. The zero owner leaves a restored file to whoever restores it.
type owner struct {
	user, group int
	known       bool
}

var errInCloud = errors.New("is in the cloud and not on this disk")

// Describe makes the item for a name, but for a file's Ref. Sockets and devices hold nothing, and get none.
func Describe(path string, info fs.FileInfo) (item Item, ok bool, err error) {
	mode := info.Mode()
	item = Item{Path: path, Mode: mode &^ fs.ModeType, Modified: info.ModTime().UnixNano(), owner: ownerOf(info)}
	switch {
	case isInCloud(info):
		return item, false, &fs.PathError{Op: "read", Path: path, Err: errInCloud}
	case mode.IsDir():
		item.Kind = Folder
	case mode&fs.ModeSymlink != 0:
		item.Kind = Symlink
		item.Target, err = os.Readlink(path)
	case isJunction(info):
		item.Kind = Junction
		item.Target, err = os.Readlink(path)
	case mode&fs.ModeNamedPipe != 0:
		item.Kind = Pipe
	case mode&(fs.ModeSocket|fs.ModeDevice) != 0:
		return item, false, nil
	default:
		item.Kind = File
	}
	return item, err == nil, err
}

func (i Item) isLink() bool { return i.Kind == Symlink || i.Kind == Junction }

// isFile counts in Windows' irregular files, such as those that a cloud drive has downloaded.
func isFile(info fs.FileInfo) bool {
	return info.Mode().Type()&^fs.ModeIrregular == 0 && !isJunction(info)
}

// LooksLike reports whether what is at the item's path now has its kind, size and time. It reads no file.
func (i Item) LooksLike(now fs.FileInfo) bool {
	switch i.Kind {
	case Folder:
		return now.IsDir()
	case Symlink, Junction:
		target, err := os.Readlink(i.Path)
		return err == nil && target == i.Target
	case Pipe:
		return now.Mode()&fs.ModeNamedPipe != 0
	case File:
		return isFile(now) && now.Size() == i.Ref.Size && now.ModTime().UnixNano() == i.Modified
	}
	return false
}
