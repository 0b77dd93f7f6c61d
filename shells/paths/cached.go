package paths

import (
	"slices"
	"strings"
)

// Cached returns m with its answers about the disk remembered. It serves one judgement, on one goroutine.
func Cached(m Machine) Machine {
	if _, already := m.(*cached); already {
		return m
	}
	return &cached{Machine: m, infos: make(memo[string, Info], 48)}
}

type cached struct {
	Machine
	infos       memo[string, Info]
	spellings   memo[string, string]
	targets     memo[string, linkTarget]
	volumeRoots memo[string, bool]
	listings    memo[listRequest, listing]
	homes       memo[string, string]
	home        string
	inHome      []Entry // once the home has been listed whole
}

type linkTarget struct {
	text string
	ok   bool
}

type listRequest struct {
	dir   string
	limit int
}

type listing struct {
	entries []Entry
	err     error
}

type memo[K comparable, V Info | string | bool | linkTarget | listing] map[K]V

func (m *memo[K, V]) get(key K, ask func(K) V) V {
	value, known := (*m)[key]
	if !known {
		if *m == nil {
			*m = memo[K, V]{}
		}
		value = ask(key)
		(*m)[key] = value
	}
	return value
}

func (c *cached) Lstat(path string) Info { return c.infos.get(path, c.lstat) }

// lstat needs no system call below a missing folder, nor for a plain name that the home's listing lacks, as most
// standard folders are.
func (c *cached) lstat(path string) Info {
	if parent, known := c.infos[path[:max(strings.LastIndexByte(path, '/'), 0)]]; known && parent.Kind == Absent && !c.OS().IsRoot(c.OS().Parent(path)) {
		return Info{}
	}
	if c.inHome != nil && len(path) > len(c.home)+1 && path[len(c.home)] == '/' && strings.HasPrefix(path, c.home) {
		name, _, _ := strings.Cut(path[len(c.home)+1:], "/")
		mayBe := func(entry Entry) bool { return strings.EqualFold(entry.Name, name) || !isASCII(entry.Name) }
		if isASCII(name) && !strings.ContainsAny(name, "~:") && !slices.ContainsFunc(c.inHome, mayBe) {
			return Info{}
		}
	}
	return c.Machine.Lstat(path)
}

func (c *cached) Spelling(path string) string { return c.spellings.get(path, c.Machine.Spelling) }

func (c *cached) IsVolumeRoot(dir string) bool { return c.volumeRoots.get(dir, c.Machine.IsVolumeRoot) }

func (c *cached) HomeOf(user string) string { return c.homes.get(user, c.Machine.HomeOf) }

func (c *cached) Home() string {
	if c.home == "" {
		c.home = c.Machine.Home()
	}
	return c.home
}

func (c *cached) Readlink(path string) (string, bool) {
	target := c.targets.get(path, func(path string) linkTarget {
		text, ok := c.Machine.Readlink(path)
		return linkTarget{text, ok}
	})
	return target.text, target.ok
}

func (c *cached) List(dir string, limit int) ([]Entry, error) {
	found := c.listings.get(listRequest{dir, limit}, func(listRequest) listing {
		entries, err := c.Machine.List(dir, limit)
		if dir == c.home && err == nil {
			c.inHome = entries
		}
		return listing{entries, err}
	})
	return slices.Clone(found.entries), found.err // callers sort what they get
}
