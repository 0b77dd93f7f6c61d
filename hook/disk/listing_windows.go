package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Listing is an open folder. On Windows a listing brings each name's size and times with it, so every folder is listed,
// and few files are opened.
type Listing struct {
	file   *os.File
	listed map[string]fs.FileInfo
}

// OpenFolder opens a folder.
func OpenFolder(path string) (Listing, error) {
	file, err := os.Open(path)
	return Listing{file, map[string]fs.FileInfo{}}, err
}

// Below opens a folder in this one.
func (l Listing) Below(name string) (Listing, error) {
	return OpenFolder(filepath.Join(l.file.Name(), name))
}

// Close closes the folder.
func (l Listing) Close() { _ = l.file.Close() }

// Names lists the folder in no order, and stops once it has more than most.
func (l Listing) Names(most int) (names []string, err error) {
	infos, err := l.file.Readdir(most + 1)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	for _, info := range infos {
		l.listed[info.Name()] = info
		names = append(names, info.Name())
	}
	return names, err
}

// Look fills in all but a link's target. No folder's times are relied on here.
func (l Listing) Look(name string, stat *Stat) (isDated bool, err error) {
	path := filepath.Join(l.file.Name(), name)
	if info := l.listed[name]; info != nil {
		*stat = statFrom(info)
	} else if *stat, err = lstat(path); err != nil {
		return false, err
	}
	if mayBeOpenForWriting(stat) {
		if file, current, err := Open(path); err == nil {
			*stat = current
			_ = file.Close()
		}
	}
	return false, nil
}

// IsDated is false, as Look says.
func IsDated(string) bool { return false }

// mayBeOpenForWriting picks the files that are worth opening: NTFS brings a listing up to date only when a writer closes.
func mayBeOpenForWriting(stat *Stat) bool {
	return stat.Kind == File && (stat.Size == 0 || time.Since(time.Unix(0, stat.Changed)) < 24*time.Hour)
}
