package gitrules

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// push needs no word from git: what the remote holds cannot be known from here.
func (j *Judge) push(c *command) *rule.Refusal {
	if !j.Strict && !j.mayReachRemote(c) {
		return nil
	}
	refuse := func(why, instead string) *rule.Refusal {
		j.found.Scope = pushScope(c)
		return &rule.Refusal{Rule: rule.GitForcePush, Why: why, Instead: instead}
	}
	if c.Has("mirror") {
		return refuse("would overwrite and delete the remote's refs to match the local ones",
			"Run `git push --all`, which only adds to the remote.")
	}
	forces := c.Has("force")
	for _, refspec := range c.Operands[min(len(c.Operands), 1):] {
		refspec, plus := strings.CutPrefix(refspec, "+")
		name, deletes := strings.CutPrefix(refspec, ":")
		deletes = deletes && name != "" || c.Has("delete")
		name = strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/")
		isDefault := name == "main" || name == "master"
		if deletes && isDefault {
			return refuse("would delete the remote's "+name+" branch", "Leave that branch to the user. Other branches may be deleted.")
		}
		forces = forces || plus
	}
	if forces {
		return refuse("would overwrite the remote's branch, with any commits that others have pushed to it",
			"Use `git push --force-with-lease`, without -f or a + refspec. It stops if the remote has moved.")
	}
	return nil
}

// pushScope names the remote's refs that a push overwrites or deletes. It is nil where the text does not tell.
func pushScope(c *command) (scope []string) {
	if c.repo.history() == nil || len(c.line.Config) > 0 || slices.ContainsFunc(c.Operands, isUnknown) ||
		!c.HasOnly("force", "force-with-lease", "delete", "set-upstream", "verbose", "quiet", "progress", "no-verify") {
		return nil
	}
	models := c.repo.judge.refModels(c)
	refspecs := c.Operands[min(len(c.Operands), 1):]
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	for _, m := range models {
		branch := func(name string) string {
			if isHead(name) {
				name = m.head(c)
			}
			return strings.TrimPrefix(name, heads)
		}
		remote := cmp.Or(c.operand(0), c.repo.defaultRemote(branch("HEAD")))
		for _, refspec := range refspecs {
			source, destination, both := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
			if !both {
				destination = source
			}
			if c.Has("delete") {
				source = ""
			}
			scope = append(scope, "push "+branch(source)+":"+branch(destination)+" to "+remote+" from "+c.repo.history().common)
		}
	}
	return scope
}

// defaultRemote is "origin" where the settings leave no other choice, and else a name that no remote can have.
func (r *repository) defaultRemote(branch string) string {
	settings := r.judge.text(r.history().common + "/config")
	if strings.Count(settings, "[remote ") > strings.Count(settings, `[remote "origin"]`) {
		return "the remote of " + branch
	}
	return "origin"
}

// mayReachRemote is false outside a repository, and in a new one whose remote the command also makes.
func (j *Judge) mayReachRemote(c *command) bool {
	if c.repo == nil && !c.isPlaceUnknown() && j.kind(c.Dir) == paths.Dir {
		return false
	}
	makesRemote := func(step *command) bool { return step.line.Sub == "init" && step.Has("bare") }
	hasAddress := func(step *command) bool { return slices.ContainsFunc(step.Operands, isAddress) }
	return c.repo.history() != nil || !slices.ContainsFunc(c.earlier, makesRemote) || slices.ContainsFunc(append(c.earlier, c), hasAddress)
}

func isAddress(operand string) bool {
	isURL := strings.Contains(operand, "://") && !strings.HasPrefix(operand, "file:")
	isUserAtHost := strings.Contains(operand, "@") && strings.Contains(operand, ":")
	return isURL || isUserAtHost
}
