package plan

import (
	"slices"
	"strings"

	"rmguard/hook/loss"
	"rmguard/hook/places"
	"rmguard/hook/rule"
	"rmguard/hook/wildcard"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// selection judges a wildcard or search below root: first by the places that it would reach, which needs no listing,
// and then by what it matches now.
func (j *judgement) selection(root string, pick *shells.Selection) {
	if j.OnlyEmpty {
		return
	}
	if j.reach(root, root, pick); j.Refusal != nil {
		return
	}
	vital := j.vitalIn(root)
	if !j.StaysOnFileSystem {
		vital = append(vital, j.Places.MountsBelow(root)...)
	}
	for _, place := range vital {
		for dir := place; len(dir) > len(root); dir = j.os.Parent(dir) {
			j.reach(root, dir, pick)
		}
	}
	if j.Refusal != nil {
		return
	}
	complete := j.finder().Search(j.Effect, j.guarded(vital), func(match loss.Match) bool {
		if !match.Emptied {
			j.remove(victim{path: match.Path, kind: match.Kind, matched: true})
		}
		return j.Refusal == nil
	})
	if complete || j.Kind != shells.Delete || !j.config.Undo {
		return
	}
	if !j.Places.InWorkspace(root) && !j.isAllowed(root) && !j.Places.IsScratch(root) {
		j.refuse(rule.TooBigToUndo, root, "would search more of "+j.os.Native(root)+" than can be checked and saved first", "Search a smaller folder.")
	}
}

// vitalIn lists what may not be removed and exists, at or below a folder.
func (j *Judge) vitalIn(root string) []string {
	vital := slices.DeleteFunc(slices.Concat(j.config.Protect, j.config.ReadOnly), wildcard.In)
	for _, place := range j.Places.Vital(root) {
		vital = append(vital, place.Path)
	}
	for _, workspace := range j.Places.Workspaces() {
		for _, name := range places.HistoryFolders {
			vital = append(vital, j.os.Join(workspace, name))
		}
	}
	return slices.DeleteFunc(append(vital, j.Places.Cwd()), func(place string) bool {
		return !j.Places.Holds(root, place) || j.Machine.Lstat(place).Kind == paths.Absent
	})
}

// guarded says which folders a search must look into even though they, or the names that it takes, are regenerable.
func (j *Judge) guarded(vital []string) func(dir string) bool {
	return func(dir string) bool {
		isListed := func(entry string) bool { return j.isOnTheWay(entry, dir) }
		if j.Places.InGuard(dir) || slices.ContainsFunc(j.config.Protect, isListed) || slices.ContainsFunc(j.config.ReadOnly, isListed) {
			return true
		}
		return slices.ContainsFunc(vital, func(place string) bool { return j.Places.Holds(dir, place) }) && j.Places.IsScratch(dir)
	}
}

// reach judges a folder at or below root if the selection takes it, or whatever is in it.
func (j *judgement) reach(root, dir string, pick *shells.Selection) {
	relative := strings.TrimPrefix(dir[len(root):], "/")
	stays := j.Destination != "" && j.os.Within(j.Destination, dir) // moved only within the folder
	switch {
	case j.Recursive && pick.Takes(relative, paths.Dir):
		j.remove(victim{path: dir, kind: j.Machine.Lstat(dir).Kind, matched: true})
	case pick.Empties(relative, j.Recursive) && !stays:
		j.remove(victim{path: dir, kind: j.Machine.Lstat(dir).Kind, matched: true, emptied: true})
	}
}
