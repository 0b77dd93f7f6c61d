// Package places says what a path is: protected, personal, regenerable, in the workspace, or rmguard's own. It knows
// nothing of commands. All of its paths are canonical.
package places

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/git"
	"rmguard/shells/paths"
)

// Map is the places that matter on one machine, with their links resolved. It reads the disk when it is first asked,
// and remembers it, so it serves one call.
type Map struct {
	m  paths.Machine
	os paths.OS

	started, cwd string
	loaded       bool
	beyondHome   bool

	home, guard string
	guardLink   string // the guard's own name, which may be a link
	folders     []paths.Folder
	agents      []string
	hookFiles   []string
	plugin      []string
	workspaces  []string
	// lenient holds the workspaces that are not protected places themselves, whose contents are the agent's to delete.
	lenient  []string
	ordinary string // see IsOrdinary
	// known gives the usual path of each place and of the folders above it, so that a bind mount cannot disguise one.
	known  map[paths.ID]string
	worths map[string]Worth // of folders
}

// New makes the map for an agent that was started in workspace and now works in cwd. Either may be "".
func New(m paths.Machine, workspace, cwd string) *Map {
	return &Map{m: paths.Cached(m), os: m.OS(), started: cmp.Or(workspace, cwd), cwd: cwd}
}

// loadHome is all that it takes to refuse the worst commands.
func (p *Map) loadHome() *Map {
	if p.known != nil {
		return p
	}
	p.known = map[paths.ID]string{}
	p.home = p.Real(p.m.Home())
	if dir := config.Dir(p.m); dir != "" {
		dir = p.os.Clean(dir)
		p.guard, p.guardLink = p.Real(dir), p.os.Join(p.Real(p.os.Parent(dir)), p.os.Base(dir))
	}
	return p
}

func (p *Map) load() *Map {
	if p.loaded {
		return p
	}
	p.loaded = true
	p.started, p.cwd = p.spelled(p.started), p.loadHome().Real(p.spelled(p.cwd))
	p.folders = paths.Folders(p.m)
	p.resolveFolders(true)
	workspace := p.Real(p.started)
	p.lookBeyondHome(workspace)
	p.lookBeyondHome(p.cwd)
	p.addWorkspace(workspace, true)
	p.addWorkspace(p.cwd, false)
	return p
}

// spelled gives a folder its stored case, so that a project is the same one however its path was typed.
func (p *Map) spelled(folder string) string {
	if folder == "" || p.os == paths.Linux {
		return folder
	}
	return paths.Resolve(p.m, folder, folder, true).Path
}

// Home is the user's home folder, or "".
func (p *Map) Home() string { return p.loadHome().home }

// Guard is rmguard's own folder, or "".
func (p *Map) Guard() string { return p.loadHome().guard }

// Cwd is the folder in which the agent works, or "".
func (p *Map) Cwd() string { return p.load().cwd }

// Workspaces lists the folder that the agent was started in and the repository that it works in.
func (p *Map) Workspaces() []string { return slices.Clip(p.load().workspaces) }

// Projects lists the workspaces that have timelines: the folder that the agent was started in, widened to its repository
// unless that is a protected place, and then the repository that it works in, if that is another.
func (p *Map) Projects() []string {
	p.load()
	started := p.Real(p.started)
	if started == "" {
		return nil
	}
	projects := []string{cmp.Or(p.Workspace(started), started)}
	for _, other := range p.lenient {
		// A repository inside the workspace is a part of it, unless it is a linked worktree.
		isPart := p.InWorkspace(projects[0]) && p.os.Within(other, projects[0])
		if isPart && other != projects[0] {
			folders, _ := git.FoldersOf(p.m, other)
			isPart = !folders.IsLinked()
		}
		if !isPart && other != projects[0] {
			projects = append(projects, other)
		}
	}
	return projects
}

// Workspace returns the workspace that a path lies in, or "". One that is itself a protected place does not count.
func (p *Map) Workspace(path string) string {
	for _, workspace := range p.load().lenient {
		if p.os.Within(path, workspace) {
			return workspace
		}
	}
	return ""
}

// InWorkspace reports whether a path is the agent's to delete.
func (p *Map) InWorkspace(path string) bool { return p.Workspace(path) != "" }

// InOwnRepository is InWorkspace, but false in a workspace that is no repository and may be a folder of them.
func (p *Map) InOwnRepository(path string) bool {
	return slices.ContainsFunc(p.load().lenient, func(workspace string) bool {
		return p.os.Within(path, workspace) && p.m.Lstat(p.os.Join(workspace, ".git")).Kind != paths.Absent
	})
}

// InGuard reports whether a path is rmguard's own folder, or lies in it.
func (p *Map) InGuard(path string) bool {
	return p.os.Within(path, p.Guard()) || p.os.Same(path, p.guardLink)
}

// Holds reports whether dir is a place, or above it. The place may be "", for one that the machine lacks.
func (p *Map) Holds(dir, place string) bool { return place != "" && p.os.Within(place, dir) }

// resolveFolders follows the links of the standard folders inside the home, or of those outside it.
func (p *Map) resolveFolders(inHome bool) {
	for i, folder := range p.folders {
		if (p.Holds(p.m.Home(), folder.Path) || p.Holds(p.home, folder.Path)) != inHome {
			continue
		}
		real := p.Real(folder.Path)
		p.folders[i].Path = real
		if real != folder.Path && folder.Role == paths.System { // /bin is as vital when it is a link
			p.folders = append(p.folders, folder)
		}
	}
}

// lookBeyondHome resolves the system's folders once a path outside the home is in question. That takes half of a
// verdict's system calls, and most commands stay in the home.
func (p *Map) lookBeyondHome(path string) {
	if !p.beyondHome && !p.Holds(p.home, path) {
		p.beyondHome = true
		p.resolveFolders(false)
	}
}

// Real resolves a folder's links and notes its identity for UsualPath. Most places are no link, and then one system
// call tells.
func (p *Map) Real(path string) string {
	if p.loadHome(); path == "" || p.os.IsRoot(path) && p.os != paths.Windows {
		return path
	}
	parent := p.os.Parent(path)
	if parent != path && p.known[p.m.Lstat(parent).ID] != parent {
		if real := p.Real(parent); real != parent {
			path = p.os.Join(real, p.os.Base(path))
		}
	}
	info := p.m.Lstat(path)
	mayBeAlias := p.os == paths.Windows && (parent == path || strings.Contains(path, "~")) // a mapped drive, or a short name
	if info.Kind == paths.Link || mayBeAlias {
		resolved := paths.Resolve(p.m, path, path, true)
		path, info = resolved.Path, resolved.Info
	}
	if _, seen := p.known[info.ID]; !seen && info.Kind == paths.Dir && info.ID != (paths.ID{}) {
		p.known[info.ID] = path
	}
	return path
}

// addWorkspace adds the repository around a folder, or with orItself the folder. A repository that is a protected
// place, as when the home folder tracks dotfiles, does not take the folder's place.
func (p *Map) addWorkspace(dir string, orItself bool) {
	if dir == "" {
		return
	}
	top := paths.RepositoryTop(p.m, dir)
	if top != "" && p.addRoot(top) {
		return
	}
	if orItself && dir != top {
		p.addRoot(dir)
	}
}

func (p *Map) addRoot(root string) (isLenient bool) {
	if slices.Contains(p.workspaces, root) {
		return slices.Contains(p.lenient, root)
	}
	p.workspaces = append(p.workspaces, root)
	if p.IsStandard(root) {
		return false
	}
	if p.lenient = append(p.lenient, root); p.ordinary == "" && p.holdsNoPlace(root) {
		p.ordinary = root
	}
	return true
}

func (p *Map) holdsNoPlace(dir string) bool {
	holds := func(place string) bool { return p.Holds(dir, place) }
	holdsFolder := slices.ContainsFunc(p.folders, func(folder paths.Folder) bool { return holds(folder.Path) })
	return !holdsFolder && !holds(p.guard) && !slices.ContainsFunc(p.agentFolders(), holds) && !p.Lies(dir, paths.Keys)
}

// IsOrdinary is true inside a workspace that has no standard place in it. Most paths lie there, and need not be held
// against each of the places.
func (p *Map) IsOrdinary(path string) bool {
	return len(path) > len(p.load().ordinary) && p.os.Within(path, p.ordinary)
}

// IsStandard reports whether a folder is one that the machine came with, or holds one that is protected.
func (p *Map) IsStandard(dir string) bool {
	_, protected := p.Protected(dir, paths.Dir)
	return protected || slices.ContainsFunc(p.folders, func(f paths.Folder) bool { return p.os.Same(f.Path, dir) })
}

// UsualPath returns a path as it is spelled below the places that it lies in, by their identity.
func (p *Map) UsualPath(path string) string {
	if path == p.Home() || p.os.IsRoot(path) {
		return path
	}
	p.load().lookBeyondHome(path)
	for dir := path; !p.os.IsRoot(dir); dir = p.os.Parent(dir) {
		info := p.m.Lstat(dir)
		if info.Kind != paths.Dir {
			continue
		}
		switch usual := p.known[info.ID]; usual {
		case "":
		case dir:
			return path
		default:
			return usual + path[len(dir):]
		}
	}
	return path
}

// Innermost returns the deepest standard folder or home that a path lies in. A home has the role Homes.
func (p *Map) Innermost(path string) (folder paths.Folder, found bool) {
	p.load().lookBeyondHome(path)
	if p.os.Within(path, p.home) {
		folder = paths.Folder{Path: p.home, Role: paths.Homes}
	}
	for _, f := range p.folders {
		if len(f.Path) > len(folder.Path) && p.os.Within(path, f.Path) {
			folder = f
		}
	}
	return folder, folder.Path != ""
}

// Standard returns the standard folders.
func (p *Map) Standard() []paths.Folder { return p.load().folders }

// Lies reports whether the innermost standard folder around a path has a role.
func (p *Map) Lies(path string, role paths.Role) bool {
	around, found := p.Innermost(path)
	return found && around.Role == role
}
