package trash

import (
	"cmp"
	"os"
	"slices"
	"time"

	"rmguard/hook"
	"rmguard/hook/config"
	"rmguard/hook/consent"
	"rmguard/hook/journal"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// LoadGuard makes the guard for this process's folder, from the user's and the project's settings.
func LoadGuard(m paths.Machine) (Guard, error) {
	var workspace, cwd string
	if native, err := os.Getwd(); err == nil {
		cwd = m.OS().Clean(native)
	}
	if project, _ := m.Getenv("CLAUDE_PROJECT_DIR"); m.OS().IsAbs(project) {
		workspace = m.OS().Clean(project)
	}
	before := paths.Cached(m)
	settings, err := config.Load(before, config.ProjectDir(before, cmp.Or(workspace, cwd)))
	if err != nil {
		return Guard{}, err
	}

	// Scripts and test suites go into a temp folder and then remove it, so such a folder is no workspace. A repository
	// there may still be one: it can go, but only to the trash.
	places := plan.NewJudge(before, settings, workspace, "")
	worth, worthCwd := places, ""
	if cwd != "" && !places.IsRegenerable(paths.Resolve(before, cwd, ".", true).Path) {
		places = plan.NewJudge(before, settings, workspace, cwd)
		worth, worthCwd = places, cwd
	} else if cwd != "" && paths.RepositoryTop(before, cwd) != "" {
		worth, worthCwd = plan.NewJudge(before, settings, workspace, cwd), cwd
	}
	judge := func(path string, recursive bool) *rule.Refusal {
		if refusal := places.Removal(path, recursive); refusal != nil && !isOverridden(m, path, refusal.Rule) {
			return refusal
		}
		return nil
	}
	keep := func(program string, paths []string, mayStay bool) {
		hook.Keep(m, hook.Removal{Program: program, Workspace: workspace, Cwd: worthCwd, Paths: paths, MayStay: mayStay})
	}
	return Guard{Machine: m, Cwd: cwd, Judge: judge, Regenerable: worth.IsRegenerable, Keep: keep}, nil
}

// isOverridden keeps the user's word good for the programs that an allowed command starts.
func isOverridden(m paths.Machine, path string, id rule.ID) bool {
	dir, now := config.Dir(m), time.Now()
	if _, suspended := consent.SuspendedUntil(dir, now); suspended && id != rule.SelfProtection {
		return true
	}
	covers := func(shown string) bool { return shown != "" && m.OS().Within(path, shown) }
	return slices.ContainsFunc(consent.InUse(dir, now), func(r consent.Request) bool {
		verdict := hook.Check(m, hook.Request{Command: r.Command, Dialect: r.Dialect, Cwd: r.Cwd, Workspace: r.Workspace})
		return slices.ContainsFunc(verdict.Findings, func(f hook.Finding) bool {
			return f.Refusal != nil && (covers(f.Path) || covers(f.Target.Path))
		})
	})
}

// Log records that program refused to remove a path.
func (g Guard) Log(program, path string, refusal *rule.Refusal) {
	native := g.Machine.OS().Native
	journal.Append(config.Dir(g.Machine), journal.Event{
		Kind: journal.Refused, Agent: program, Rule: refusal.Rule, Cwd: native(g.Cwd), Path: native(path), Reason: refusal.Why,
	})
}
