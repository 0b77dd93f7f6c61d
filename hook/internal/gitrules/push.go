package gitrules

import (
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// push needs no word from git: what the remote holds cannot be known from here.
func (j *Judge) push(c *command) *rule.Refusal {
	if !j.InForce(rule.GitForcePush) || !j.Strict && !j.mayReachRemote(c) {
		return nil
	}
	refuse := func(why, instead string) *rule.Refusal {
		return &rule.Refusal{Rule: rule.GitForcePush, Why: why, Instead: instead}
	}
	if c.Has("mirror") {
		return refuse("would overwrite and delete the remote's refs to match the local ones", "Run `git push --all`, which only adds to the remote.")
	}
	forces := c.Has("force")
	for _, refspec := range c.Operands[min(len(c.Operands), 1):] {
		refspec, plus := strings.CutPrefix(refspec, "+")
		name, deletes := strings.CutPrefix(refspec, ":")
		deletes = deletes && name != "" || c.Has("delete")
		if name = strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/"); deletes && (name == "main" || name == "master") {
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

// mayReachRemote is false outside a repository, and in a new one whose remote the command also makes.
func (j *Judge) mayReachRemote(c *command) bool {
	if c.repo == nil && !c.isPlaceUnknown() && j.kind(c.Dir) == paths.Dir {
		return false
	}
	return c.repo.history() != nil || !slices.ContainsFunc(c.earlier, func(step *command) bool { return step.line.Sub == "init" && step.Has("bare") }) ||
		slices.ContainsFunc(append(c.earlier, c), func(step *command) bool { return slices.ContainsFunc(step.Operands, isAddress) })
}

func isAddress(operand string) bool {
	return strings.Contains(operand, "://") && !strings.HasPrefix(operand, "file:") || strings.Contains(operand, "@") && strings.Contains(operand, ":")
}
