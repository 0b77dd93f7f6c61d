//go:build linux

package resolve_linux

import (
	"io"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Mounts reads this process's own view, so in a container it has the container's mounts.
func (Machine) Mounts() []string {
	fd, err := unix.Open("/proc/self/mounts", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	table, _ := io.ReadAll(descriptor(fd)) // what was read before an error still holds
	return mountsIn(string(table))
}

// descriptor spares the hook what os.File costs to open: the start of Go's poller.
type descriptor int

func (d descriptor) Read(buffer []byte) (int, error) {
	n, err := unix.Read(int(d), buffer)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return max(n, 0), err
}

// mountsIn reads lines of "SOURCE FOLDER TYPE OPTIONS 0 0".
func mountsIn(table string) (mounts []string) {
	for line := range strings.Lines(table) {
		_, line, _ = strings.Cut(line, " ")
		dir, line, _ := strings.Cut(line, " ")
		kind, options, _ := strings.Cut(line, " ")
		if strings.Contains(dir, `\`) {
			dir = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace(dir)
		}
		mounts = slices.DeleteFunc(mounts, func(hidden string) bool { return hidden == dir })
		if strings.HasPrefix(options, "rw") && kind != "tmpfs" && kind != "ramfs" {
			mounts = append(mounts, dir)
		}
	}
	return mounts
}
