package memdisk

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"rmguard/shells/paths"
)

var _ paths.Machine = (*Disk)(nil)

func (d *Disk) OS() paths.OS { return d.os }

func (d *Disk) Home() string { return d.home }

func (d *Disk) KnownFolders() []paths.Folder { return d.known }

func (d *Disk) Getenv(name string) (string, bool) {
	value, set := d.env[d.envKey(name)]
	return value, set
}

// HomeOf takes every folder beside the home folder for a user's home.
func (d *Disk) HomeOf(user string) string {
	if user == "root" && d.os == paths.Linux {
		return "/root"
	}
	if home := d.os.Join(d.os.Parent(d.home), user); user != "" && d.Lstat(home).Kind == paths.Dir {
		return home
	}
	return ""
}

func (d *Disk) Lstat(path string) paths.Info {
	switch n, _, err := d.find(path); {
	case err == nil:
		return n.Info
	case errors.Is(err, fs.ErrPermission):
		return paths.Info{Kind: paths.Hidden}
	}
	return paths.Info{}
}

func (d *Disk) Readlink(path string) (string, bool) {
	n, _, err := d.find(path)
	if err != nil || n.Kind != paths.Link {
		return "", false
	}
	return n.text, true
}

func (d *Disk) List(dir string, limit int) ([]paths.Entry, error) {
	n, err := d.open(dir)
	switch {
	case err != nil:
		return nil, err
	case n.Kind != paths.Dir:
		return nil, fs.ErrNotExist
	}
	entries := make([]paths.Entry, 0, len(n.children))
	for _, child := range n.children {
		entries = append(entries, paths.Entry{Name: child.name, Kind: child.Kind})
	}
	slices.SortFunc(entries, func(a, b paths.Entry) int { return strings.Compare(a.Name, b.Name) })
	if len(entries) > limit {
		return entries[:limit], paths.ErrTooLarge
	}
	return entries, nil
}

func (d *Disk) ReadFile(path string, limit int64) ([]byte, error) {
	n, err := d.open(path)
	switch {
	case err != nil:
		return nil, err
	case n.Kind != paths.File:
		return nil, paths.ErrNotRegular
	case n.Size > limit:
		return nil, paths.ErrTooLarge
	}
	return []byte(n.text), nil
}

func (d *Disk) Spelling(path string) string {
	if _, stored, err := d.find(path); err == nil {
		return stored
	}
	return path
}

func (d *Disk) IsVolumeRoot(dir string) bool {
	n, _, err := d.find(dir)
	return d.os.IsRoot(dir) || err == nil && n.mount
}

func (d *Disk) Mounts() []string { return d.mounts }

// open finds what a path leads to, through a final link too.
func (d *Disk) open(path string) (*node, error) {
	n, _, err := d.find(path)
	if err == nil && n.Kind == paths.Link {
		n, _, err = d.follow(path)
	}
	if err == nil && n.denied {
		return nil, fs.ErrPermission
	}
	return n, err
}

// find returns the node at path and its stored spelling. Like a real lstat, it follows every link but the last.
func (d *Disk) find(path string) (n *node, stored string, err error) {
	if d.os.IsRoot(path) {
		if n = d.roots[d.os.Fold(path)]; n == nil {
			return nil, "", fs.ErrNotExist
		}
		return n, n.name, nil
	}
	if !d.os.IsAbs(path) {
		return nil, "", fs.ErrNotExist
	}
	parent, stored, err := d.find(d.os.Parent(path))
	if err == nil && parent.Kind == paths.Link {
		parent, stored, err = d.follow(stored)
	}
	switch {
	case err != nil:
		return nil, "", err
	case parent.denied:
		return nil, "", fs.ErrPermission
	}
	if n = d.child(parent, d.os.Base(path)); n == nil {
		return nil, "", fs.ErrNotExist
	}
	return n, d.os.Join(stored, n.name), nil
}

func (d *Disk) follow(link string) (n *node, stored string, err error) {
	target := paths.Resolve(d, link, link, true)
	if target.Kind == paths.Absent {
		return nil, "", fs.ErrNotExist
	}
	return d.find(target.Path)
}

func (d *Disk) child(parent *node, name string) *node {
	if n := parent.children[d.os.Fold(name)]; n != nil || !strings.Contains(name, "~") {
		return n
	}
	for _, n := range parent.children {
		if d.os.Same(n.shortName, name) {
			return n
		}
	}
	return nil
}
