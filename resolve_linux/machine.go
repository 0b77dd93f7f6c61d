//go:build linux

package resolve_linux

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"rmguard/shells/paths"
	"rmguard/shells/paths/unixdisk"
)

// Machine is the computer that the program runs on.
type Machine struct{ unixdisk.Disk }

func (Machine) OS() paths.OS { return paths.Linux }

func (m Machine) Home() string {
	if home := os.Getenv("HOME"); paths.Linux.IsAbs(home) {
		return paths.Linux.Clean(home)
	}
	return m.accountHome(uidField, strconv.Itoa(os.Getuid()))
}

func (m Machine) HomeOf(user string) string { return m.accountHome(nameField, user) }

// The fields of a line in /etc/passwd.
const nameField, uidField, homeField = 0, 2, 5

func (m Machine) accountHome(field int, value string) string {
	accounts, _ := m.ReadFile("/etc/passwd", 16<<20)
	for line := range strings.Lines(string(accounts)) {
		fields := strings.Split(line, ":")
		if len(fields) > homeField && fields[field] == value && paths.Linux.IsAbs(fields[homeField]) {
			return paths.Linux.Clean(fields[homeField])
		}
	}
	return ""
}

func (m Machine) IsVolumeRoot(dir string) bool {
	if dir == "/" {
		return true
	}
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, dir, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT|unix.AT_STATX_DONT_SYNC, unix.STATX_TYPE, &stat)
	if err == nil && stat.Attributes_mask&unix.STATX_ATTR_MOUNT_ROOT != 0 {
		return stat.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0 && stat.Mode&unix.S_IFMT == unix.S_IFDIR
	}
	// Before Linux 5.8 only a change of device shows, which misses a bind mount from the same disk.
	info := m.Lstat(dir)
	return info.Kind == paths.Dir && info.ID.Volume != m.Lstat(paths.Linux.Parent(dir)).ID.Volume
}
