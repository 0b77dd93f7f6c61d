package policy

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// selection judges a wildcard or search below root: first by the places that it would reach, which needs no listing,
// and then by what it matches now.
func (j *judgement) selection(root string, pick *shells.Selection) {
	if j.effect.OnlyEmpty {
		return
	}
	j.reach(root, root, pick)
	w := j.places()
	places := slices.Concat(j.config.Protect, w.workspaces, []string{w.home, w.cwd, w.guard})
	for _, folder := range w.folders {
		if describe(folder.Role) != "" {
			places = append(places, folder.Path)
		}
	}
	for _, workspace := range w.workspaces {
		places = append(places, j.os.Join(workspace, ".git"))
	}
	for _, place := range places {
		if j.holds(root, place) && j.m.Lstat(place).Kind != paths.Absent {
			for dir := place; len(dir) > len(root); dir = j.os.Parent(dir) {
				j.reach(root, dir, pick)
			}
		}
	}
	if j.Refusal != nil {
		return
	}

	// What can be made again needs no look at the disk, unless the user protects it.
	guarded := func(dir string) bool {
		return slices.ContainsFunc(j.config.Protect, func(listed string) bool { return j.os.Within(dir, listed) || j.holds(dir, listed) })
	}
	if !guarded(root) && !j.os.Within(root, cmp.Or(w.guard, "\x00")) && pick.TakesOnly(func(name string) bool { return isGenerated(name, true) }) {
		return
	}
	worthEntering := func(dir string) bool {
		return !j.isScratchFolder(dir) || guarded(dir) || slices.ContainsFunc(places, func(place string) bool { return j.holds(dir, place) })
	}
	complete := pick.Walk(j.m, root, &j.entries, func(visit shells.Visit) bool {
		v := victim{path: visit.Path, kind: visit.Kind, matched: true}
		goes := visit.Taken && (v.kind != paths.Dir || j.effect.Recursive)
		if goes {
			j.remove(v)
			j.doom(v)
		} else if visit.Taken && pick.Empties(visit.Relative, false) { // as with find -delete, the folder goes after its contents
			j.doomWhole(v)
		}
		return !goes && j.Refusal == nil && (v.kind == paths.Link || v.kind == paths.Dir && worthEntering(v.path))
	})
	if j.Unlisted = j.Unlisted || !complete; !complete && j.effect.Kind == shells.Delete && j.mustSave(root) && !j.isScratchFolder(root) {
		j.refuse(rule.TooBigToUndo, root, "would search more of "+j.os.Native(root)+" than can be checked and saved first", "Search a smaller folder.")
	}
}

// reach judges a folder at or below root if the selection takes it, or whatever is in it.
func (j *judgement) reach(root, dir string, pick *shells.Selection) {
	relative := strings.TrimPrefix(dir[len(root):], "/")
	stays := j.effect.Destination != "" && j.os.Within(j.effect.Destination, dir) // moved only within the folder
	switch {
	case j.effect.Recursive && pick.Takes(relative, paths.Dir):
		j.remove(victim{path: dir, kind: j.m.Lstat(dir).Kind, matched: true})
	case pick.Empties(relative, j.effect.Recursive) && !stays:
		j.remove(victim{path: dir, kind: j.m.Lstat(dir).Kind, matched: true, emptied: true})
	}
}
