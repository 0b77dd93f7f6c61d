package places

import (
	"strings"

	"rmguard/hook/agent"
	"rmguard/shells/paths"
)

// PluginPart is what PluginFiles are called.
const PluginPart = "part of rmguard's plugin for Claude Code"

const maxMarketplaces = 100

// PluginFiles lists what the plugin stops running without: its folders, and Claude Code's records of it.
func (p *Map) PluginFiles() []string {
	if p.plugin != nil {
		return p.plugin
	}
	p.plugin = []string{}
	if root, _ := p.m.Getenv("CLAUDE_PLUGIN_ROOT"); root != "" {
		p.plugin = append(p.plugin, p.Real(p.os.Clean(root)))
	}
	for _, folder := range agent.Claude.Record().SettingsFolders(p.m) {
		plugins := p.os.Join(folder, "plugins")
		marketplaces, _ := p.m.List(p.os.Join(plugins, "cache"), maxMarketplaces)
		for _, marketplace := range marketplaces {
			own := "cache/" + marketplace.Name + "/rmguard"
			if p.m.Lstat(p.os.Join(plugins, own)).Kind == paths.Absent {
				continue
			}
			for _, name := range []string{own, "marketplaces/" + marketplace.Name, "installed_plugins.json", "known_marketplaces.json"} {
				p.plugin = append(p.plugin, p.Real(p.os.Join(plugins, name)))
			}
		}
	}
	return p.plugin
}

// InPlugin reports whether a path is one of PluginFiles, or lies in one. It spares most paths the look at the disk.
func (p *Map) InPlugin(path string) bool {
	if !strings.Contains(p.os.Fold(path), "plugin") {
		return false
	}
	for _, part := range p.PluginFiles() {
		if p.Holds(part, path) {
			return true
		}
	}
	return false
}
