// Package steady reads a file that a program may be writing, and gives out only a state that the file really had.
package steady

import (
	"errors"
	"io"
	"os"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
)

// ErrRestless means that a file changed each time that it was read.
var ErrRestless = errors.New("it kept changing while it was read")

const tries = 4

// Version is one file as it was read.
type Version struct {
	// Suffix follows the path that was asked for. It is "" but for a database's other files, which may be absent.
	Suffix string
	disk.Stat
	Content catalog.Ref
	// Racy says that its times would not show a further change.
	Racy bool
}

// Keeper is given a file's bytes, maybe more than once, and names them.
type Keeper func(file Version, from io.ReaderAt) (catalog.Ref, error)

// Read hands a file to keep. Of a SQLite database it also reads the log and the journal, as of one moment.
// With catalog.ErrTooSlow, the first version holds what keep returned with it.
func Read(path string, deadline time.Time, keep Keeper) ([]Version, error) {
	for try := 0; try < tries; try++ {
		versions, err := readOnce(path, deadline, keep)
		// A file that ends early has just become shorter.
		if !errors.Is(err, ErrRestless) && !errors.Is(err, io.EOF) {
			return versions, err
		}
		if catalog.HasPassed(deadline) {
			break
		}
		time.Sleep(time.Duration(try) * time.Millisecond)
	}
	return nil, ErrRestless
}

func readOnce(path string, deadline time.Time, keep Keeper) ([]Version, error) {
	began := time.Now()
	file, stat, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	isDatabase := hasDatabaseHeader(file, stat.Size)
	if isDatabase && isInUse(path, &stat) {
		return readDatabase(file, deadline, keep)
	}
	version := Version{Stat: stat, Racy: stat.IsRacy(began)}
	if version.Content, err = keep(version, file); err != nil {
		return []Version{version}, err
	}
	isUntouched := isStill(file, &stat)
	if isDatabase && (!isUntouched || isInUse(path, &stat)) {
		return readDatabase(file, deadline, keep)
	}
	// Bytes that read the same twice were all there at one moment, as those of a log that only grows are.
	if !isUntouched || version.Racy {
		again, err := catalog.SumFile(file, stat.Size, time.Time{})
		if err != nil || again != version.Content {
			return nil, ErrRestless
		}
	}
	versions := []Version{version}
	if isDatabase {
		return appendCompanions(versions, path, keep)
	}
	return versions, nil
}

func isStill(file *os.File, was *disk.Stat) bool {
	now, err := disk.StatOf(file)
	return err == nil && was.Untouched(&now)
}
