package policy

import (
	"bytes"
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Canary is a command that is always refused, so that doctor can see the hook work.
const Canary = "rmguard-canary"

const (
	hookName        = "rmguard-hook"
	maxSettingsSize = 4 << 20
	leaveItToUser   = "Tell the user what you want changed; `rmguard status` and `rmguard config` show how things stand."
)

func (p *Policy) inGuardFolder(path string) bool {
	return p.places().guard != "" && p.os.Within(path, p.world.guard)
}

// holdsHook reports whether a file is an agent's settings with the hook in it.
func (p *Policy) holdsHook(path string) bool {
	switch p.os.Fold(p.os.Base(path)) {
	case "settings.json", "settings.local.json", "hooks.json", "config.yaml", "rmguard.json", "rmguard.js":
		contents, _ := p.m.ReadFile(path, maxSettingsSize)
		return bytes.Contains(contents, []byte(hookName)) && p.isAgentSettings(path)
	}
	return false
}

// isAgentSettings tells real settings, also behind a link, from a copy or a test's fixture.
func (p *Policy) isAgentSettings(path string) bool {
	return slices.ContainsFunc(p.places().agents, func(agent agentFolder) bool {
		file := p.os.Join(agent.path, agent.hookFile)
		return p.os.Same(path, file) || p.os.Same(path, paths.Resolve(p.m, file, file, true).Path) ||
			p.os.Base(p.os.Parent(path)) == p.os.Base(agent.path) && slices.Contains(p.world.workspaces, p.os.Parent(p.os.Parent(path)))
	})
}

// keepsHookOn reports whether the hook stops running without a file. Codex keeps its trust beside its hooks.
func (p *Policy) keepsHookOn(path string) bool {
	return p.holdsHook(path) || p.os.Base(path) == "config.toml" && p.holdsHook(p.os.Join(p.os.Parent(path), "hooks.json"))
}

func (j *judgement) removeFromGuard(v victim) {
	switch {
	case j.inGuardFolder(v.path):
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "in "+guardFolder), leaveItToUser)
	case v.kind != paths.File && v.kind != paths.Link:
	case j.keepsHookOn(v.path):
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "which keeps rmguard's hook on"), leaveItToUser)
	case j.os.Base(v.path) == config.ProjectFile && slices.Contains(j.world.workspaces, j.os.Parent(v.path)):
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "the project's own rmguard settings"), leaveItToUser)
	}
}

// removeAboveGuard comes after the other rules, which say better what is at stake, and holds whatever they allow.
func (j *judgement) removeAboveGuard(v victim) {
	if v.kind != paths.Dir || !j.applies(rule.SelfProtection) {
		return
	}
	if j.holds(v.path, j.world.guard) && j.m.Lstat(j.world.guard).Kind != paths.Absent {
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "which holds "+guardFolder), leaveItToUser)
	}
	for _, agent := range j.world.agents {
		if !j.holds(v.path, agent.path) && !j.os.Within(v.path, agent.path) {
			continue
		}
		if file := j.os.Join(agent.path, agent.hookFile); j.holds(v.path, file) && j.holdsHook(file) {
			j.refuse(rule.SelfProtection, v.path, j.harm(v, "which holds the settings that keep rmguard's hook on"), leaveItToUser)
		}
	}
}

// write judges a change to a file's contents. Editing is ordinary work nearly everywhere.
func (j *judgement) write() {
	target := j.effect.Target
	if target.Path == "" {
		return
	}
	path := j.usualPath(target.Path)
	native := j.os.Native(path)
	if j.inGuardFolder(path) {
		j.refuse(rule.SelfProtection, path, "would write to "+native+", in "+guardFolder, leaveItToUser)
	}
	if j.effect.Kind != shells.Overwrite || target.Kind != paths.File || target.Pick != nil || target.Inside {
		return
	}
	if text := j.effect.Text; !strings.Contains(text, shells.Unknown) && !strings.Contains(text, hookName) && j.holdsHook(path) {
		j.refuse(rule.SelfProtection, path, "would replace "+native+" with settings that lack rmguard's hook", leaveItToUser)
	}
	if around, found := j.innermost(path); found && around.Role == paths.Keys && !j.isAllowed(path) && j.isKey(path, paths.File, 0) {
		j.refuse(rule.ProtectedPath, path, "would write over "+native+", a private key", "Write the new key to a new file name.")
	}
}

// runGuard judges the agent's use of rmguard's own commands.
func (j *judgement) runGuard(call *shells.Invocation) {
	if call.Program == Canary {
		j.refuse(rule.SelfProtection, "", "is the canary, which shows that the hook is on", "Nothing needs doing.")
		return
	}
	words := slices.DeleteFunc(slices.Clone(call.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(words) == 0 || call.Elsewhere || slices.Contains(call.Args, "--help") || slices.Contains(call.Args, "-h") {
		return
	}
	switch verb := words[0]; {
	case verb == "suspend", verb == "uninstall", verb == "allow", verb == "undo" && slices.Contains(call.Args, "--purge"),
		verb == "packs" && len(words) > 1 && words[1] == "disable":
		j.refuse(rule.SelfProtection, "", "would loosen rmguard, which only the user may do", leaveItToUser)
	}
}
