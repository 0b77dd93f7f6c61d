package places

import (
	"slices"
	"strings"

	"rmguard/shells/paths"
)

// Worth says how much it costs to lose something. It goes by names and places alone: what git tracks is Precious
// whatever it is called, and that is for the caller to ask.
type Worth uint8

// The worths, highest first.
const (
	Precious            Worth = iota
	ProbablyRegenerable       // people use the name too, so it is saved while that is cheap
	Regenerable               // costs only the time to make it again
)

// CacheTag is the file by which a tool marks its folder as regenerable.
const CacheTag = "CACHEDIR.TAG"

// WorthOfName grades a name, or a pattern for one, as it stands in a project. docs/reference/rules.md lists the names.
func WorthOfName(name string, isDir bool) Worth {
	switch name {
	case "node_modules", "bower_components", ".venv", "venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache",
		".tox", ".nox", ".ipynb_checkpoints", "htmlcov", ".coverage", ".next", ".nuxt", ".svelte-kit", ".turbo",
		".parcel-cache", ".vite", ".angular", ".docusaurus", ".nyc_output", ".sass-cache", ".eslintcache", ".dart_tool",
		".zig-cache", ".stack-work", "CMakeFiles", "CMakeCache.txt", ".DS_Store", "Thumbs.db", "__MACOSX":
		return Regenerable
	case "build", "_build", "dist", "target", "out", "coverage", "vendor", ".gradle":
		if isDir {
			return ProbablyRegenerable
		}
	}
	switch extension := name[max(strings.LastIndexByte(name, '.'), 0):]; extension {
	case ".egg-info":
		return Regenerable
	case ".pyc", ".pyo", ".o", ".class", ".tsbuildinfo":
		if !isDir {
			return Regenerable
		}
	case ".log", ".tmp":
		if !isDir {
			return ProbablyRegenerable
		}
	}
	return Precious
}

// Worth grades a file or folder by its own name and by all that it lies in.
func (p *Map) Worth(path string, kind paths.Kind) Worth {
	if kind == paths.Dir || kind == paths.Hidden {
		return p.folderWorth(path)
	}
	return max(WorthOfName(p.os.Base(path), false), p.folderWorth(p.os.Parent(path)))
}

// IsScratch reports whether verdicts take a path as regenerable, which they do of both grades.
func (p *Map) IsScratch(path string) bool { return p.Worth(path, p.m.Lstat(path).Kind) != Precious }

// folderWorth looks upward as far as the workspace, the home or a standard folder, so that a project keeps its worth
// when it lies in /tmp or in a folder called build.
func (p *Map) folderWorth(dir string) Worth {
	worth, known := p.worths[dir]
	if known {
		return worth
	}
	around, found := p.Innermost(dir)
	switch {
	case slices.Contains(p.lenient, dir), p.os.IsRoot(dir):
	case found && p.os.Same(around.Path, dir):
		if isScratchRole(around.Role) || p.isKernel(dir) {
			worth = Regenerable
		}
	default:
		if !p.isMountedInTemp(dir, around) {
			worth = p.folderWorth(p.os.Parent(dir))
		}
		if worth != Regenerable {
			worth = max(worth, p.OwnWorth(dir, true))
		}
	}
	if p.worths == nil {
		p.worths = map[string]Worth{}
	}
	p.worths[dir] = worth
	return worth
}

func isScratchRole(role paths.Role) bool { return role == paths.Temp || role == paths.Cache }

// isKernel is true of the folders whose files are settings and counters, and not data.
func (p *Map) isKernel(dir string) bool {
	return p.os == paths.Linux && (dir == "/proc" || dir == "/sys")
}

// OwnWorth grades a file or folder in its own right, whatever it lies in.
func (p *Map) OwnWorth(path string, isDir bool) Worth {
	worth := p.NamedWorth(path, isDir)
	if isDir && worth != Regenerable && p.m.Lstat(p.os.Join(path, CacheTag)).Kind == paths.File {
		return Regenerable
	}
	return worth
}

// NamedWorth is OwnWorth for a caller that lists the folder, and so sees a CacheTag for itself.
func (p *Map) NamedWorth(path string, isDir bool) Worth {
	worth := WorthOfName(p.os.Base(path), isDir)
	if isDir && worth == ProbablyRegenerable && !p.isProject(p.os.Parent(path)) {
		return Precious
	}
	return worth
}

var buildFiles = [...]string{
	"package.json", "Makefile", "CMakeLists.txt", "Cargo.toml", "go.mod", "pyproject.toml", "setup.py", "pom.xml",
	"build.gradle", "build.gradle.kts", "meson.build", "pubspec.yaml", "build.sbt", "composer.json", "mix.exs",
}

func (p *Map) isProject(dir string) bool {
	if p.InOwnRepository(dir) {
		return true
	}
	if top := paths.RepositoryTop(p.m, dir); top != "" && !p.IsStandard(top) {
		return true
	}
	return slices.ContainsFunc(buildFiles[:], func(name string) bool {
		return p.m.Lstat(p.os.Join(dir, name)).Kind == paths.File
	})
}

// IsTemp reports whether a path lies in one of the system's temp folders, and not in a workspace there.
func (p *Map) IsTemp(path string) bool {
	around, found := p.Innermost(path)
	return found && around.Role == paths.Temp && len(p.Workspace(path)) < len(around.Path)
}
