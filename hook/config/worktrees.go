package config

import (
	"slices"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells/paths"
)

// inEveryWorktree returns dir as it lies in each worktree of its repository, the main checkout's first.
func inEveryWorktree(m paths.Machine, dir string) []string {
	top := paths.RepositoryTop(m, dir)
	if top == "" {
		return []string{dir}
	}
	folders, _ := git.FoldersOf(m, top) // a damaged repository keeps its rules
	inside := strings.TrimPrefix(dir[len(top):], "/")
	copies := []string{dir}
	if main := folders.MainTop(m.OS()); main != "" {
		copies[0] = m.OS().Join(main, inside)
	}
	for _, linked := range folders.LinkedTops(m) {
		copies = append(copies, m.OS().Join(linked, inside))
	}
	if !slices.Contains(copies, dir) { // it was moved by hand
		copies = append(copies, dir)
	}
	return copies
}
