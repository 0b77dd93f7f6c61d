package policy

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// world is the places that matter on this machine, with their links resolved.
type world struct {
	home, guard, cwd string
	folders          []paths.Folder
	agents           []agentFolder
	workspaces       []string
	// lenient holds the workspaces that are not protected places themselves, whose contents are the agent's to delete.
	lenient []string
	// known gives the usual path of each place and of the folders above it, so that a bind mount cannot disguise one.
	known      map[paths.ID]string
	beyondHome bool
}

// agentFolder is where an agent keeps its settings, and the file in it that holds the hook.
type agentFolder struct{ path, hookFile string }

var agentFolders = [...]struct{ variable, inHome, hookFile string }{
	{"CLAUDE_CONFIG_DIR", ".claude", "settings.json"},
	{"CODEX_HOME", ".codex", "hooks.json"},
	{"", ".gemini", "settings.json"},
	{"", ".cursor", "hooks.json"},
	{"HERMES_HOME", ".hermes", "config.yaml"},
	{"COPILOT_HOME", ".copilot", "hooks/rmguard.json"},
	{"QWEN_HOME", ".qwen", "settings.json"},
	{"OPENCODE_CONFIG_DIR", ".config/opencode", "plugins/rmguard.js"},
}

func (p *Policy) places() *world {
	if p.world != nil {
		return p.world
	}
	w := &world{known: make(map[paths.ID]string, 24)}
	p.world = w
	w.home, w.cwd = p.real(p.m.Home()), p.real(p.where.Cwd)
	if dir := config.Dir(p.m); dir != "" {
		w.guard = p.real(p.os.Clean(dir))
	}
	w.folders = paths.Folders(p.m)
	p.resolveFolders(true)
	for _, agent := range &agentFolders {
		if w.home != "" {
			w.agents = append(w.agents, agentFolder{p.real(p.os.Join(w.home, agent.inHome)), agent.hookFile})
		}
		if dir, _ := p.m.Getenv(agent.variable); agent.variable != "" && p.os.IsAbs(dir) {
			w.agents = append(w.agents, agentFolder{p.real(p.os.Clean(dir)), agent.hookFile})
		}
	}
	if dir, _ := p.m.Getenv("GEMINI_CLI_HOME"); p.os.IsAbs(dir) {
		w.agents = append(w.agents, agentFolder{p.real(p.os.Join(p.os.Clean(dir), ".gemini")), "settings.json"})
	}
	for _, listed := range p.config.Protect {
		p.real(listed)
	}
	workspace := p.real(cmp.Or(p.where.Workspace, p.where.Cwd))
	p.lookBeyondHome(workspace)
	p.lookBeyondHome(w.cwd)
	p.addWorkspace(workspace, true)
	p.addWorkspace(w.cwd, false)
	return w
}

// resolveFolders follows the links of the standard folders inside the home, or of those outside it.
func (p *Policy) resolveFolders(inHome bool) {
	w := p.world
	for i, folder := range w.folders {
		if (p.holds(p.m.Home(), folder.Path) || p.holds(w.home, folder.Path)) != inHome {
			continue
		}
		if real := p.real(folder.Path); real != folder.Path {
			if w.folders[i].Path = real; folder.Role == paths.System { // /bin is as vital when it is a link
				w.folders = append(w.folders, folder)
			}
		}
	}
}

// lookBeyondHome resolves the system's folders once a path outside the home is in question. That takes half of a
// verdict's system calls, and most commands stay in the home.
func (p *Policy) lookBeyondHome(path string) {
	if w := p.world; !w.beyondHome && !p.holds(w.home, path) {
		w.beyondHome = true
		p.resolveFolders(false)
	}
}

// real resolves a folder's links and notes its identity. Most places are no link, and then one system call tells.
func (p *Policy) real(path string) string {
	if path == "" || p.os.IsRoot(path) || p.os.IsRemote(path) {
		return path
	}
	parent := p.os.Parent(path)
	if p.world.known[p.m.Lstat(parent).ID] != parent {
		if real := p.real(parent); real != parent {
			path = p.os.Join(real, p.os.Base(path))
		}
	}
	info := p.m.Lstat(path)
	if info.Kind == paths.Link || p.os == paths.Windows && strings.Contains(path, "~") {
		resolved := paths.Resolve(p.m, path, path, true)
		path, info = resolved.Path, resolved.Info
	}
	if _, seen := p.world.known[info.ID]; !seen && info.Kind == paths.Dir && info.ID != (paths.ID{}) {
		p.world.known[info.ID] = path
	}
	return path
}

// addWorkspace adds the repository around a folder, or with orItself the folder. A repository that is a protected
// place, as when the home folder tracks dotfiles, does not take the folder's place.
func (p *Policy) addWorkspace(dir string, orItself bool) {
	if dir == "" {
		return
	}
	w := p.world
	top := analyze.RepositoryTop(p.m, dir)
	for _, root := range [...]string{top, dir} {
		if root == "" || root != top && !orItself || slices.Contains(w.workspaces, root) && !p.isStandard(root) {
			if root != "" {
				return
			}
			continue
		}
		w.workspaces = append(w.workspaces, root)
		if !p.isStandard(root) {
			w.lenient = append(w.lenient, root)
			return
		}
	}
}

// isStandard reports whether a folder is one that the machine came with, or holds one that is protected.
func (p *Policy) isStandard(dir string) bool {
	_, protected := p.protectedPlace(dir, paths.Dir)
	return protected || slices.ContainsFunc(p.world.folders, func(f paths.Folder) bool { return p.os.Same(f.Path, dir) })
}

// usualPath returns a path as it is spelled below the places that it lies in, by their identity.
func (p *Policy) usualPath(path string) string {
	known := p.places().known
	p.lookBeyondHome(path)
	for dir := path; !p.os.IsRoot(dir) && !p.os.IsRemote(dir); dir = p.os.Parent(dir) {
		if info := p.m.Lstat(dir); info.Kind == paths.Dir && known[info.ID] != "" {
			usual := known[info.ID]
			if usual == dir {
				break
			}
			return usual + path[len(dir):]
		}
	}
	return path
}

func (p *Policy) withinAny(path string, dirs []string) (dir string, found bool) {
	for _, dir := range dirs {
		if p.os.Within(path, dir) {
			return dir, true
		}
	}
	return "", false
}

// holds reports whether dir is a place, or above it. The place may be "", for one that the machine lacks.
func (p *Policy) holds(dir, place string) bool { return place != "" && p.os.Within(place, dir) }

func (p *Policy) inWorkspace(path string) bool {
	_, found := p.withinAny(path, p.places().lenient)
	return found
}

// innermost returns the deepest standard folder or home that a path lies in. A home has the role Homes.
func (p *Policy) innermost(path string) (folder paths.Folder, found bool) {
	w := p.places()
	p.lookBeyondHome(path)
	if w.home != "" && p.os.Within(path, w.home) {
		folder = paths.Folder{Path: w.home, Role: paths.Homes}
	}
	for _, f := range w.folders {
		if len(f.Path) > len(folder.Path) && p.os.Within(path, f.Path) {
			folder = f
		}
	}
	return folder, folder.Path != ""
}

// Place is something that the policy protects.
type Place struct {
	Path string `json:"path"`
	What string `json:"what"`
}

// Places lists the protected places that exist, with native paths.
func (p *Policy) Places() (places []Place) {
	w := p.places()
	p.lookBeyondHome("")
	add := func(path, what string) {
		native := p.os.Native(path)
		if path != "" && p.m.Lstat(path).Kind != paths.Absent && !slices.ContainsFunc(places, func(other Place) bool { return other.Path == native }) {
			places = append(places, Place{native, what})
		}
	}
	for _, listed := range p.config.Protect {
		add(listed, listedPlace)
	}
	add(w.home, ownHome)
	for _, workspace := range w.workspaces {
		add(workspace, "the workspace")
	}
	add(w.guard, guardFolder)
	for _, agent := range w.agents {
		add(agent.path, agentSettings)
	}
	for _, folder := range w.folders {
		if what := describe(folder.Role); what != "" {
			add(folder.Path, what)
		}
	}
	return places
}
