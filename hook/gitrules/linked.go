package gitrules

import (
	"slices"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells"
	"rmguard/shells/paths"
)

func (r *repository) hasSubmodules() bool {
	return r.top != "" && r.gitDir != "" && r.judge.kind(r.path(".gitmodules")) == paths.File
}

// submodules returns those that are checked out, and that a pathspec reaches.
func (r *repository) submodules(spec pathspec) (modules []*repository) {
	if !r.hasSubmodules() {
		return nil
	}
	settings, _ := r.try("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range git.Records(settings) {
		_, name, _ := strings.Cut(setting, "\n")
		path := r.judge.resolve(r.top, name).Path
		module := r.judge.open(path)
		if inside, _ := r.name(path); inside != "" && module != nil && spec.mayReach(inside) {
			modules = append(modules, module)
		}
	}
	return modules
}

// inSubmodules takes the files in these states from the submodules that a pathspec reaches.
func (r *repository) inSubmodules(earlier []*command, spec pathspec, loses state, recursive bool) (takings []taking) {
	for _, module := range r.submodules(spec) {
		takings = append(takings, module.take(earlier, everything(), loses))
		if recursive {
			takings = append(takings, module.inSubmodules(earlier, everything(), loses, true)...)
		}
	}
	return takings
}

// removedWorktrees returns what worktree remove takes. Without force, git stops for all but ignored files.
func (j *Judge) removedWorktrees(c *command) (takings []taking) {
	typed := c.operand(0)
	addsIt := func(step *command) bool { return step.Verb == "add" && step.operand(0) == typed }
	if isUnknown(typed) && slices.ContainsFunc(c.earlier, addsIt) {
		return nil
	}
	for _, worktree := range j.worktreesNamed(c, typed) {
		removed := taking{repo: worktree}
		if c.Has("force") {
			removed = worktree.take(c.earlier, everything(), work)
		} else {
			removed.others = worktree.ignoredEntries()
		}
		removed.addUnseenEdits(everything(), true)
		takings = append(takings, removed)
		if !c.Has("force") {
			continue
		}
		takings = append(takings, worktree.inSubmodules(c.earlier, everything(), work, true)...)
	}
	return takings
}

// worktreesNamed finds linked worktrees by a path, or by the last names of one, as git does.
func (j *Judge) worktreesNamed(c *command, typed string) (found []*repository) {
	r := c.repo.history()
	system := j.Machine.OS()
	if r == nil || typed == "" {
		return nil
	}
	for _, top := range (git.Folders{Common: r.common}).LinkedTops(j.Machine) {
		var named bool
		if i := strings.LastIndex(typed, shells.Unknown); i >= 0 {
			named = strings.HasSuffix(top, strings.TrimSuffix(typed[i+1:], "/"))
		} else {
			path := j.resolve(c.Dir, typed).Path
			endsSo := strings.HasSuffix(system.Fold(top), "/"+system.Fold(typed))
			named = endsSo || system.Same(path, top) || pattern{literal: path, glob: path}.matchesAsGit(top)
		}
		if worktree := j.open(top); named && worktree != nil {
			found = append(found, worktree)
		}
	}
	return found
}
