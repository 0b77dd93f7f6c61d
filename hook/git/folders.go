// Package git says what git says. It holds the one runner of the program, and the one reader of its folders. It judges
// nothing, and all of its paths are canonical.
package git

import (
	"strings"

	"rmguard/shells/paths"
)

const (
	maxPointerBytes = 32 << 10
	maxWorktrees    = 5000
)

// Folders is where a repository keeps its records. Reading them costs far less than starting git.
type Folders struct {
	// Own holds HEAD and the index.
	Own string
	// Common holds the objects and refs. It differs from Own in a linked worktree.
	Common string
}

// FoldersOf finds the records of the working tree whose top is given.
func FoldersOf(m paths.Machine, top string) (folders Folders, hasHead bool) {
	return FoldersAt(m, m.OS().Join(top, ".git"))
}

// FoldersAt takes a git folder, a link to one, or a file that names one, as in a linked worktree or a submodule.
func FoldersAt(m paths.Machine, dotGit string) (folders Folders, hasHead bool) {
	own := dotGit
	switch m.Lstat(dotGit).Kind {
	case paths.File:
		own = follow(m, dotGit)
	case paths.Link:
		own = paths.Resolve(m, dotGit, dotGit, true).Path
	}
	if own == "" {
		return Folders{}, false
	}
	folders = Folders{Own: own, Common: own}
	if common := follow(m, own+"/commondir"); common != "" {
		folders.Common = common
	}
	return folders, m.Lstat(own+"/HEAD").Kind != paths.Absent
}

// IsLinked reports whether these are the records of a linked worktree.
func (f Folders) IsLinked() bool { return f.Own != f.Common }

// MainTop returns the top of the main checkout, or "" for a bare repository or a submodule.
func (f Folders) MainTop(system paths.OS) string {
	if system.Base(f.Common) != ".git" {
		return ""
	}
	return system.Parent(f.Common)
}

// LinkedTops lists where the repository's linked worktrees were last known to be.
func (f Folders) LinkedTops(m paths.Machine) (tops []string) {
	if f.Common == "" {
		return nil
	}
	records := f.Common + "/worktrees"
	entries, _ := m.List(records, maxWorktrees) // the folder comes with the first worktree
	for _, entry := range entries {
		if dotGit := follow(m, records+"/"+entry.Name+"/gitdir"); dotGit != "" {
			tops = append(tops, m.OS().Parent(dotGit))
		}
	}
	return tops
}

// follow reads one of git's files that hold a path. It returns "" if there is none.
func follow(m paths.Machine, file string) string {
	data, _ := m.ReadFile(file, maxPointerBytes) // what cannot be read names nothing
	target := PointerTarget(data)
	if target == "" {
		return ""
	}
	return paths.Resolve(m, m.OS().Parent(file), paths.FromGitBash(m, target), true).Path
}

// PointerTarget returns the path, as it is written, in the content of a .git, gitdir or commondir file.
func PointerTarget(content []byte) string {
	return strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
}
