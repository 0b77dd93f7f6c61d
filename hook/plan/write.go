package plan

import (
	"strings"

	"rmguard/hook/agent"
	"rmguard/hook/loss"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// write judges a change to files' contents, which is ordinary work nearly everywhere.
func (j *judgement) write() {
	target := j.Target
	if target.Path == "" {
		return
	}
	path := j.usualPath(target.Path)
	j.writeToGuard(path)
	switch {
	case j.Kind == shells.Change:
		if j.Text != "" && target.Pick == nil { // an append can break settings too
			j.replaceSettings(path)
		}
	case target.Inside:
		j.replaceReadOnly(path)
	case target.Pick != nil && !j.Perhaps:
		j.replaceMatches(path)
	case target.Pick == nil:
		j.replace(path, target.Kind)
	}
}

func (j *judgement) replaceMatches(root string) {
	if guard := j.Places.Guard(); j.Places.Holds(root, guard) {
		if relative := strings.TrimPrefix(guard[len(root):], "/"); j.Target.Pick.Takes(relative, paths.Dir) {
			j.writeToGuard(guard)
		}
	}
	j.finder().Search(j.Effect, j.guarded(nil), func(match loss.Match) bool {
		j.writeToGuard(match.Path)
		j.replace(match.Path, match.Kind)
		return j.Refusal == nil
	})
}

// replace judges the loss of one file's contents. A folder that is replaced whole is as good as removed.
func (j *judgement) replace(path string, kind paths.Kind) {
	if kind == paths.Dir {
		if j.Recursive {
			j.remove(victim{path: path, kind: kind})
		}
		return
	}
	j.replaceSettings(path)
	if j.Machine.Lstat(path).Kind == paths.Absent {
		return
	}
	j.replaceReadOnly(path)
	if kind == paths.File && !j.isAllowed(path) && j.Places.IsKey(path) {
		j.refuse(rule.ProtectedPath, path, "would write over "+j.os.Native(path)+", a private key", "Write the new key to a new file name.")
	}
}

func (j *judgement) replaceReadOnly(path string) {
	if _, listed := j.listedAround(path, j.config.ReadOnly); listed {
		j.refuse(rule.ProtectedPath, path, "would write over "+j.os.Native(path)+", which the config makes read-only",
			"Write to a new file, and tell the user what to change.")
	}
}

// discards holds what a git command would lose to the config's lists and to self-protection. A rule of git's own may
// have refused already, but a suspension or the agent's dialog would lift that one.
func (j *judgement) discards() {
	byPlace := judgement{Judge: j.Judge, Finding: &Finding{Effect: j.Effect}}
	for _, lost := range j.Losses {
		if lost.Perhaps || lost.Content != nil {
			continue
		}
		v := victim{path: lost.Path, kind: lost.Kind}
		if byPlace.removeFromGuard(v); lost.InPlace {
			byPlace.replaceReadOnly(v.path)
		} else {
			byPlace.removeListed(v)
			byPlace.removeAboveGuard(v)
		}
	}
	if byPlace.Refusal != nil && (j.Refusal == nil || byPlace.Refusal.Rule == rule.SelfProtection) {
		j.Refusal, j.Path = byPlace.Refusal, byPlace.Path
	}
}

// WriteGuard judges the files that rmguard's own commands put back when an agent, which works in cwd, runs them. The
// function takes a canonical path, and returns nil if it may be written or removed.
func WriteGuard(m paths.Machine, cwd string) func(path string) *rule.Refusal {
	j := newJudge(m, agent.Action{Cwd: cwd})
	j.Settings()
	return func(path string) *rule.Refusal {
		work := judgement{Judge: j, Finding: &Finding{Effect: &shells.Effect{Kind: shells.Run}}}
		work.restoreOver(path)
		return work.Refusal
	}
}

// restoreOver judges the return of an old version, of which nothing is known.
func (j *judgement) restoreOver(typed string) {
	place := paths.Resolve(j.Machine, typed, typed, false)
	path := j.usualPath(place.Path)
	j.writeToGuard(path)
	if place.Kind == paths.Dir {
		return
	}
	if j.Places.IsAgentSettings(path) || j.isProjectConfig(path) {
		j.refuse(rule.SelfProtection, path, "would put back "+j.os.Native(path)+", whose settings can switch rmguard off", leaveItToUser)
	}
	j.replace(path, place.Kind)
}
