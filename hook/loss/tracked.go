package loss

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"rmguard/hook/git"
	"rmguard/hook/places"
	"rmguard/shells/paths"
)

// index says which files a repository tracks. `rm -rf node_modules` must not wait for git to start, so git is asked
// only when the name occurs in its index file.
type index struct {
	top      string
	file     []byte
	isPlain  bool // file spells out every tracked name
	searched int  // bytes so far
	names    []string
	asked    bool
}

const (
	maxIndexBytes = 64 << 20
	// maxSearchedBytes takes about as long to search as git takes to start.
	maxSearchedBytes = 32 << 20
)

// indexAround returns nil outside a repository, and in one that is itself regenerable.
func (f *Finder) indexAround(dir string) *index {
	found, known := f.indexes[dir]
	if known {
		return found
	}
	top := paths.RepositoryTop(f.m, dir)
	switch {
	case top == "" || f.places.Worth(top, paths.Dir) == places.Regenerable:
	case top != dir:
		found = f.indexAround(top)
	default:
		found = f.readIndex(top)
	}
	if f.indexes == nil {
		f.indexes = map[string]*index{}
	}
	f.indexes[dir] = found
	return found
}

func (f *Finder) readIndex(top string) *index {
	folders, found := git.FoldersOf(f.m, top)
	if !found {
		return nil
	}
	file, err := f.disk.ReadFile(f.os.Join(folders.Own, "index"), maxIndexBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// Version 4 shortens its names, and the extension "link" keeps most of them in another file.
	isOld := bytes.HasPrefix(file, []byte("DIRC\x00\x00\x00\x02")) || bytes.HasPrefix(file, []byte("DIRC\x00\x00\x00\x03"))
	return &index{top: top, file: file, isPlain: isOld && !bytes.Contains(file, []byte("link\x00\x00"))}
}

// mayHold is false only when no tracked name holds the text.
func (x *index) mayHold(text string) bool {
	x.searched += len(x.file)
	isASCII := utf8.RuneCountInString(text) == len(text) // other names may be composed differently
	return !x.isPlain || !isASCII || x.searched > maxSearchedBytes || bytes.Contains(x.file, []byte(text))
}

// mayTrack is false when the repository around dir has no name that holds the text.
func (f *Finder) mayTrack(dir, text string) bool {
	x := f.indexAround(dir)
	return x != nil && x.mayHold(text)
}

// tracked returns the files at or below a path that the repository around it tracks.
func (f *Finder) tracked(path string) []string {
	x := f.indexAround(f.os.Parent(path))
	if x == nil {
		return nil
	}
	if !x.asked {
		name, _ := f.relative(path, x.top)
		if !x.mayHold(name+"/") && !x.mayHold(name+"\x00") {
			return nil
		}
		x.asked, x.names = true, f.git.Tracked(x.top)
		slices.SortFunc(x.names, f.compare)
	}
	return f.atOrBelow(x.names, path)
}

func (f *Finder) compare(a, b string) int { return strings.Compare(f.os.Fold(a), f.os.Fold(b)) }

// atOrBelow returns the part of a sorted list that is a path, or lies in it.
func (f *Finder) atOrBelow(sorted []string, path string) []string {
	if at, found := slices.BinarySearchFunc(sorted, path, f.compare); found {
		return sorted[at : at+1]
	}
	first, _ := slices.BinarySearchFunc(sorted, path+"/", f.compare)
	end, _ := slices.BinarySearchFunc(sorted, path+string(rune('/'+1)), f.compare)
	return sorted[first:end]
}
