package capture

import "strings"

// zone is the sort of place that a folder lies in.
type zone uint8

const (
	ordinary zone = iota
	inGit         // a .git folder
	objects       // git's objects, which never change
)

// below returns the zone of a folder that lies in one of this zone.
func (z zone) below(folder, name string) zone {
	switch {
	case z == ordinary && name == ".git":
		return inGit
	case z == ordinary:
		return ordinary
	case name != "info" && isObjectsFolder(folder):
		return objects
	}
	return inGit
}

// isObjectsFolder tells git's own from a branch that is called so.
func isObjectsFolder(folder string) bool {
	inside := folder[strings.LastIndex(folder, ".git/")+1:]
	return strings.HasSuffix(folder, "/objects") && !strings.Contains(inside, "/refs/")
}

func zoneOfPath(path string) (z zone) {
	above := ""
	for name := range strings.SplitSeq(path, "/") {
		z = z.below(above, name)
		above += "/" + name
	}
	return z
}
