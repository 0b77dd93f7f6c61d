//go:build unix

package disk

import (
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// Listing is an open folder. Names are looked up in it, so that the kernel never walks a whole path for a file.
type Listing struct {
	fd   int
	path string
	// prefix is set when fd is that of the folder's parent, which stays open.
	prefix string
}

// OpenFolder opens a real folder, and no link to one.
func OpenFolder(path string) (Listing, error) {
	l := Listing{path: path}
	err := retry(func() (err error) {
		l.fd, err = unix.Open(path, forLookups|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	return l, err
}

// Below stands for a folder in this one, for as long as this one is open.
func (l Listing) Below(name string) (Listing, error) {
	return Listing{l.fd, l.path, l.prefix + name + "/"}, nil
}

// Close closes the folder.
func (l Listing) Close() {
	if l.prefix == "" {
		_ = unix.Close(l.fd)
	}
}

// Names lists the folder in no order, and stops once it has more than most.
func (l Listing) Names(most int) ([]string, error) {
	var fd int
	err := retry(func() (err error) {
		fd, err = unix.Openat(l.fd, l.prefix+".", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	folder := os.NewFile(uintptr(fd), l.path)
	defer folder.Close()
	names, err := folder.Readdirnames(most + 1)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return names, err
}

// Look fills in all but a link's target. isDated says of a folder that its times change whenever a name in it comes or goes.
func (l Listing) Look(name string, stat *Stat) (isDated bool, err error) {
	var raw unix.Stat_t
	if err := lookUp(l.fd, l.prefix, name, &raw); err != nil {
		return false, err
	}
	*stat = statFrom(&raw)
	return stat.Kind == Folder && l.isDatedVolume(uint64(raw.Dev), name), nil //nolint:unconvert // narrower on macOS
}

// IsDated is Look's answer for a folder that is not looked at through its parent.
func IsDated(path string) bool {
	var volume unix.Statfs_t
	return unix.Statfs(path, &volume) == nil && datesFolders(&volume)
}

var datedVolumes sync.Map // by device

func (l Listing) isDatedVolume(device uint64, name string) bool {
	if known, found := datedVolumes.Load(device); found {
		return known.(bool)
	}
	isDated := IsDated(l.path + "/" + l.prefix + name)
	datedVolumes.Store(device, isDated)
	return isDated
}
