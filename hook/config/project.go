package config

import (
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// ProjectDir is the folder whose ProjectFile governs work in the canonical folder dir: dir itself if it has one, or else
// the top of its repository.
func ProjectDir(m paths.Machine, dir string) string {
	if dir == "" || m.Lstat(m.OS().Join(dir, ProjectFile)).Kind != paths.Absent {
		return dir
	}
	if top := analyze.RepositoryTop(m, dir); top != "" {
		return top
	}
	return dir
}
