package outside

import (
	"path"
	"slices"
	"strings"

	"rmguard/hook/agent"
	"rmguard/hook/capture"
	"rmguard/hook/config"
	"rmguard/hook/disk"
	"rmguard/hook/places"
	"rmguard/hook/timeline"
	"rmguard/hook/wildcard"
	"rmguard/shells/paths"
)

const mebibyte = 1 << 20

// Budget bounds one sort of place. A quick look, as around a call, takes the names nearest the top, and leaves the others
// as the last thorough look saw them.
type Budget struct {
	QuickNames, Names int
	// FolderNames is from where a folder is taken for a cache. It is 0 for no such bound.
	FolderNames int
	// File and Bytes are 0 for a quarter of the store.
	File, Bytes int64
}

// BudgetOf gives each sort's budget. docs/reference/points.md lists them.
func BudgetOf(sort Sort) Budget {
	switch sort {
	case Credentials:
		return Budget{500, 2000, 0, 4 * mebibyte, 8 * mebibyte}
	case DotFiles:
		return Budget{2000, 2000, 0, 4 * mebibyte, 16 * mebibyte}
	case AgentSettings:
		return Budget{300, 5000, 500, 4 * mebibyte, 16 * mebibyte}
	case Listed:
		return Budget{QuickNames: 20_000, Names: 200_000}
	case Named:
		return Budget{QuickNames: 5000, Names: 5000}
	case ProjectsData:
		return Budget{QuickNames: 2000, Names: 10_000}
	}
	return Budget{700, 20_000, 300, 8 * mebibyte, 40 * mebibyte}
}

// Home knows the sort of every path outside the projects. Its paths are canonical.
type Home struct {
	m        paths.Machine
	places   *places.Map
	settings *config.Config
	home     string
	sorts    map[string]Sort
	roots    []string // those of sorts that are kept, in the table's order
}

// NewHome reads the table for one machine.
func NewHome(m paths.Machine, known *places.Map, settings *config.Config) *Home {
	h := &Home{m: m, places: known, settings: settings, home: known.Home(), sorts: map[string]Sort{}}
	if h.home == "" {
		return h
	}
	for _, row := range Rows() {
		if row.On.Has(m.OS()) {
			for _, relative := range row.Paths {
				h.add(h.home+"/"+relative, row.Sort)
			}
		}
	}
	for _, record := range agent.All() {
		for _, folder := range record.SettingsFolders(m) {
			h.add(folder, AgentSettings)
		}
	}
	for _, name := range [...]string{"config.toml", "packs", "always", "backups", "install.json", "layers.json"} {
		h.add(known.Guard()+"/"+name, AgentSettings)
	}
	for variable, sort := range map[string]Sort{"XDG_CONFIG_HOME": AppData, "XDG_DATA_HOME": AppData, "GNUPGHOME": Credentials} {
		if value, _ := m.Getenv(variable); m.OS().IsAbs(value) {
			h.add(m.OS().Clean(value), sort)
		}
	}
	for _, folder := range [...]string{h.home, h.home + "/.config", h.home + "/.claude"} {
		h.addLinksIn(folder)
	}
	return h
}

// addLinksIn gives what a link leads to the link's own sort, since many keep their dot files in a checkout.
func (h *Home) addLinksIn(folder string) {
	const most = 2000
	entries, _ := h.m.List(folder, most)
	for _, entry := range entries {
		if entry.Kind != paths.Link || folder == h.home && !strings.HasPrefix(entry.Name, ".") {
			continue
		}
		link := folder + "/" + entry.Name
		sort := h.SortOf(link)
		if sort == Never || isChurn(entry.Name, false) {
			continue
		}
		target := h.places.Real(link)
		kind := h.m.Lstat(target).Kind
		if sort == DotFiles && kind != paths.File {
			sort = AppData
		}
		if kind == paths.Absent || h.MayKeep(target, false) { // what has just been removed has to be seen gone
			h.add(target, sort)
		}
	}
}

func (h *Home) add(root string, sort Sort) {
	if _, isKnown := h.sorts[root]; isKnown || root == h.home {
		return
	}
	h.sorts[root] = sort
	if sort != Never {
		h.roots = append(h.roots, root)
	}
}

// SortOf returns the sort of the nearest row at or above a path. It is Never for what no row covers.
func (h *Home) SortOf(file string) Sort {
	system := h.m.OS()
	for dir := file; h.home != "" && !system.IsRoot(dir); dir = system.Parent(dir) {
		if sort, isKnown := h.sorts[dir]; isKnown {
			return sort
		}
		isAtTop := system.Parent(dir) == h.home
		if isAtTop && dir == file {
			return DotFiles
		}
		if isAtTop && strings.HasPrefix(system.Base(dir), ".") {
			return AppData
		}
	}
	return Never
}

// IsCredential reports whether a file is a key or a login, by its place or its name.
func (h *Home) IsCredential(file string) bool {
	name := path.Base(file)
	sort := h.SortOf(file)
	isInHome := sort != Never && !strings.HasSuffix(name, ".md")
	return sort == Credentials || isCredentialName(name) || isInHome && isSecretWord(name) || strings.Contains(file, "/.ssh/")
}

// IsSkipped reports whether the person has said that a path is not to be kept.
func (h *Home) IsSkipped(file string) bool {
	within := func(place string) bool { return h.m.OS().Within(file, place) }
	longest := func(list []string) (length int) {
		for _, place := range list {
			if within(place) {
				length = max(length, len(place))
			}
		}
		return length
	}
	return len(h.settings.Skip) > 0 && longest(h.settings.Skip) > longest(h.settings.Keep)
}

// Survey is the places of one look, in the outside timeline.
type Survey struct {
	*Home
	Places []capture.Place

	line     *timeline.Timeline
	thorough bool
	areas    map[Sort]*capture.Area
	// projects are left to their own timelines.
	projects []string
}

// Survey begins a look with no places.
func (h *Home) Survey(line *timeline.Timeline, projects []string, thorough bool) *Survey {
	return &Survey{Home: h, line: line, thorough: thorough, areas: map[Sort]*capture.Area{}, projects: projects}
}

// Add adds a place, unless it is a project's or is skipped.
func (s *Survey) Add(place string, sort Sort) {
	isProjects := slices.ContainsFunc(s.projects, func(root string) bool { return s.m.OS().Within(place, root) })
	if relative, _ := s.line.Rel(place); !isProjects && !s.IsSkipped(place) && relative != "" {
		if place == s.home {
			sort = DotFiles
		}
		s.Places = append(s.Places, capture.Place{Path: relative, Area: s.area(sort)})
	}
}

// AddNamed adds a place that a call or a project names. Of a file it also adds those that differ only in their ending, which is
// where a converter writes.
func (s *Survey) AddNamed(place string) {
	const most = 2000
	s.Add(place, Named)
	stem := strings.TrimSuffix(path.Base(place), path.Ext(place))
	if stem == "" || s.m.Lstat(place).Kind != paths.File {
		return
	}
	folder := s.m.OS().Parent(place)
	entries, _ := s.m.List(folder, most)
	for _, entry := range entries {
		if entry.Kind == paths.File && strings.TrimSuffix(entry.Name, path.Ext(entry.Name)) == stem {
			s.Add(s.m.OS().Join(folder, entry.Name), Named)
		}
	}
}

// AddListed adds what the person lists, and returns it.
func (s *Survey) AddListed() (listed []string) {
	for _, place := range slices.Concat(s.settings.Keep, s.settings.Protect, s.settings.ReadOnly) {
		if wildcard.In(place) {
			place, _ = wildcard.Split(place)
		}
		if place != s.home && !s.m.OS().IsRoot(place) {
			s.Add(place, Listed)
			listed = append(listed, place)
		}
	}
	return listed
}

// AddRows adds the places of the table, and the folders that bear the projects' names. Of the rows, it takes only those that
// are or were there: the look at the folder around any other shows that it is absent.
func (s *Survey) AddRows(base timeline.Node) {
	if s.home == "" {
		return
	}
	for _, project := range s.projects {
		name := strings.ToLower(path.Base(project))
		for _, folder := range dataFolders(s.m.OS()) {
			place := s.home + "/" + folder + strings.TrimPrefix(name, ".")
			if _, hasRow := s.sorts[place]; !hasRow && !s.places.InGuard(place) {
				s.addIfThere(base, place, ProjectsData)
			}
		}
		s.addIfThere(base, s.home+"/.claude/projects/"+claudesName(project)+"/memory", AgentSettings)
	}
	s.Add(s.home, DotFiles)
	for _, root := range s.roots {
		s.addIfThere(base, root, s.sorts[root])
	}
	if s.thorough {
		memories, _ := s.m.List(s.home+"/.claude/projects", 1000)
		for _, entry := range memories {
			s.addIfThere(base, s.home+"/.claude/projects/"+entry.Name+"/memory", AgentSettings)
		}
	}
}

// addIfThere also follows a place that is a link, as to a checkout of dot files.
func (s *Survey) addIfThere(base timeline.Node, place string, sort Sort) {
	real := place
	if s.m.Lstat(s.m.OS().Parent(place)).Kind != paths.Absent && s.m.Lstat(place).Kind != paths.Absent {
		real = s.places.Real(place)
	} else if relative, _ := s.line.Rel(place); s.line.Find(base, relative).Kind == disk.Absent {
		return
	}
	s.Add(place, sort)
	if real != place {
		s.Add(real, sort)
	}
}

// claudesName is how Claude Code names its folder for a project.
func claudesName(project string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, project)
}

func (s *Survey) area(sort Sort) *capture.Area {
	if area := s.areas[sort]; area != nil {
		return area
	}
	budget, quarter := BudgetOf(sort), s.line.Store.Capacity()/4
	area := &capture.Area{Rank: int(sort), MaxNames: budget.QuickNames, MaxFolder: budget.FolderNames, MaxFile: quarter, MaxBytes: quarter}
	s.areas[sort] = area
	if s.thorough {
		area.MaxNames = budget.Names
	}
	if budget.File > 0 {
		area.MaxFile, area.MaxBytes = min(budget.File, quarter), min(budget.Bytes, quarter)
	}
	area.LeavesOut = func(folder, name string, isFolder bool) timeline.Gap { return s.gapOf(sort, folder, name, isFolder) }
	switch sort {
	case Named:
		area.Tells = true
	case Listed:
		area.Tells = s.thorough
	case DotFiles:
		area.Below = s.area(AppData)
	case AppData, AgentSettings:
		area.Calms = true
		area.LeavesOutFolder = func(names []string) timeline.Gap {
			if isBrowserProfile(names) {
				return timeline.Regenerable
			}
			return timeline.Held
		}
	}
	return area
}

func (s *Survey) gapOf(sort Sort, folder, name string, isFolder bool) timeline.Gap {
	file := s.line.Abs(timeline.Join(folder, name))
	rowSort, hasRow := s.sorts[file]
	isHidden := strings.HasPrefix(name, ".")
	switch {
	case slices.Contains(s.projects, file):
		return timeline.Elsewhere
	case s.IsSkipped(file):
		return timeline.Uncovered
	case sort == Listed || sort == Named || sort == ProjectsData:
		return timeline.Held
	case hasRow && rowSort == Never, isChurn(name, isFolder), isFolder && s.isChromiumsState(file):
		return timeline.Regenerable
	case sort == AgentSettings && isAgentsRecord(name, isFolder) && !isAuthored(folder):
		return timeline.Regenerable
	case sort == DotFiles && isFolder && !isHidden:
		return timeline.Uncovered
	case name == ".git" && isFolder && sort == AppData: // of a plugin or a theme, and a hundred names at least
		return timeline.Regenerable
	}
	return timeline.Held
}

// isAuthored reports whether a folder of an agent's lies in one of those that people fill themselves.
func isAuthored(folder string) bool {
	return slices.ContainsFunc([]string{"/skills/", "/commands/", "/agents/", "/hooks/", "/memory/", "/memories/", "/rules/", "/prompts/"},
		func(part string) bool { return strings.Contains(folder+"/", part) }) && !strings.HasSuffix(folder, "/skills")
}

// MayKeep reports whether a path that a call or a project names is worth a look. isByCall says that the call itself is
// about to read it, so that a look asks for no permission that the call would not.
func (h *Home) MayKeep(place string, isByCall bool) bool {
	system, kind := h.m.OS(), h.m.Lstat(place).Kind
	around, isInStandard := h.places.Innermost(place)
	isGuarded := around.Role == paths.Personal || around.Role == paths.Downloads || strings.HasPrefix(place, "/Volumes/") ||
		system.Within(place, h.home+"/Library") && h.SortOf(place) == Never
	switch {
	case kind != paths.File && kind != paths.Dir, system.IsRemote(place), h.places.InGuard(place):
		return false
	case place != h.home && h.places.Holds(place, h.home), system.IsRoot(place):
		return false
	case isInStandard && around.Role == paths.System && (around.Path == place || !isDataRoot(around.Path)):
		return false
	case system == paths.MacOS && isGuarded && !isByCall:
		return false
	}
	return h.places.Worth(place, kind) != places.Regenerable && !h.isToolchain(place)
}

// isDataRoot tells the system's folders in which people keep things from those that its packages fill.
func isDataRoot(folder string) bool {
	return slices.Contains([]string{"/mnt", "/media", "/srv", "/opt", "/var", "/var/lib", "/etc", "/root", "/Volumes"}, folder)
}

func (h *Home) isToolchain(place string) bool {
	for dir := place; len(dir) > len(h.home); dir = h.m.OS().Parent(dir) {
		if sort, hasRow := h.sorts[dir]; hasRow {
			return sort == Never && dir != h.home+"/.local"
		}
		if h.m.OS().IsRoot(dir) {
			break
		}
	}
	return false
}
