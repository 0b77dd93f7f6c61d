package paths

import (
	"path"
	"strings"
)

// IsAbs reports whether a typed path names the same place from every folder. On Windows `\x` and `D:x` do not.
func (o OS) IsAbs(typed string) bool {
	if o != Windows {
		return strings.HasPrefix(typed, "/")
	}
	return hasDrive(typed) && len(typed) > 2 && isSeparator(typed[2]) ||
		len(typed) > 2 && isSeparator(typed[0]) && isSeparator(typed[1]) && !isSeparator(typed[2]) ||
		strings.HasPrefix(typed, `\??\`)
}

// Clean turns an absolute typed path into a canonical one by its text alone.
func (o OS) Clean(typed string) string {
	if o == Windows {
		return cleanWindows(typed)
	}
	return path.Clean(typed)
}

// Join puts a name, or names separated by forward slashes, after dir. It does not clean them.
func (o OS) Join(dir, name string) string {
	if name == "" || strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + "/" + name
}

// Root returns the "/", "C:/" or "//host/share" that p starts with.
func (o OS) Root(p string) string {
	switch {
	case o != Windows:
		return "/"
	case hasDrive(p):
		return p[:min(3, len(p))]
	case strings.HasPrefix(p, "//"):
		host, rest, _ := strings.Cut(p[2:], "/")
		share, _, _ := strings.Cut(rest, "/")
		return p[:min(len(p), len("//")+len(host)+len("/")+len(share))]
	}
	return "/"
}

// IsRoot reports whether p has no parent.
func (o OS) IsRoot(p string) bool { return p == o.Root(p) }

// Parent returns the folder that holds p. A root's parent is the root itself.
func (o OS) Parent(p string) string {
	root := o.Root(p)
	if i := strings.LastIndexByte(p, '/'); i >= len(root) {
		return p[:i]
	}
	return root
}

// Base returns the last name in p, or "" for a root.
func (o OS) Base(p string) string {
	if o.IsRoot(p) {
		return ""
	}
	return p[strings.LastIndexByte(p, '/')+1:]
}

// Same reports whether two paths or names are equal once folded.
func (o OS) Same(a, b string) bool {
	switch {
	case o == Linux || a == b:
		return a == b
	case isASCII(a) && isASCII(b):
		return strings.EqualFold(a, b)
	}
	return o.Fold(a) == o.Fold(b)
}

// Within reports whether p is dir or lies inside it.
func (o OS) Within(p, dir string) bool {
	if o != Linux && (!isASCII(p) || !isASCII(dir)) {
		p, dir = o.Fold(p), o.Fold(dir) // folding can change the length
	}
	if dir == "" || len(p) < len(dir) || !o.Same(p[:len(dir)], dir) {
		return false
	}
	return len(p) == len(dir) || p[len(dir)] == '/' || dir[len(dir)-1] == '/'
}

// Native returns p as the system writes it.
func (o OS) Native(p string) string {
	if o != Windows {
		return p
	}
	return strings.ReplaceAll(p, "/", `\`)
}
