package loss

import (
	"cmp"
	"errors"
	"strings"

	"rmguard/hook/places"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// listUnknown covers a target of which no folder is known. Most such names lie where the command works. A script on
// disk is full of them, and they are mostly its own temp files, so only its sweeps are worth a word.
func (l *listing) listUnknown() {
	name, inScript := l.effect.Target.Name, l.effect.Script != ""
	if inScript && l.effect.Kind != shells.Delete || places.WorthOfName(name, false) == places.Regenerable {
		return
	}
	if dir := l.likeliestFolder(); dir != "" {
		l.listInside(dir)
	}
	if places.WorthOfName(name, l.effect.Recursive) == places.Precious && (!inScript || l.effect.Recursive) {
		l.unlisted = unknownTarget
	}
}

func (l *listing) likeliestFolder() string {
	if cwd := l.effect.Target.Cwd; cwd != "" {
		if cwd = l.places.UsualPath(l.places.Real(cwd)); !l.places.IsScratch(cwd) {
			return cmp.Or(l.places.Workspace(cwd), cwd)
		}
	}
	return l.places.Workspace(l.places.Cwd())
}

// bound is the entries below a folder that an unknown target may be.
type bound struct {
	dir, name    string
	depth        int
	takesFolders bool
}

// searchFor makes one search serve every round of a loop.
func (f *Finder) searchFor(b bound) *shells.Effect {
	if effect := f.bounds[b]; effect != nil {
		return effect
	}
	history := &shells.Filter{Op: shells.NameIs, Pattern: ".git"}
	named := &shells.Filter{Op: shells.NameIs, Pattern: b.name, Fold: f.os != paths.Linux}
	pick := &shells.Selection{MinDepth: 1, MaxDepth: b.depth, Filter: history.And(&shells.Filter{Op: shells.Prune}).Or(named.Taken())}
	if f.bounds == nil {
		f.bounds = map[bound]*shells.Effect{}
	}
	f.bounds[b] = &shells.Effect{Kind: shells.Overwrite, Unlinks: true, Recursive: b.takesFolders, Target: shells.Target{Path: b.dir, Pick: pick}}
	return f.bounds[b]
}

// listInside covers targets that cannot be named, by all that they can come from.
func (l *listing) listInside(dir string) {
	target := l.effect.Target
	if target.ListedBy != nil {
		if listed, ok := l.git.Listed(target.ListedBy); ok {
			for _, path := range listed {
				l.addNamed(path)
			}
			return
		}
	}
	l.perhaps = true
	reach := bound{dir: dir, name: target.Name, depth: shells.AnyDepth, takesFolders: l.effect.Recursive}
	if strings.Trim(target.Name, "*") == "" { // then a folder stands for all that is in it
		reach.name, reach.takesFolders = "*", true
	}
	if l.isTooWide(dir) {
		reach.depth, reach.takesFolders, l.unlisted = 1, false, unknownTarget
	}
	l.listMatches(l.searchFor(reach))
}

// listUnsearched covers the part of a search that was not reached. In a workspace, git can narrow that down.
func (l *listing) listUnsearched(root string) {
	if l.unlisted = tooManyToList; !l.places.InWorkspace(root) {
		return
	}
	l.perhaps = true
	entries, err := l.disk.List(root, maxEntries)
	// The folder as a whole also covers the names that were not listed. With .git in it, git would not be counted on.
	if errors.Is(err, paths.ErrTooLarge) && l.m.Lstat(l.os.Join(root, ".git")).Kind == paths.Absent {
		l.add(root, paths.Dir)
		return
	}
	for _, entry := range entries {
		if entry.Name != ".git" {
			l.add(l.os.Join(root, entry.Name), entry.Kind)
		}
	}
}

// isTooWide is true of a folder that holds far more than the effect can be about, such as the home folder.
func (l *listing) isTooWide(dir string) bool {
	if l.places.InWorkspace(dir) || !l.places.IsStandard(dir) {
		return false
	}
	around, found := l.places.Innermost(dir)
	if found && (around.Role == paths.Temp || around.Role == paths.Cache) {
		return false
	}
	return l.effect.Kind != shells.Delete || !found || around.Role == paths.Homes || around.Role == paths.System
}
