// Package wildcard matches paths against the entries of protect and read_only.
//
// An entry is a canonical path in which * stands for any part of a name, and the name ** for any number of folders. One
// that starts with ** applies everywhere. No other character is special, since real names hold brackets.
package wildcard

import (
	"slices"
	"strings"

	"rmguard/shells/paths"
)

const anyFolders = "**"

// In reports whether an entry has a wildcard.
func In(entry string) bool { return strings.Contains(entry, "*") }

// Split returns the folder that an entry names before its first wildcard, and the rest. The folder is "" for an entry
// that starts with a wildcard.
func Split(entry string) (folder, rest string) {
	star := strings.IndexByte(entry, '*')
	if star < 0 {
		return entry, ""
	}
	slash := strings.LastIndexByte(entry[:star], '/')
	return entry[:slash+1], entry[slash+1:]
}

// Covers reports whether path is something that the entry names, or lies in it.
func Covers(os paths.OS, entry, path string) bool {
	if !In(entry) {
		return os.Within(path, entry)
	}
	return start(os, entry).follow(os, path).matched
}

// FindBelow returns something on the disk that the entry names and that lies in dir. It lists only the folders that can
// lead to one, and that enter accepts. Each name that it looks at is taken from budget, and complete is false if that
// ran out first.
func FindBelow(m paths.Machine, entry, dir string, budget *int, enter func(dir string) bool) (found string, complete bool) {
	s := search{m, budget, enter}
	found = s.below(dir, start(m.OS(), entry).follow(m.OS(), dir))
	return found, found != "" || *budget >= 0
}

type search struct {
	m      paths.Machine
	budget *int
	enter  func(dir string) bool
}

func (s search) below(dir string, at progress) string {
	if len(at.pending) == 0 || *s.budget < 0 {
		return ""
	}
	os := s.m.OS()
	entries, _ := s.m.List(dir, *s.budget+1)
	*s.budget -= len(entries)
	for _, entry := range entries {
		path, next := os.Join(dir, entry.Name), at.step(os.Fold(entry.Name))
		if next.matched {
			return path
		}
		if entry.Kind != paths.Dir || len(next.pending) == 0 || !s.enter(path) {
			continue
		}
		if found := s.below(path, next); found != "" {
			return found
		}
	}
	return ""
}

// progress is how far the names of a path have come through an entry.
type progress struct {
	names   []string // of the entry
	pending []int    // the names that the path's next one may match
	matched bool
}

func namesOf(os paths.OS, path string) []string {
	return strings.FieldsFunc(os.Fold(path), func(r rune) bool { return r == '/' })
}

func start(os paths.OS, entry string) progress {
	p := progress{names: namesOf(os, entry)}
	p.reach(0)
	return p
}

func (p *progress) reach(index int) {
	switch {
	case index == len(p.names):
		p.matched = true
	case !slices.Contains(p.pending, index):
		p.pending = append(p.pending, index)
		if p.names[index] == anyFolders {
			p.reach(index + 1)
		}
	}
}

func (p progress) follow(os paths.OS, path string) progress {
	for _, name := range namesOf(os, path) {
		p = p.step(name)
	}
	return p
}

func (p progress) step(name string) progress {
	next := progress{names: p.names, matched: p.matched}
	for _, index := range p.pending {
		if p.names[index] == anyFolders {
			next.reach(index)
		} else if matchesName(p.names[index], name) {
			next.reach(index + 1)
		}
	}
	return next
}

func matchesName(pattern, name string) bool {
	first, rest, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return pattern == name
	}
	name, matches := strings.CutPrefix(name, first)
	for matches {
		var part string
		if part, rest, hasStar = strings.Cut(rest, "*"); !hasStar {
			return strings.HasSuffix(name, part)
		}
		_, name, matches = strings.Cut(name, part)
	}
	return false
}
