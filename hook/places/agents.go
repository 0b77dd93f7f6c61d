package places

import (
	"slices"
	"strings"

	"rmguard/hook/agent"
	"rmguard/shells/paths"
)

// agentFolders lists every folder in which an agent may keep its settings.
func (p *Map) agentFolders() []string {
	if p.agents == nil {
		p.agents = make([]string, 0, 2*len(agent.All()))
		for _, record := range agent.All() {
			for _, folder := range record.SettingsFolders(p.m) {
				p.agents = append(p.agents, p.Real(folder))
			}
		}
	}
	return p.agents
}

const maxProfiles = 1000

// HookFiles lists the files in which an agent's settings may hold the hook, the user's and the workspace's. They need
// not exist, and may be links.
func (p *Map) HookFiles() []string {
	if p.hookFiles != nil {
		return p.hookFiles
	}
	for _, record := range agent.All() {
		for _, name := range record.ProjectFiles {
			for _, project := range p.settingsProjects() {
				p.hookFiles = append(p.hookFiles, p.os.Join(project, name))
			}
		}
		if record.File == "" {
			continue
		}
		for _, folder := range record.SettingsFolders(p.m) {
			real := p.Real(folder)
			if p.m.Lstat(real).Kind != paths.Absent {
				p.addHookFiles(record, real)
			}
			if real != folder { // the link to it matters as much
				p.hookFiles = append(p.hookFiles, p.os.Join(folder, record.File))
			}
		}
	}
	return p.hookFiles
}

func (p *Map) addHookFiles(record *agent.Record, folder string) {
	file := p.os.Join(folder, record.File)
	if p.hookFiles = append(p.hookFiles, file); p.m.Lstat(file).Kind == paths.Link {
		p.hookFiles = append(p.hookFiles, paths.Resolve(p.m, file, file, true).Path)
	}
	if record.Profiles == "" {
		return
	}
	profiles := p.os.Join(folder, record.Profiles)
	entries, _ := p.m.List(profiles, maxProfiles)
	for _, entry := range entries {
		p.hookFiles = append(p.hookFiles, p.os.Join(profiles, entry.Name+"/"+record.File))
	}
}

// settingsProjects are the folders from which an agent reads a project's settings.
func (p *Map) settingsProjects() []string {
	if started := p.Real(p.started); started != "" && !slices.Contains(p.workspaces, started) {
		return append(p.Workspaces(), started)
	}
	return p.workspaces
}

// Codex keeps its trust in the hook, and the switch for all hooks, in a file beside the hook's own.
const codexHooks, codexSettings = "hooks.json", "config.toml"

// IsAgentSettings tells an agent's real settings, also behind a link, from a copy or a test's fixture.
func (p *Map) IsAgentSettings(path string) bool {
	if !p.mayBeSettings(p.os.Fold(p.os.Base(path))) {
		return false
	}
	isAt := func(file string) bool {
		return p.os.Same(path, file) || p.os.Same(path, paths.Resolve(p.m, file, file, true).Path)
	}
	return slices.ContainsFunc(p.HookFiles(), func(file string) bool {
		folder, isCodex := strings.CutSuffix(file, codexHooks)
		return isAt(file) || isCodex && isAt(folder+codexSettings)
	})
}

// mayBeSettings spares most files the look at every agent's folder. A link may lead to settings of any name.
func (p *Map) mayBeSettings(name string) bool {
	return hasSuffix(name, ".json .jsonc .toml .yaml .yml") || slices.ContainsFunc(agent.All(), func(record *agent.Record) bool {
		return p.os.Same(name, record.File[strings.LastIndexByte(record.File, '/')+1:])
	})
}
