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
	folders     map[string]*folderNames
	mounts      []string
	hasMounts   bool
	home        string
	inHome      []Entry // once the home has been listed whole

	workingFolder walkedFolder // the last from which a path was resolved
}

type walkedFolder struct {
	path   string
	info   Info
	isReal bool // it exists, and no link leads to it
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

func (c *cached) Lstat(path string) Info {
	info, known := c.infos[path]
	if known || c.isBelowMissing(path) || c.isMissingFromHome(path) {
		return info
	}
	info = c.Machine.Lstat(path)
	if c.infos[path] = info; info.Kind == Absent {
		c.countMiss(path[:max(strings.LastIndexByte(path, '/'), 0)])
	}
	return info
}

// isMissingFromHome spares a system call for each standard folder that the home's listing lacks, as most are.
func (c *cached) isMissingFromHome(path string) bool {
	if c.inHome == nil || len(path) <= len(c.home)+1 || path[len(c.home)] != '/' || !strings.HasPrefix(path, c.home) {
		return false
	}
	name, _, _ := strings.Cut(path[len(c.home)+1:], "/")
	mayBe := func(entry Entry) bool { return strings.EqualFold(entry.Name, name) || !isASCII(entry.Name) }
	return hasOneSpelling(name) && !slices.ContainsFunc(c.inHome, mayBe)
}

// hasOneSpelling reports whether a name can differ from the stored one only by case: it is no short name or stream.
func hasOneSpelling(name string) bool {
	for i := range len(name) {
		if c := name[i]; c >= '~' || c == ':' {
			return false
		}
	}
	return true
}

// isBelowMissing looks up to the nearest folder that has been asked about.
func (c *cached) isBelowMissing(path string) bool {
	for end := strings.LastIndexByte(path, '/'); end > 0; end = strings.LastIndexByte(path, '/') {
		name := path[end+1:]
		path = path[:end]
		if above, known := c.infos[path]; known {
			return above.Kind == Absent && !c.OS().IsRoot(path) || c.folders[path].lacks(name)
		}
	}
	return false
}

// A script that removes thousands of files mostly names ones that are not there. After a few such in one folder,
// listing it once is cheaper than asking about each.
const (
	missesBeforeListing = 16
	maxListedNames      = 4096
)

type folderNames struct {
	misses int
	lower  map[string]bool // nil until the folder has been listed whole
}

func (c *cached) countMiss(dir string) {
	if c.infos[dir].Kind != Dir {
		return
	}
	if c.folders[dir] == nil {
		if c.folders == nil {
			c.folders = map[string]*folderNames{}
		}
		c.folders[dir] = &folderNames{}
	}
	folder := c.folders[dir]
	if folder.misses++; folder.misses != missesBeforeListing {
		return
	}
	entries, err := c.Machine.List(dir, maxListedNames)
	if err != nil || slices.ContainsFunc(entries, func(entry Entry) bool { return !isASCII(entry.Name) }) {
		return
	}
	folder.lower = make(map[string]bool, len(entries))
	for _, entry := range entries {
		folder.lower[strings.ToLower(entry.Name)] = true
	}
}

// lacks is never sure of a name with a dot in front, since .zfs and .snapshot are left out of listings.
func (f *folderNames) lacks(name string) bool {
	if f == nil || f.lower == nil || name == "" || name[0] == '.' {
		return false
	}
	return hasOneSpelling(name) && !f.lower[strings.ToLower(name)]
}

func (c *cached) Spelling(path string) string { return c.spellings.get(path, c.Machine.Spelling) }

func (c *cached) IsVolumeRoot(dir string) bool { return c.volumeRoots.get(dir, c.Machine.IsVolumeRoot) }

func (c *cached) Mounts() []string {
	if !c.hasMounts {
		c.mounts, c.hasMounts = c.Machine.Mounts(), true
	}
	return c.mounts
}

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
