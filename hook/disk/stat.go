// Package disk is what saving and restoring need of a file system, alike on each system. Its paths are absolute, with
// either kind of slash.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"rmguard/hook/wire"
)

// Kind says what is at a path. Its values are part of the store's format.
type Kind uint8

// The kinds.
const (
	Absent Kind = iota
	File
	Folder
	Link
	Junction
	Pipe
	Special // a socket or a device, which holds nothing
	InCloud // reading it would wait for a download
)

// IsLink reports whether the kind leads somewhere else.
func (k Kind) IsLink() bool { return k == Link || k == Junction }

// Owner is whom a file belongs to. Each number is one more than the system's, so that the zero Owner is an unknown one.
type Owner struct{ User, Group uint32 }

// OwnerOf takes the system's numbers.
func OwnerOf(user, group uint32) Owner { return Owner{user + 1, group + 1} }

// Stat is what one look at a name shows. The zero Stat is nothing.
type Stat struct {
	Kind  Kind
	Mode  fs.FileMode // without the type
	Owner Owner
	Size  int64
	// Modified and Changed are mtime and ctime, in Unix nanoseconds.
	Modified, Changed int64
	Inode             uint64
	Target            string // of a link
}

// Code describes the fields.
func (s *Stat) Code(c *wire.Codec) {
	wire.Number(c, &s.Kind)
	if s.Kind == Absent {
		return
	}
	wire.Number(c, &s.Mode)
	wire.Number(c, &s.Owner.User)
	wire.Number(c, &s.Owner.Group)
	wire.Number(c, &s.Size)
	wire.Number(c, &s.Modified)
	wire.Near(c, &s.Changed, s.Modified)
	wire.Number(c, &s.Inode)
	if s.Kind.IsLink() {
		wire.Text(c, &s.Target)
	}
}

// LooksLike reports whether two looks agree in kind and target, and for a file in size and time.
func (s *Stat) LooksLike(other *Stat) bool {
	isSameFile := s.Size == other.Size && s.Modified == other.Modified
	return s.Kind == other.Kind && s.Target == other.Target && (s.Kind != File || isSameFile)
}

// Untouched reports whether nothing has written to, replaced or renamed something between two looks at it.
func (s *Stat) Untouched(now *Stat) bool {
	return s.Changed == now.Changed && s.Modified == now.Modified && s.Size == now.Size && s.Inode == now.Inode &&
		s.Mode == now.Mode && s.Kind == now.Kind
}

// ClockTick is how far a file's times may lag behind the clock.
const ClockTick = 20 * time.Millisecond

// IsRacy reports whether something could change at a given time and keep the times that it has.
func (s *Stat) IsRacy(at time.Time) bool {
	tick := ClockTick
	if s.Changed%int64(10*time.Millisecond) == 0 { // a volume that counts in coarse steps, as FAT and HFS+ do
		tick = 2 * time.Second
	}
	return s.Changed > at.Add(-tick).UnixNano()
}

// Look does not follow a last link. Where nothing is, it returns the zero Stat and no error.
func Look(path string) (Stat, error) {
	stat, err := lstat(path)
	if err == nil && stat.Kind.IsLink() {
		stat.Target, err = os.Readlink(path)
	}
	if IsAbsent(err) {
		return Stat{}, nil
	}
	return stat, err
}

// KindAt is Absent also for what cannot be looked at.
func KindAt(path string) Kind {
	stat, _ := lstat(path)
	return stat.Kind
}

// IsAbsent reports whether an error says that nothing is at a path.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Identity tells a file or folder from every other, and stays the same when it is renamed. Born guards against a
// number that is used again. It is 0 where the volume does not record it.
type Identity struct {
	Inode uint64
	Born  int64
}

// Code describes the fields.
func (i *Identity) Code(c *wire.Codec) {
	wire.Number(c, &i.Inode)
	wire.Number(c, &i.Born)
}

// ErrNoFile means that a name which was a file has become something else.
var ErrNoFile = errors.New("it is no longer a file")

// Open opens a file for reading. The Stat is the open file's own, since on NTFS a listing shows a stale size for a file
// that is being written.
func Open(path string) (*os.File, Stat, error) {
	file, err := openToRead(path)
	if err != nil {
		return nil, Stat{}, err
	}
	stat, err := StatOf(file)
	if err == nil && stat.Kind != File {
		err = ErrNoFile
	}
	if err != nil {
		_ = file.Close()
		return nil, Stat{}, err
	}
	return file, stat, nil
}
