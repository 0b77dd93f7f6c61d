//go:build darwin

package resolve_darwin

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"rmguard/shells/paths"
	"rmguard/shells/paths/unixdisk"
)

var errInCloud = errors.New("stored only in the cloud")

// Machine is the computer that the program runs on.
type Machine struct{ unixdisk.Disk }

func (Machine) OS() paths.OS { return paths.MacOS }

// Home falls back on the folder in /Users that the user owns: the accounts are in a directory service, not in a file.
func (m Machine) Home() string {
	if home := os.Getenv("HOME"); paths.MacOS.IsAbs(home) {
		return paths.MacOS.Clean(home)
	}
	if os.Getuid() == 0 {
		return m.HomeOf("root")
	}
	entries, _ := m.Disk.List("/Users", 4096)
	for _, entry := range entries {
		var stat unix.Stat_t
		home := "/Users/" + entry.Name
		if entry.Kind != paths.File && unix.Stat(home, &stat) == nil && int(stat.Uid) == os.Getuid() {
			return home
		}
	}
	return ""
}

func (m Machine) HomeOf(user string) string {
	switch home := "/Users/" + user; {
	case user == "root":
		return "/var/root"
	case user != "" && paths.MacOS.Clean(home) == home && m.Lstat(home).Kind != paths.Absent:
		return home
	}
	return ""
}

func (m Machine) Lstat(path string) paths.Info {
	info := m.Disk.Lstat(path)
	if info.Kind == paths.Special && strings.HasPrefix(path, "/dev/rdisk") { // a disk's unbuffered twin
		info.Kind = paths.BlockDevice
	}
	return info
}

func (m Machine) List(dir string, limit int) ([]paths.Entry, error) {
	if isDataless(dir) {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: errInCloud}
	}
	return m.Disk.List(dir, limit)
}

func (m Machine) ReadFile(path string, limit int64) ([]byte, error) {
	if isDataless(path) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errInCloud}
	}
	return m.Disk.ReadFile(path, limit)
}

// isDataless reports whether reading path would wait for a download.
func isDataless(path string) bool {
	var stat unix.Stat_t
	return unix.Stat(path, &stat) == nil && stat.Flags&unix.SF_DATALESS != 0
}

func (Machine) IsVolumeRoot(dir string) bool {
	var stat unix.Statfs_t
	return dir == "/" || unix.Statfs(dir, &stat) == nil && paths.MacOS.Same(unix.ByteSliceToString(stat.Mntonname[:]), dir)
}

// Mounts does not wait for a share to answer.
func (Machine) Mounts() (mounts []string) {
	count, _ := unix.Getfsstat(nil, unix.MNT_NOWAIT)
	table := make([]unix.Statfs_t, max(count, 0)+1) // one more, for a volume that comes in between
	count, _ = unix.Getfsstat(table, unix.MNT_NOWAIT)
	for i := range max(count, 0) {
		if table[i].Flags&unix.MNT_RDONLY == 0 && unix.ByteSliceToString(table[i].Fstypename[:]) != "tmpfs" {
			mounts = append(mounts, unix.ByteSliceToString(table[i].Mntonname[:]))
		}
	}
	return mounts
}
