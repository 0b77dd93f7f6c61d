// Package store keeps versions of files: it stages and commits them, lists them, writes them back and prunes them.
//
// An entry is a small file that describes what one call or turn lost. It names contents by their checksum, and each
// content is kept once: small ones together in packs, large ones in a file each. Everything is written under a name
// that ends in ".part" and then renamed, contents first, so a killed process leaves nothing that looks whole.
//
// Those who save or read share a lock, and pruning takes it alone. So nothing in use is ever pruned.
package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"rmguard/hook/config"
)

// The store's folders and files.
const (
	entriesFolder = "entries"
	packsFolder   = "packs"
	largeFolder   = "large"
	pinsFolder    = "pins"
	indexName     = "index"
	restoringName = "restoring"

	partSuffix    = ".part"
	evictedSuffix = ".evicted"
)

const mebibyte = 1 << 20

var (
	// ErrUnwritable matches the errors that are the store's, and not one file's: no rights, or no room.
	ErrUnwritable = errors.New("the undo store cannot be written")
	// ErrTooSlow means that the deadline has passed.
	ErrTooSlow = errors.New("it takes too long to save")
	// ErrDamaged means that what the store holds is not what was saved.
	ErrDamaged = errors.New("the saved copy is damaged")
	// ErrEvicted means that a large content has gone ahead of its entry.
	ErrEvicted = errors.New("the saved copy was dropped to make room")
)

type unwritableError struct{ cause error }

func (e unwritableError) Error() string   { return ErrUnwritable.Error() + ": " + e.cause.Error() }
func (e unwritableError) Unwrap() []error { return []error{ErrUnwritable, e.cause} }

// unwritable blames the store for an error.
func unwritable(err error) error {
	if err == nil || errors.Is(err, ErrUnwritable) {
		return err
	}
	return unwritableError{err}
}

// IsAbsent reports whether an error says that nothing is at a path.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Store is the folder of saved versions.
type Store struct {
	dir    string
	limits config.Limits
}

// Open returns the store in rmguard's folder. It does not touch the disk.
func Open(rmguardDir string, limits config.Limits) Store {
	return Store{filepath.Join(rmguardDir, "undo"), limits}
}

// Dir is the store's folder. Purge empties all of it.
func (s Store) Dir() string { return s.dir }

func (s Store) path(names ...string) string {
	const separator = string(filepath.Separator)
	return s.dir + separator + strings.Join(names, separator)
}

// names lists one of the store's folders, in no order.
func (s Store) names(folder string) ([]string, error) {
	dir, err := os.Open(s.path(folder))
	if IsAbsent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(-1)
}

// inFolder runs something that makes a file, and runs it again if the file's folder had to be made first.
func inFolder(path string, create func() error) error {
	err := create()
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return create()
}

// create opens a private file for reading and writing, and makes it if need be.
func create(path string, flags int) (file handle, err error) {
	err = inFolder(path, func() error {
		file, err = openHandle(path, os.O_RDWR|os.O_CREATE|flags)
		return err
	})
	return file, err
}

// writeWhole gives a file its name only once all of it is written.
func writeWhole(path string, data []byte) error {
	part := path + "." + NewID() + partSuffix
	file, err := create(part, os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, 0)
	if err = errors.Join(err, file.Close()); err == nil {
		err = rename(part, path)
	}
	if err != nil {
		_ = os.Remove(part) // or pruning does
	}
	return err
}

func hasPassed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }
