package agents

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/agents/settings"
)

// Claude Code's plugin is a second way to the same entries. Claude Code installs and removes it, so this only reads.

const (
	pluginRoot = "${CLAUDE_PLUGIN_ROOT}"
	mendPlugin = "claude plugin uninstall rmguard, then install it again"
)

// claudePluginList has the slots of Claude Code's settings, with entries that start the plugin's own programs.
func claudePluginList() hookList {
	list := claude.registry.(hookList)
	list.entry = func(_ Host, s slot) entry {
		if s.role == noticeRole { // The entries cannot outlive the programs beside them.
			return entry{}
		}
		// On Windows, the program is the one with .exe after this name.
		e := entry{Type: "command", Command: pluginRoot + "/bin/" + s.program(), Args: new(s.arguments()), Timeout: s.seconds()}
		if s.guards() {
			e.OnFailure = "block"
		}
		return e
	}
	return list
}

// pluginInstall is a line of Claude Code's installed_plugins.json.
type pluginInstall struct {
	ProjectPath string `json:"projectPath"` // empty if it is for every project
	InstallPath string `json:"installPath"`
}

// enabledPlugin finds the plugin that Claude Code loads in the working folder, from whichever marketplace.
func enabledPlugin(h Host) (pluginInstall, bool) {
	var installs map[string][]pluginInstall
	plugins := filepath.Join(claude.folder(h), "plugins")
	decodeSetting(filepath.Join(plugins, "installed_plugins.json"), &installs, "plugins")
	files := append([]string{claude.path(h)}, h.projectFiles(claude.facts.ProjectFiles...)...)
	for _, id := range slices.Sorted(maps.Keys(installs)) {
		if enabled, _ := lastSetting(files, "enabledPlugins", id); enabled != "true" || !strings.HasPrefix(id, cliName+"@") {
			continue
		}
		for _, install := range installs[id] {
			if install.ProjectPath == "" || slices.Contains(h.projectFolders(), install.ProjectPath) {
				return install, true
			}
		}
	}
	return pluginInstall{}, false
}

// WithPlugin returns an agent's status with what the plugin adds. Only with prove does it launch the plugin's entries.
func (s Status) WithPlugin(h Host, prove bool) Status {
	if s.Name != claude.Name {
		return s
	}
	install, enabled := enabledPlugin(h)
	if !enabled {
		return s
	}
	path := filepath.Join(install.InstallPath, "hooks", "hooks.json")
	roles, found := inspectPlugin(h, install.InstallPath, path, prove)
	if s.State == NotInstalled {
		s.Findings = slices.DeleteFunc(s.Findings, func(f Finding) bool { return f.ID == "not-installed" })
		s.State, s.Covers, s.Settings = Protected, coversOf(roles), path
		found = slices.Concat(found, claude.switches(h, claude.folder(h)), claude.offFlagsInAliases(h))
		if install.ProjectPath != "" {
			message := "the plugin is installed for " + install.ProjectPath + " only, so other projects are not protected"
			found = append(found, Finding{ID: "project-only", Severity: Warning, Message: message, Fix: "install it with --scope user"})
		}
	}
	// A plugin that fails blocks every call, whatever other entries there are.
	if s.Findings = append(s.Findings, found...); HasProblem(s.Findings) {
		s.State, s.Covers = Unprotected, []Cover{}
	}
	return s
}

func inspectPlugin(h Host, root, path string, prove bool) (roles []role, found []Finding) {
	broken := func(message string) []Finding {
		return []Finding{{ID: "plugin-broken", Severity: Problem, Message: message, Fix: mendPlugin}}
	}
	file, _ := settings.Read(path)
	r, _ := claudePluginList().read(h, file.Text)
	if r == nil {
		return nil, broken(path + " is missing, or has no entry for shell commands")
	}
	for _, p := range r.entries {
		p.argv[0] = strings.Replace(p.argv[0], pluginRoot, root, 1)
		if _, err := exec.LookPath(p.argv[0]); err != nil {
			return nil, broken(p.argv[0] + " is missing or not executable")
		}
		roles = append(roles, p.role)
	}
	if prove {
		found = claude.prove(h, r)
	}
	for i := range found {
		if found[i].Fixable {
			found[i].Message, found[i].Fix, found[i].Fixable = "the plugin: "+found[i].Message, mendPlugin, false
		}
	}
	return roles, found
}
