package store

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"syscall"
)

// disk returns the free bytes of the store's volume, and how many of them the store must leave: the configured reserve,
// but no more than a quarter of a small volume.
func (s Store) disk() (free, reserve int64) {
	free, size, err := diskSpace(s.dir)
	for dir := s.dir; IsAbsent(err) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		free, size, err = diskSpace(dir)
	}
	if err != nil || size == 0 {
		return math.MaxInt64 / 2, 0 // the volume does not say
	}
	return free, min(int64(s.limits.UndoReserveMiB)*mebibyte, size/4)
}

// room is how many bytes may be written before the reserve is reached.
func (s Store) room() int64 {
	free, reserve := s.disk()
	return free - reserve
}

func (s Store) noRoom() error {
	free, reserve := s.disk()
	return unwritable(fmt.Errorf("%w: %s has %d MiB free, and rmguard leaves %d MiB in reserve",
		errNoRoom, s.dir, free/mebibyte, reserve/mebibyte))
}

var errNoRoom = errors.New("the disk is nearly full")

// IsOutOfRoom tells a store that is unwritable for want of space from one that lacks rights.
func IsOutOfRoom(err error) bool { return errors.Is(err, errNoRoom) || errors.Is(err, syscall.ENOSPC) }

// Writable returns ErrUnwritable, with the cause, if a save would fail. It asks the system, and writes nothing.
func (s Store) Writable() error {
	for _, name := range [...]string{indexName, entriesFolder, packsFolder} {
		path := s.path(name)
		err := mayWrite(path)
		for os.IsNotExist(err) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
			err = mayWrite(path)
		}
		if err != nil {
			return unwritable(&os.PathError{Op: "write", Path: path, Err: err})
		}
	}
	if s.room() < blockSize {
		return s.noRoom()
	}
	return nil
}

// Probe is Writable for certain: it writes a file in each folder that a save writes in.
func (s Store) Probe() error {
	if err := s.Writable(); err != nil {
		return err
	}
	stage := s.Stage(Meta{})
	defer stage.Abort()
	if err := stage.begin(); err != nil {
		return err
	}
	for _, folder := range [...]string{entriesFolder, packsFolder, largeFolder, pinsFolder} {
		probe := s.path(folder, NewID()+partSuffix)
		if err := writeWhole(probe, make([]byte, blockSize)); err != nil {
			return unwritable(err)
		}
		_ = os.Remove(probe) // or pruning does
	}
	return nil
}
