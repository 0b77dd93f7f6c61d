package plan

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/places"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

const (
	maxSettingsSize = 4 << 20
	leaveItToUser   = "Tell the user what you want changed; `rmguard status` and `rmguard config` show how things stand."
)

// settingsText returns "" for what cannot be read.
func (j *Judge) settingsText(path string) string {
	contents, _ := j.Machine.ReadFile(path, maxSettingsSize)
	return string(contents)
}

// keepsHookOn reports whether the hook stops running without a file. Codex keeps its trust beside its hooks.
func (j *Judge) keepsHookOn(path string) bool {
	if !j.Places.IsAgentSettings(path) {
		return false
	}
	text := j.settingsText(path)
	return namesHook(text) || j.os.Base(path) == "config.toml" && namesHook(j.settingsText(j.os.Join(j.os.Parent(path), "hooks.json")))
}

// isProjectConfig is true of the file that governs a workspace, and of one that would if it were made.
func (j *Judge) isProjectConfig(path string) bool {
	if !j.os.Same(j.os.Base(path), config.ProjectFile) {
		return false
	}
	dir := j.os.Parent(path)
	isRepository := j.Machine.Lstat(j.os.Join(dir, ".git")).Kind != paths.Absent && !j.Places.IsScratch(dir)
	started := j.Places.Real(cmp.Or(j.Action.Workspace, j.Action.Cwd))
	return isRepository || j.os.Same(dir, started) || slices.Contains(j.Places.Workspaces(), dir)
}

func (j *judgement) removeFromGuard(v victim) {
	switch {
	case j.Places.InGuard(v.path):
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "in "+places.GuardFolder), leaveItToUser)
	case j.Places.InPlugin(v.path):
		j.refuse(rule.SelfProtection, v.path, j.harm(v, places.PluginPart), leaveItToUser)
	case v.kind != paths.File && v.kind != paths.Link:
	case j.keepsHookOn(v.path):
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "which keeps rmguard's hook on"), leaveItToUser)
	case j.isProjectConfig(v.path):
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "the project's own rmguard settings"), leaveItToUser)
	}
}

// removeAboveGuard comes after the other rules, which say better what is at stake, and holds whatever they allow.
func (j *judgement) removeAboveGuard(v victim) {
	if v.kind != paths.Dir && v.kind != paths.Link || !j.applies(rule.SelfProtection) {
		return
	}
	if guard := j.Places.Guard(); j.Places.Holds(v.path, guard) && j.Machine.Lstat(guard).Kind != paths.Absent {
		j.refuse(rule.SelfProtection, v.path, j.harm(v, "which holds "+places.GuardFolder), leaveItToUser)
	}
	for _, part := range j.Places.PluginFiles() {
		if j.Places.Holds(v.path, part) && (!v.emptied || j.empties(part)) {
			j.refuse(rule.SelfProtection, v.path, j.harm(v, "which holds "+places.PluginPart), leaveItToUser)
		}
	}
	for _, file := range j.Places.HookFiles() {
		if j.Places.Holds(v.path, file) && (!v.emptied || j.empties(j.os.Parent(file))) && namesHook(j.settingsText(file)) {
			j.refuse(rule.SelfProtection, v.path, j.harm(v, "which holds the settings that keep rmguard's hook on"), leaveItToUser)
		}
	}
}

func (j *judgement) writeToGuard(path string) {
	if j.Places.InGuard(path) {
		j.refuse(rule.SelfProtection, path, "would write to "+j.os.Native(path)+", in "+places.GuardFolder, leaveItToUser)
	} else if j.Places.InPlugin(path) {
		j.refuse(rule.SelfProtection, path, "would write to "+j.os.Native(path)+", "+places.PluginPart, leaveItToUser)
	}
}

// replaceSettings judges new contents for a project's config or an agent's settings.
func (j *judgement) replaceSettings(path string) {
	if !j.applies(rule.SelfProtection) || j.Kind == shells.Run || j.Perhaps {
		return
	}
	switch {
	case j.isProjectConfig(path):
		if after, known := j.newText(path); !known {
			j.refuse(rule.SelfProtection, path, "would change "+j.os.Native(path)+" in a way that cannot be worked out",
				"To protect more, use `rmguard protect --project PATH`. Leave other changes to the user.")
		} else if how := j.loosening(path, after); how != "" {
			j.refuse(rule.SelfProtection, path, "would loosen "+j.os.Native(path)+": "+how, leaveItToUser)
		}
	case j.Places.IsAgentSettings(path):
		if j.switchesHookOff(path) {
			j.refuse(rule.SelfProtection, path, "would change "+j.os.Native(path)+" so that rmguard's hook may no longer run", leaveItToUser)
		}
	}
}

// switchesHookOff goes by the new text where that is known, and else by what the change speaks of.
func (j *judgement) switchesHookOff(path string) bool {
	if after, known := j.newText(path); known {
		return weakensHook(j.os.Base(path), j.settingsText(path), after)
	}
	said := j.Action.Command
	if j.change != nil {
		if j.change.Partial && j.keepsHookOn(path) {
			return true
		}
		for _, edit := range j.change.Edits {
			said += edit.Old + edit.New
		}
	}
	said = strings.ToLower(strings.ReplaceAll(said, j.os.Base(path), ""))
	if strings.Contains(said, "disableallhooks") {
		return true
	}
	speaksOfHook := strings.Contains(said, "rmguard") || strings.Contains(said, "hook") || strings.Contains(said, "tooluse") ||
		strings.Contains(said, "enabledplugins")
	return j.keepsHookOn(path) && (speaksOfHook || isOurs(j.os.Base(path)))
}

// newText returns what an overwrite leaves in a file.
func (j *judgement) newText(path string) (text string, known bool) {
	switch {
	case j.change != nil:
		return j.change.Apply(j.settingsText(cmp.Or(j.From, path)))
	case j.Kind == shells.Change:
		return j.settingsText(path) + j.Text, !strings.Contains(j.Text, shells.Unknown)
	case j.Target.Pick != nil:
		source := j.From + path[min(len(j.Target.Path), len(path)):]
		return j.settingsText(source), j.From != "" && j.Machine.Lstat(source).Kind == paths.File
	case strings.Contains(j.Text, shells.Unknown) && j.From != "":
		return j.settingsText(j.From), j.Machine.Lstat(j.From).Kind == paths.File
	}
	return j.Text, !strings.Contains(j.Text, shells.Unknown)
}
