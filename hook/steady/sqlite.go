package steady

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
)

// The facts here are from SQLite's "Database File Format" and "File Locking And Concurrency".
const (
	// DatabaseHeader starts every SQLite database.
	DatabaseHeader = "SQLite format 3\x00"
	leastPage      = 512
	logSuffix      = "-wal"
	// logHeaderSize covers the salt, which changes whenever the log starts over.
	logHeaderSize = 32
	// A reader locks the shared bytes, and while it takes that lock the pending byte.
	pendingByte, sharedStart, sharedLength = 1 << 30, 1<<30 + 2, 510
)

// Companions are the suffixes of the files without which a database is not whole. Its "-shm" is only an index of the log.
var Companions = [...]string{logSuffix, "-journal"}

// FilesOf returns a database and then its companions.
func FilesOf(database string) []string {
	files := []string{database}
	for _, suffix := range Companions {
		files = append(files, database+suffix)
	}
	return files
}

// DatabaseOf returns the name of the database that a file would be a companion of, or the file's own.
func DatabaseOf(name string) string {
	for _, suffix := range Companions {
		if database, found := strings.CutSuffix(name, suffix); found {
			return database
		}
	}
	return name
}

const (
	// maxInMemory bounds a database that is read while it is being written. It is read at the speed of memory, so as to
	// fit between two writes.
	maxInMemory = 512 << 20
	// triesWithoutLock come first, since a lock fails a writer that does not wait.
	triesWithoutLock = 3
	longestWait      = time.Second
)

func hasDatabaseHeader(file io.ReaderAt, size int64) bool {
	if size == 0 || size%leastPage != 0 {
		return false
	}
	var header [len(DatabaseHeader)]byte
	_, err := file.ReadAt(header[:], 0)
	return err == nil && string(header[:]) == DatabaseHeader
}

// isInUse reports whether a database has a log or journal that holds anything, or has only just been written.
func isInUse(path string, stat *disk.Stat) bool {
	return stat.IsRacy(time.Now()) || slices.ContainsFunc(Companions[:], func(suffix string) bool {
		companion, _ := disk.Look(path + suffix)
		return companion.Size > 0
	})
}

// appendCompanions is for a database at rest, whose companions are absent or empty.
func appendCompanions(versions []Version, path string, keep Keeper) ([]Version, error) {
	for _, suffix := range Companions {
		companion := readCompanion(path, suffix)
		if companion.Size > 0 {
			return nil, ErrRestless
		}
		var err error
		if versions, err = companion.appendTo(versions, keep); err != nil {
			return nil, err
		}
	}
	return versions, nil
}

// image is a file in memory.
type image struct {
	Version
	data []byte
	err  error
}

func (i *image) appendTo(versions []Version, keep Keeper) (_ []Version, err error) {
	if i.err != nil {
		return nil, i.err
	}
	if i.Kind == disk.File {
		i.Content, err = keep(i.Version, bytes.NewReader(i.data))
	}
	return append(versions, i.Version), err
}

func (i *image) read(file *os.File) {
	began := time.Now()
	if i.Stat, i.err = disk.StatOf(file); i.err != nil {
		return
	}
	if i.Size > maxInMemory {
		i.err = ErrRestless
		return
	}
	i.Racy = i.IsRacy(began)
	i.data = slices.Grow(i.data[:0], int(i.Size))[:i.Size]
	_, i.err = file.ReadAt(i.data, 0)
}

// isAsRead reports whether the file has held these bytes ever since they were read.
func (i *image) isAsRead(file *os.File) bool {
	if !isStill(file, &i.Stat) {
		return false
	}
	if !i.Racy {
		return true
	}
	again, err := catalog.SumFile(file, i.Size, time.Time{})
	return err == nil && again == catalog.Sum(i.data) && isStill(file, &i.Stat)
}

func readCompanion(path, suffix string) image {
	companion := image{Version: Version{Suffix: suffix}}
	file, _, err := disk.Open(path + suffix)
	if err == nil {
		defer file.Close()
		companion.read(file)
	} else if !disk.IsAbsent(err) && !errors.Is(err, disk.ErrNoFile) {
		companion.err = err
	}
	return companion
}

func logHeader(path string) []byte {
	file, _, err := disk.Open(path + logSuffix)
	if err != nil {
		return nil
	}
	defer file.Close()
	header := make([]byte, logHeaderSize)
	if _, err := file.ReadAt(header, 0); err != nil {
		return nil
	}
	return header
}

// readDatabase takes a database and then its companions. That is one state if the database stood still meanwhile, or
// if the log never started over: all that was then written to the database is in the log too.
func readDatabase(file *os.File, deadline time.Time, keep Keeper) (versions []Version, err error) {
	if end := time.Now().Add(longestWait); deadline.IsZero() || end.Before(deadline) {
		deadline = end
	}
	var images [1 + len(Companions)]image
	for try := 0; ; try++ {
		release := func() {}
		if try >= triesWithoutLock {
			release = lockAsReader(file, deadline)
		}
		isWhole := readImages(file, &images)
		release()
		if isWhole {
			break
		}
		if try > triesWithoutLock && catalog.HasPassed(deadline) {
			return nil, ErrRestless
		}
	}
	for i := range images {
		if versions, err = images[i].appendTo(versions, keep); err != nil {
			return versions, err
		}
	}
	return versions, nil
}

func readImages(file *os.File, images *[1 + len(Companions)]image) (isWhole bool) {
	path, database := file.Name(), &images[0]
	header := logHeader(path)
	database.read(file)
	for i, suffix := range Companions {
		images[1+i] = readCompanion(path, suffix)
	}
	if slices.ContainsFunc(images[:], func(i image) bool { return errors.Is(i.err, io.EOF) }) {
		return false
	}
	hasOneLog := header != nil && bytes.HasPrefix(images[1].data, header) && bytes.Equal(header, logHeader(path))
	return database.err != nil || hasOneLog || images[1].Size == 0 && database.isAsRead(file)
}

// lockAsReader holds off a commit as any reader of the database does. If it cannot, the read goes on without.
func lockAsReader(file *os.File, deadline time.Time) (release func()) {
	for {
		if releasePending, err := disk.ShareRange(file, pendingByte, 1); err == nil {
			release, err = disk.ShareRange(file, sharedStart, sharedLength)
			releasePending()
			if err == nil {
				return release
			}
		}
		if catalog.HasPassed(deadline) {
			return func() {}
		}
		time.Sleep(time.Millisecond)
	}
}
