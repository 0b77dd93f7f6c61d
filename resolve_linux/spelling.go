//go:build linux

package resolve_linux

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rmguard/shells/paths"
)

// maxSiblings bounds the search for a stored name.
const maxSiblings = 50_000

// Spelling asks for the last name in another case. On an ordinary disk that one call finds nothing and ends the matter.
// Asking the folder, not the filesystem's type, also covers FUSE, WSL's drives and ext4's per-folder case folding.
func (m Machine) Spelling(path string) string {
	if path == "/" {
		return path
	}
	dir, name := paths.Linux.Parent(path), paths.Linux.Base(path)
	if other := otherCase(name); other != name {
		if kind := m.Lstat(paths.Linux.Join(dir, other)).Kind; kind == paths.Absent || kind == paths.Hidden {
			return path
		}
		name = m.storedName(dir, name)
	}
	return paths.Linux.Join(m.Spelling(dir), name)
}

func (m Machine) storedName(dir, name string) string {
	entries, _ := m.List(dir, maxSiblings)
	stored := name
	for _, entry := range entries {
		if entry.Name == name {
			return name
		}
		if strings.EqualFold(entry.Name, name) {
			stored = entry.Name
		}
	}
	return stored
}

// otherCase changes the case of one letter: an ASCII one if there is any, since some disks fold no others.
func otherCase(name string) string {
	i := strings.IndexFunc(name, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) })
	if i < 0 {
		i = strings.IndexFunc(name, func(r rune) bool { return unicode.ToUpper(r) != unicode.ToLower(r) })
	}
	if i < 0 {
		return name
	}
	letter, size := utf8.DecodeRuneInString(name[i:])
	other := unicode.ToUpper(letter)
	if other == letter {
		other = unicode.ToLower(letter)
	}
	return name[:i] + string(other) + name[i+size:]
}
