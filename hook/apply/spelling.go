package apply

import (
	"os"
	"path"
	"strings"

	"rmguard/shells/paths"
)

// isOtherName reports whether a path leads to something only because the disk ignores case. After "a" was renamed to "A",
// "a" is gone, and comes back once "A" has been removed.
func (p *Plan) isOtherName(file string) bool {
	system := p.Machine.OS()
	if system == paths.Linux || system.IsRoot(file) {
		return false
	}
	folder, name := system.Parent(file), path.Base(file)
	place, relative := p.locate(file)
	if relative == "" {
		return false
	}
	if !p.lines[place].IsOutside() && strings.Contains(relative, "/") && p.isOtherName(folder) {
		return true
	}
	names, isListed := p.listings[folder]
	if !isListed {
		names = map[string]bool{}
		entries, _ := os.ReadDir(folder) // what cannot be listed goes by the name asked for
		for _, entry := range entries {
			names[entry.Name()], names["/"+p.folded(entry.Name())] = true, true
		}
		p.listings[folder] = names
	}
	return !names[name] && names["/"+p.folded(name)]
}
