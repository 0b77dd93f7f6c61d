// Package paths holds path grammar for every operating system, the interface to a machine's disk, and the link walk.
//
// Every path that crosses this package's API is canonical unless it is called "typed": absolute, clean, and with
// forward slashes on every system ("/home/me", "C:/Users/me", "//host/share/x").
package paths

import "errors"

// OS selects path grammar and standard folders. It is a value, so that tests cover all three on any host.
type OS uint8

// The operating systems.
const (
	Linux OS = iota
	MacOS
	Windows
)

// Kind says what a path names.
type Kind uint8

// The kinds of directory entry.
const (
	Absent Kind = iota
	File
	Dir
	Link        // a symbolic link or a junction, never a cloud placeholder
	BlockDevice // a raw disk or volume
	Special     // a FIFO, socket or character device
	Hidden      // the system would not say, so it may exist and may be a folder
)

// ID identifies a file whatever its spelling. The zero ID means that the identity is not known.
type ID struct{ Volume, Index uint64 }

// Info describes a path without following a final link.
type Info struct {
	Kind Kind
	ID   ID
	Size int64
}

// Entry is one name in a folder.
type Entry struct {
	Name string
	Kind Kind
}

// Role says why a folder matters.
type Role uint8

// The roles of standard folders.
const (
	Personal  Role = iota // Documents, Desktop, Pictures, Music, Videos and cloud-drive roots
	Downloads             // protected as a whole, while named things in it are not
	Settings              // ~/.config, ~/.local, ~/Library, AppData
	Keys                  // ~/.ssh, ~/.gnupg
	Homes                 // the parent of home folders
	System                // /usr, /etc, C:/Windows
	Temp                  // the system's temp folders
	Cache                 // the system's cache folders
)

// Folder is a standard folder. It need not exist, and its links are not resolved.
type Folder struct {
	Path string
	Role Role
}

// Errors of Machine.ReadFile and Machine.List, beside those that match fs.ErrNotExist.
var (
	ErrTooLarge   = errors.New("too large")
	ErrNotRegular = errors.New("not a regular file")
)

// Machine is everything that judging a command may ask of the computer. Nothing in it writes or blocks.
type Machine interface {
	OS() OS
	// Getenv reads the hook's environment. Names ignore case on Windows.
	Getenv(name string) (value string, set bool)
	// Home is the user's home folder, from the environment or else the account database; "" if neither has it.
	Home() string
	// HomeOf is a named user's home folder, or "".
	HomeOf(user string) string
	Lstat(path string) Info
	// Readlink returns a link's target as typed.
	Readlink(path string) (target string, ok bool)
	// List returns a folder's entries in no set order. Past limit it returns the first ones and ErrTooLarge.
	List(dir string, limit int) ([]Entry, error)
	// ReadFile follows links, and reads only a regular file of at most limit bytes.
	ReadFile(path string, limit int64) ([]byte, error)
	// Spelling returns the stored spelling of an existing path that has no link before its last name:
	// its real case, long names for 8.3 ones, and the usual form of a firmlinked folder.
	Spelling(path string) string
	// IsVolumeRoot reports whether a folder is a drive's root or a mount point.
	IsVolumeRoot(dir string) bool
	// Mounts lists the mount points through which data can be lost: not those that are read-only or kept in memory.
	Mounts() []string
	// KnownFolders lists the standard folders that only a system call can tell.
	KnownFolders() []Folder
}
