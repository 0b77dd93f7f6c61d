// Package memdisk is an in-memory machine of any operating system, for tests.
package memdisk

import (
	"strings"

	"rmguard/shells/paths"
)

// Disk implements paths.Machine. The methods that stage it take absolute typed paths and make missing parents.
// Once staged, it may be read from several goroutines.
type Disk struct {
	os      paths.OS
	home    string
	env     map[string]string
	roots   map[string]*node
	known   []paths.Folder
	indexes uint64
	mounts  []string
}

// node is a name in a folder. Two nodes share a file after Bind.
type node struct {
	*file
	name, shortName string
	mount           bool
}

type file struct {
	paths.Info
	text     string // a file's content or a link's target
	children map[string]*node
	denied   bool
}

// New returns a disk that holds an empty home folder, which HOME (USERPROFILE on Windows) names. Home may be "".
func New(os paths.OS, home string) *Disk {
	d := &Disk{os: os, env: map[string]string{}, roots: map[string]*node{}}
	if os != paths.Windows {
		d.Mkdir("/")
	}
	if home == "" {
		return d
	}
	d.home = os.Clean(home)
	d.Mkdir(d.home)
	if os == paths.Windows {
		d.Setenv("USERPROFILE", os.Native(d.home))
	} else {
		d.Setenv("HOME", d.home)
	}
	return d
}

// Setenv sets a variable of the hook's environment. It does not move the home folder.
func (d *Disk) Setenv(name, value string) { d.env[d.envKey(name)] = value }

// Mkdir makes a folder.
func (d *Disk) Mkdir(path string) { d.reach(path) }

// Write makes a regular file.
func (d *Disk) Write(path, text string) { d.put(path, paths.File, text) }

// Link makes a symbolic link or junction to a typed target.
func (d *Disk) Link(path, target string) { d.put(path, paths.Link, target) }

// Device makes a raw disk.
func (d *Disk) Device(path string) { d.put(path, paths.BlockDevice, "") }

// Special makes a FIFO or character device.
func (d *Disk) Special(path string) { d.put(path, paths.Special, "") }

// Mount makes a folder that is a mount point.
func (d *Disk) Mount(path string) {
	d.reach(path).mount = true
	d.mounts = append(d.mounts, d.os.Clean(path))
}

// Bind makes path a mount point that shows the folder source.
func (d *Disk) Bind(path, source string) {
	n := d.reach(path)
	n.file = d.reach(source).file
	d.Mount(path)
}

// Deny makes a folder that can be seen but not entered.
func (d *Disk) Deny(path string) { d.reach(path).denied = true }

// ShortName gives path an 8.3 name as well.
func (d *Disk) ShortName(path, name string) { d.reach(path).shortName = name }

// KnownFolder adds to the answer of KnownFolders, and makes the folder.
func (d *Disk) KnownFolder(path string, role paths.Role) {
	d.Mkdir(path)
	d.known = append(d.known, paths.Folder{Path: d.os.Clean(path), Role: role})
}

func (d *Disk) put(path string, kind paths.Kind, text string) {
	n := d.reach(path)
	n.Kind, n.Size, n.text, n.children = kind, int64(len(text)), text, nil
}

// reach returns the node at a typed path, made as a folder if it is missing.
func (d *Disk) reach(typed string) *node {
	path := d.os.Clean(typed)
	if d.os.IsRoot(path) {
		return d.ensure(d.roots, path)
	}
	parent := d.reach(d.os.Parent(path))
	if parent.Kind == paths.Link {
		parent = d.reach(paths.Resolve(d, path, d.os.Parent(path), true).Path)
	}
	if parent.Kind != paths.Dir {
		panic("memdisk: the parent of " + typed + " is not a folder")
	}
	return d.ensure(parent.children, d.os.Base(path))
}

func (d *Disk) ensure(siblings map[string]*node, name string) *node {
	key := d.os.Fold(name)
	if siblings[key] == nil {
		d.indexes++
		info := paths.Info{Kind: paths.Dir, ID: paths.ID{Volume: 1, Index: d.indexes}}
		siblings[key] = &node{name: name, file: &file{Info: info, children: map[string]*node{}}}
	}
	return siblings[key]
}

func (d *Disk) envKey(name string) string {
	if d.os == paths.Windows {
		return strings.ToUpper(name)
	}
	return name
}
