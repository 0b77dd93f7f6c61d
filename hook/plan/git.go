package plan

import (
	"slices"
	"strings"
	"sync"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/consent"
	"rmguard/hook/gitrules"
	"rmguard/hook/loss"
	"rmguard/hook/places"
	"rmguard/hook/rule"
	"rmguard/hook/turnstate"
	"rmguard/shells"
	"rmguard/shells/paths"
)

func (j *Judge) gitJudge() *gitrules.Judge {
	if j.gitRules != nil {
		return j.gitRules
	}
	dir := config.Dir(j.Machine)
	session := turnstate.Session{Dir: dir, ID: j.Action.Session}
	j.gitRules = &gitrules.Judge{
		Machine:     j.Machine,
		Cwd:         j.Action.Cwd,
		Strict:      j.Settings().Profile == config.Strict,
		InForce:     func(id rule.ID) bool { return !j.disabled(id) },
		IsGenerated: func(path string, isFolder bool) bool { return j.Places.OwnWorth(path, isFolder) != places.Precious },
		IsScratch:   j.Places.IsScratch,
		IsOwn:       (&ownWork{Judge: j}).isOwn,
		TurnBegan:   func() time.Time { return session.Turn().Began },
		Applied:     sync.OnceValue(func() []string { return consent.Applied(dir, j.Action.Session) }),
	}
	return j.gitRules
}

// GitAlias looks up an alias in git's configuration.
func (j *Judge) GitAlias(dir, name string) (string, bool) { return j.gitJudge().Alias(dir, name) }

// GitListing asks git for a list of refs or stashes.
func (j *Judge) GitListing(call *shells.Invocation) (string, bool) { return j.gitJudge().Listing(call) }

func (j *judgement) git() {
	outcome := j.gitJudge().Outcome(j.Effect)
	j.Refusal, j.Unlisted, j.Scope, j.Applies = outcome.Refusal, outcome.Unlisted, outcome.Scope, outcome.Applies
	for _, lost := range outcome.Losses {
		if lost.Content != nil {
			j.loseContent(lost.Path, lost.Content)
		} else {
			j.lose(lost.Path, lost.InPlace, lost.Perhaps)
		}
	}
	for _, path := range outcome.Removes {
		v := victim{path: path, kind: j.Machine.Lstat(path).Kind}
		j.removeFromGuard(v)
		j.removeListed(v)
		j.removeAboveGuard(v)
	}
}

// nameVersions gives a version from git's objects a name of its own, where the action loses the file on the disk too.
func (p *Plan) nameVersions() {
	var versions []*loss.Loss
	for i := range p.Findings {
		for k := range p.Findings[i].Losses {
			if lost := &p.Findings[i].Losses[k]; lost.Content != nil {
				versions = append(versions, lost)
			}
		}
	}
	for _, version := range versions {
		takesFile := func(lost loss.Loss) bool { return lost.Content == nil && p.os.Within(version.Path, lost.Path) }
		isTaken := slices.ContainsFunc(p.Findings, func(f Finding) bool { return slices.ContainsFunc(f.Losses, takesFile) })
		if isTaken && p.Machine.Lstat(version.Path).Kind != paths.Absent {
			version.Path += "~git"
		}
	}
}

// removeRepository applies other-repository to the repositories that a victim is, holds, or is the history of.
func (j *judgement) removeRepository(v victim) {
	if v.kind != paths.Dir || !j.Recursive && !v.emptied || j.OnlyEmpty {
		return
	}
	if !j.applies(rule.OtherRepository) || j.Places.InOwnRepository(v.path) {
		return
	}
	if top := paths.RepositoryTop(j.Machine, v.path); top != "" && j.isGitHistory(v.path, top) {
		j.Refusal = j.gitJudge().HistoryRemoval(top)
	} else {
		j.Refusal = j.gitJudge().Removal(v.path, func(dir string) bool {
			return !j.isAllowed(dir) && (!v.emptied || dir == v.path || j.empties(dir))
		})
	}
	if j.Refusal != nil {
		j.Path = v.path
	}
}

func (j *Judge) isGitHistory(path, top string) bool {
	return j.os.Within(path, j.os.Join(top, ".git")) && j.Places.IsHistory(path, top)
}

// empties reports whether the effect's wildcard or search takes whatever is in a folder below its root.
func (j *judgement) empties(dir string) bool {
	relative := strings.TrimPrefix(dir[len(j.usualPath(j.Target.Path)):], "/")
	return j.Target.Pick.Empties(relative, j.Recursive)
}
