//go:build unix && !(linux && (amd64 || arm64))

package disk

import "golang.org/x/sys/unix"

func lookUp(folder int, prefix, name string, stat *unix.Stat_t) error {
	return statAt(folder, prefix+name, stat)
}
