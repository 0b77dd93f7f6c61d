package agents

import (
	"path/filepath"
	"strings"

	"rmguard/cmd/internal/agents/settings"
)

var opencode = pluginAgent("opencode", firstOpenCodePlugin, Agent{
	majors: []int{1, 2},
	switches: func(h Host, folder string) []Finding {
		return append(variablesSet("OPENCODE_PURE"), firstPluginIgnored(h, folder)...)
	},
	offFlags: []string{"--pure"},
})

func firstOpenCodePlugin(h Host) string {
	return strings.NewReplacer(`"HOOK_PATH"`, compact(h.hookPath()), "DID_NOT_RUN", didNotRun).Replace(pluginFile("opencode_first"))
}

// firstPluginIgnored reports the first release's plugin, unless the OpenCode here is known to load it.
func firstPluginIgnored(h Host, folder string) []Finding {
	file, _ := settings.Read(filepath.Join(folder, recordOf("opencode").File))
	if !sameSource(file.Text, firstOpenCodePlugin(h)) {
		return nil
	}
	version, _ := (&Agent{programs: []string{"opencode2", "opencode"}}).version(h)
	severity := Problem
	switch major, _, _ := strings.Cut(version, "."); major {
	case "0", "1":
		return nil
	case "":
		severity = Warning
	}
	return []Finding{{
		ID: "plugin-outdated", Severity: severity, Fix: "rmguard install opencode", Fixable: true,
		Message: file.Path + " is an earlier release's plugin, which only OpenCode 1 loads",
	}}
}
