package config

import (
	"slices"

	"rmguard/shells/paths"
)

// ProjectDir is the folder whose ProjectFile governs work in the canonical folder dir: dir itself if it has one, or else
// the top of its repository.
func ProjectDir(m paths.Machine, dir string) string {
	if dir == "" || m.Lstat(m.OS().Join(dir, ProjectFile)).Kind != paths.Absent {
		return dir
	}
	if top := paths.RepositoryTop(m, dir); top != "" {
		return top
	}
	return dir
}

// applyProject adds a project's file to the user's settings. A linked worktree also gets the main checkout's file, which
// need not be committed, and a place that the project lists is meant in each of its worktrees.
func applyProject(user Config, m paths.Machine, dir string) (Config, error) {
	os := m.OS()
	if dir == "" {
		return user, nil
	}
	isLinked := m.Lstat(os.Join(dir, ".git")).Kind == paths.File
	if !isLinked && m.Lstat(os.Join(dir, ProjectFile)).Kind == paths.Absent {
		return user, nil
	}
	merged, err := applyFile(user, m, dir, ProjectFile, dir)
	if err != nil {
		return user, err
	}
	copies := inEveryWorktree(m, dir)
	if main := copies[0]; main != dir {
		if merged, err = applyFile(merged, m, main, ProjectFile, main); err != nil {
			return user, err
		}
	}
	merged.Protect = repeatIn(os, copies, merged.Protect, len(user.Protect))
	merged.ReadOnly = repeatIn(os, copies, merged.ReadOnly, len(user.ReadOnly))
	return merged, nil
}

// repeatIn repeats each entry from the index first on that lies in one of the copies in all the others.
func repeatIn(os paths.OS, copies, entries []string, first int) []string {
	for _, entry := range entries[first:] {
		home := "" // the innermost, since a worktree can lie in the main checkout
		for _, dir := range copies {
			if os.Within(entry, dir) && len(dir) > len(home) {
				home = dir
			}
		}
		if home == "" || os.Same(entry, home) { // a whole checkout is one place, and its worktrees stay removable
			continue
		}
		for _, dir := range copies {
			if twin := dir + entry[len(home):]; !slices.Contains(entries, twin) {
				entries = append(entries, twin)
			}
		}
	}
	return entries
}
