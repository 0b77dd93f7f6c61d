package plan

import (
	"slices"

	"rmguard/hook/places"
	"rmguard/hook/rule"
	"rmguard/hook/wildcard"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// ListedPlace is what an entry of protect or read_only is called.
const ListedPlace = "a place that the config protects"

// listedAround returns the entry that names a path, or a folder above it.
func (j *Judge) listedAround(path string, lists ...[]string) (entry string, found bool) {
	for _, list := range lists {
		for _, entry := range list {
			if wildcard.Covers(j.os, entry, path) {
				return entry, true
			}
		}
	}
	return "", false
}

// removeListed applies protect and read_only to a removal.
func (j *judgement) removeListed(v victim) {
	for _, list := range [...][]string{j.config.Protect, j.config.ReadOnly} {
		for _, entry := range list {
			if !j.applies(rule.ProtectedPath) {
				return
			}
			if wildcard.Covers(j.os, entry, v.path) && (v.kind != paths.Absent || j.os.Same(v.path, entry)) {
				j.refuse(rule.ProtectedPath, v.path, j.harm(v, "in "+ListedPlace), "Copy what you need out of it, and leave it as it is.")
			} else if held := j.listedBelow(entry, v); held != "" {
				j.refuse(rule.ProtectedPath, v.path, j.harm(v, "which holds "+j.os.Native(held)+", "+ListedPlace), nameWhatYouMean)
			}
		}
	}
}

// listedBelow returns something that an entry names and that goes with a victim. Of a folder that is emptied, the
// things that a wildcard names are judged one by one, as they are matched.
func (j *judgement) listedBelow(entry string, v victim) string {
	switch {
	case !wildcard.In(entry):
		if v.kind != paths.Link && j.Places.Holds(v.path, entry) {
			return entry
		}
	case v.kind == paths.Dir && !v.emptied && (j.Recursive || j.Kind == shells.Git) && j.mayHoldListed(entry, v.path):
		found, _ := wildcard.FindBelow(j.disk, entry, v.path, &j.entries, func(dir string) bool { return j.mayHoldListed(entry, dir) })
		return found
	}
	return ""
}

// mayHoldListed keeps `**/.env` from protecting node_modules for the examples in it.
func (j *Judge) mayHoldListed(entry, dir string) bool {
	return j.isOnTheWay(entry, dir) || j.Places.Worth(dir, paths.Dir) != places.Regenerable
}

// isOnTheWay reports whether an entry names a folder itself, or something in it, before any wildcard could stand for it.
func (j *Judge) isOnTheWay(entry, dir string) bool {
	folder, _ := wildcard.Split(entry)
	if j.Places.Holds(dir, folder) || wildcard.Covers(j.os, entry, dir) {
		return true
	}
	return j.os.Within(dir, folder) && j.Places.Worth(j.os.Clean(folder), paths.Dir) == places.Regenerable
}

// Place is something that the rules protect.
type Place struct {
	Path string `json:"path"`
	What string `json:"what"`
}

// ProtectedPlaces lists the protected places that exist, with native paths.
func (j *Judge) ProtectedPlaces() (found []Place) {
	add := func(path, what string) {
		native := j.os.Native(path)
		exists := wildcard.In(path) || j.Machine.Lstat(path).Kind != paths.Absent
		isNew := !slices.ContainsFunc(found, func(other Place) bool { return other.Path == native })
		if exists && isNew {
			found = append(found, Place{native, what})
		}
	}
	for _, listed := range slices.Concat(j.Settings().Protect, j.Settings().ReadOnly) {
		add(listed, ListedPlace)
	}
	for _, place := range j.Places.Vital("") {
		add(place.Path, place.What)
	}
	return found
}
