package store

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// clone makes a copy that shares its blocks with the original, as APFS can. It keeps the file's time.
func clone(from, to string) error { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) }

// BirthTime is when a file was made, in Unix nanoseconds.
func BirthTime(_ string, info fs.FileInfo) int64 { return statOf(info).Birthtimespec.Nano() }

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// isInCloud reports whether reading something would wait for a download.
func isInCloud(info fs.FileInfo) bool { return statOf(info).Flags&unix.SF_DATALESS != 0 }
