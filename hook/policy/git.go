package policy

import (
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/internal/gitrules"
	"rmguard/hook/rule"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

func (p *Policy) gitJudge() *gitrules.Judge {
	if p.gitRules != nil {
		return p.gitRules
	}
	p.gitRules = &gitrules.Judge{
		Machine:     p.m,
		Cwd:         p.where.Cwd,
		Strict:      p.config.Profile == config.Strict,
		InForce:     func(id rule.ID) bool { return !p.disabled(id) },
		IsGenerated: p.IsGenerated,
		IsScratch:   p.Regenerable,
	}
	return p.gitRules
}

// GitAlias looks up an alias in git's configuration.
func (p *Policy) GitAlias(dir, name string) (string, bool) { return p.gitJudge().Alias(dir, name) }

func (j *judgement) git() {
	if j.effect.Script == "" {
		j.Refusal = j.gitJudge().Command(j.effect.Call, j.effect.Earlier)
	}
}

// removeRepository applies other-repository to the repositories that a victim is, holds, or is the history of.
func (j *judgement) removeRepository(v victim) {
	if v.kind != paths.Dir || !j.effect.Recursive && !v.emptied || j.effect.OnlyEmpty || !j.applies(rule.OtherRepository) || j.inOwnRepository(v.path) {
		return
	}
	if top := analyze.RepositoryTop(j.m, v.path); top != "" && j.isHistory(v.path, top) {
		j.Refusal = j.gitJudge().HistoryRemoval(top)
	} else {
		j.Refusal = j.gitJudge().Removal(v.path, func(dir string) bool { return !j.isAllowed(dir) && (!v.emptied || dir == v.path || j.empties(dir)) })
	}
	if j.Refusal != nil {
		j.Path = v.path
	}
}

// inOwnRepository is false in a workspace that is no repository, but a folder of them.
func (p *Policy) inOwnRepository(path string) bool {
	return slices.ContainsFunc(p.places().lenient, func(workspace string) bool {
		return p.os.Within(path, workspace) && p.m.Lstat(p.os.Join(workspace, ".git")).Kind != paths.Absent
	})
}

// empties reports whether the effect's wildcard or search takes whatever is in a folder below its root.
func (j *judgement) empties(dir string) bool {
	relative := strings.TrimPrefix(dir[len(j.usualPath(j.effect.Target.Path)):], "/")
	return j.effect.Target.Pick.Empties(relative, j.effect.Recursive)
}
