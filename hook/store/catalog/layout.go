package catalog

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"rmguard/hook/disk"
)

// Format is the version of the store's layout, and the name of its folder.
const Format = 3

// Layout is rmguard's own folder, and knows where the store's parts lie in it.
type Layout string

// Undo holds a folder for each format.
func (l Layout) Undo() string { return filepath.Join(string(l), "undo") }

func (l Layout) part(name string) string { return filepath.Join(l.Undo(), strconv.Itoa(Format), name) }

// Packs holds the records.
func (l Layout) Packs() string { return l.part("packs") }

// Index says where in the packs each record is.
func (l Layout) Index() string { return l.part("index") }

// Unread holds the hard links and clones.
func (l Layout) Unread() string { return l.part("unread") }

// Intake holds what the hook has saved, until that is in a timeline.
func (l Layout) Intake() string { return l.part("intake") }

// Timelines holds the points.
func (l Layout) Timelines() string { return l.part("timelines") }

// Key holds the key that seals the records. It lies outside Undo, so that a copy of that folder gives nothing away.
func (l Layout) Key() string { return filepath.Join(string(l), "key") }

// Programs holds the installed programs.
func (l Layout) Programs() string { return filepath.Join(string(l), "bin") }

// Scratch names a lock, or a hint that can be worked out again.
func (l Layout) Scratch(name string) string { return filepath.Join(l.part("scratch"), name) }

// Pack names a pack.
func (l Layout) Pack(number uint32) string {
	return filepath.Join(l.Packs(), strconv.FormatUint(uint64(number), 10))
}

// Lasting lists the folders that should outlive the home.
func (l Layout) Lasting() []string {
	return []string{l.Packs(), l.Index(), l.Unread(), l.Intake(), l.Timelines(), l.Key(), l.Programs()}
}

// ErrUnwritable matches the errors that are the store's, and not one file's: no rights, or no room.
var ErrUnwritable = errors.New("the undo store cannot be written")

// Unwritable blames the store for an error.
func Unwritable(err error) error {
	if err == nil || errors.Is(err, ErrUnwritable) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnwritable, err)
}

var errNoRoom = errors.New("the disk is nearly full")

// IsOutOfRoom tells a store that is unwritable for want of space from one that lacks rights.
func IsOutOfRoom(err error) bool { return errors.Is(err, errNoRoom) || errors.Is(err, syscall.ENOSPC) }

// Room is the space on the store's volume.
type Room struct {
	folder        string
	free, reserve int64
}

// Room measures the volume. The reserve is no more than a quarter of a small one.
func (l Layout) Room(reserveMiB int) Room {
	folder := l.Undo()
	free, size, err := disk.Space(folder)
	for dir := folder; disk.IsAbsent(err) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		free, size, err = disk.Space(dir)
	}
	if err != nil || size == 0 {
		return Room{folder, math.MaxInt64 / 2, 0} // the volume does not say
	}
	return Room{folder, free, min(int64(reserveMiB)<<20, size/4)}
}

// Bytes is how much may be written before the reserve is reached. It is negative inside the reserve.
func (r Room) Bytes() int64 { return r.free - r.reserve }

// For returns ErrUnwritable unless so many bytes fit.
func (r Room) For(bytes int64) error {
	if bytes <= r.Bytes() {
		return nil
	}
	return Unwritable(fmt.Errorf("%w: %s has %d MiB free, and rmguard leaves %d MiB in reserve",
		errNoRoom, r.folder, r.free>>20, r.reserve>>20))
}

// Sharing says who else may hold a lock.
type Sharing bool

// The ways to hold a lock.
const (
	Shared Sharing = true
	Alone  Sharing = false
)

// UseLock is shared by all who read or save, and held alone to collect. So nothing in use is ever collected.
const UseLock = "use"

// ErrBusy means that another process held a lock until the deadline.
var ErrBusy = errors.New("another rmguard is still using the store")

// Lock tries at least once, and then until the deadline, or for good if that is zero.
func (l Layout) Lock(name string, sharing Sharing, deadline time.Time) (unlock func(), err error) {
	path := l.Scratch(name + ".lock")
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o600))
	try, wait := lock.TryLock, lock.TryLockContext
	if sharing == Shared {
		try, wait = lock.TryRLock, lock.TryRLockContext
	}
	var isHeld bool
	err = disk.InFolder(filepath.Dir(path), func() (err error) {
		isHeld, err = try()
		return err
	})
	if err == nil && !isHeld {
		waiting, cancel := context.WithCancel(context.Background())
		defer cancel()
		if !deadline.IsZero() {
			defer time.AfterFunc(time.Until(deadline), cancel).Stop()
		}
		if _, err = wait(waiting, time.Millisecond); errors.Is(err, context.Canceled) {
			return nil, ErrBusy
		}
	}
	if err != nil {
		return nil, Unwritable(err)
	}
	return func() { _ = lock.Unlock() }, nil
}
