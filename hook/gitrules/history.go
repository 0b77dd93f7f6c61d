package gitrules

import (
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

const reflogWorth = ", the only way back to commits that were reset, amended or rebased"

func (j *Judge) expireReflog(c *command) *rule.Refusal {
	r := c.repo.history()
	if r == nil {
		return nil
	}
	j.found.Scope = []string{"erase the reflog in " + r.common}
	if j.kind(r.common+"/logs") == paths.Dir {
		j.lose(Loss{Path: r.common + "/logs", InPlace: true})
	}
	return &rule.Refusal{
		Why:     "would erase the reflog" + c.repo.where() + reflogWorth,
		Instead: "Run `git gc` instead, which lets old entries expire by themselves.",
	}
}

// rewriteHistory rules on a forced filter-repo. It ends with a hard reset, and prunes the old history, so that git
// cannot bring back even a file that was committed.
func (j *Judge) rewriteHistory(c *command) *rule.Refusal {
	r := c.repo
	if r.gitDir == "" || j.IsScratch(r.common) {
		return nil
	}
	why := "would rewrite the history" + r.where() + " and erase the reflog" + reflogWorth
	if lost := r.selected(c.earlier, everything(), changed); len(lost) > 0 {
		j.loseAll(taking{repo: r, work: lost})
		why += ", and would discard " + r.describe(lost)
	}
	j.lose(Loss{Path: r.common, InPlace: true})
	if r.top != "" {
		for _, name := range r.tracked() {
			j.lose(Loss{Path: r.path(name), InPlace: true, Perhaps: true})
		}
	}
	return &rule.Refusal{Why: why, Instead: "Run it in a fresh clone instead, where it needs no --force."}
}
