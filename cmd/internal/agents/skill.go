package agents

import (
	_ "embed"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/hook/agent"
)

// Skill tells a model to look in rmguard for what is lost, and how.
//
//go:embed skill/SKILL.md
var Skill string

// skillMark tells our skill from one of the user's that has its name.
const skillMark = "Written by `rmguard install`"

func skillFor(h Host) string {
	if h.usualPlace() {
		return Skill
	}
	return strings.NewReplacer(usualPath(cliName), h.TypedProgram(), "~/"+usualFolder, h.Dir).Replace(Skill)
}

// skillPath is "" for an agent that loads no skills. A project gets none, since a colleague may not have rmguard.
func (a *Agent) skillPath(h Host, folder string) string {
	switch {
	case h.Project != "" || a.facts.Skills == agent.NoSkills:
		return ""
	case a.facts.Skills == agent.SharedSkills:
		folder = filepath.Join(h.Home, ".agents")
	}
	return filepath.Join(folder, "skills", cliName, "SKILL.md")
}

// addSkill only notes a failure, since the guard works without the skill.
func (i *Installer) addSkill(a *Agent, folder string) {
	path := a.skillPath(i.host, folder)
	if path == "" {
		return
	}
	err := i.edit(a, folder, path, func(text string) (string, error) {
		if isUsersSkill(text) || sameSource(text, skillFor(i.host)) {
			return text, nil
		}
		return skillFor(i.host), nil
	})
	if err != nil {
		i.note("the skill was not written: %v", err)
	}
}

func isUsersSkill(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.Contains(text, skillMark)
}

// removeSkill leaves a shared skill for as long as another agent that loads it has the hook.
func (i *Installer) removeSkill(a *Agent, folder string) error {
	path := a.skillPath(i.host, folder)
	stillUses := func(other *Agent) bool {
		return other != a && other.skillPath(i.host, other.folder(i.host)) == path && other.isRegistered(i.host)
	}
	if path == "" || slices.ContainsFunc(All(), stillUses) {
		return nil
	}
	return i.removeOwnFile(path, skillMark)
}

func (a *Agent) isRegistered(h Host) bool {
	file, _ := settings.Read(a.path(h))
	r, _ := a.registry.read(h, file.Text)
	return r != nil
}

func (a *Agent) skillFindings(h Host, folder string) []Finding {
	path := a.skillPath(h, folder)
	file, _ := settings.Read(path)
	switch {
	case path == "", isUsersSkill(file.Text), sameSource(file.Text, skillFor(h)):
		return nil
	case file.Exists:
		return []Finding{a.reinstall("skill-outdated", Warning, path+" is not this release's skill")}
	}
	return []Finding{a.reinstall("skill-missing", Warning, path+" is missing, so the agent does not know how to get lost work back")}
}
