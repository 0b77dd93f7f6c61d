package gitrules

import (
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

func (r *repository) hasSubmodules() bool {
	return r.top != "" && r.gitDir != "" && r.judge.kind(r.path(".gitmodules")) == paths.File
}

// inSubmodules refuses the loss of files in these states in the submodules that a pathspec reaches.
func (r *repository) inSubmodules(earlier []*command, spec pathspec, loses state, recursive bool) *rule.Refusal {
	if !r.hasSubmodules() {
		return nil
	}
	settings, _ := r.try("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range records(settings) {
		_, name, _ := strings.Cut(setting, "\n")
		path := r.judge.resolve(r.top, name).Path
		module := r.judge.open(path)
		if inside, _ := r.name(path); inside == "" || module == nil || !spec.mayReach(inside) {
			continue
		}
		refusal := module.refuseLoss(module.selected(earlier, everything(), loses))
		if refusal == nil && recursive {
			refusal = module.inSubmodules(earlier, everything(), loses, true)
		}
		if refusal != nil {
			return refusal
		}
	}
	return nil
}

func (j *Judge) removeWorktree(c *command) *rule.Refusal {
	typed := c.operand(0)
	if isUnknown(typed) && slices.ContainsFunc(c.earlier, func(step *command) bool { return step.Verb == "add" && step.operand(0) == typed }) {
		return nil
	}
	for _, worktree := range j.worktreesNamed(c, typed) {
		if refusal := worktree.refuseLoss(worktree.selected(c.earlier, everything(), work)); refusal != nil {
			return refusal
		}
		if refusal := worktree.inSubmodules(c.earlier, everything(), work, true); refusal != nil {
			return refusal
		}
	}
	return nil
}

// worktreesNamed finds linked worktrees by a path, or by the last names of one, as git does.
func (j *Judge) worktreesNamed(c *command, typed string) (found []*repository) {
	r, system := c.repo.history(), j.Machine.OS()
	if r == nil || typed == "" {
		return nil
	}
	entries, _ := j.Machine.List(r.common+"/worktrees", maxFiles) // the folder comes with the first worktree
	for _, entry := range entries {
		record := r.common + "/worktrees/" + entry.Name
		top := system.Parent(j.resolve(record, j.text(record+"/gitdir")).Path)
		var named bool
		if i := strings.LastIndex(typed, shells.Unknown); i >= 0 {
			named = strings.HasSuffix(top, strings.TrimSuffix(typed[i+1:], "/"))
		} else {
			path := j.resolve(c.Dir, typed).Path
			named = system.Same(path, top) || strings.HasSuffix(system.Fold(top), "/"+system.Fold(typed)) || pattern{literal: path, glob: path}.matchesAsGit(top)
		}
		if worktree := j.open(top); named && worktree != nil {
			found = append(found, worktree)
		}
	}
	return found
}
