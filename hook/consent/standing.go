package consent

import (
	"slices"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// Standing names the person's standing word that would lift all the objections, or is "". It changes nothing.
func Standing(m paths.Machine, action *agent.Action, objections []Objection, now time.Time) string {
	dir := config.Dir(m)
	if dir == "" {
		return ""
	}
	_, suspended := SuspendedUntil(dir, now)
	if suspended && !slices.ContainsFunc(objections, func(o Objection) bool { return o.Refusal.Rule == rule.SelfProtection }) {
		return "a suspension"
	}
	request := Request{Command: action.Text(), Cwd: action.Cwd, Workspace: action.Workspace, Dialect: action.Dialect}
	var needs []need
	for _, o := range objections {
		needs = append(needs, needOf(m, request, o))
	}
	if len(notLasting(m.OS(), dir, request, needs)) == 0 {
		return "a lasting allowance"
	}
	return ""
}
