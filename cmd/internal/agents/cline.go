package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

var cline = pluginAgent("cline", nil, Agent{
	majors:   []int{3},
	switches: clinePluginDisabled,
})

func clinePluginDisabled(_ Host, folder string) []Finding {
	data := cmp.Or(os.Getenv("CLINE_DATA_DIR"), filepath.Join(folder, "data"))
	path := cmp.Or(os.Getenv("CLINE_GLOBAL_SETTINGS_PATH"), filepath.Join(data, "settings", "global-settings.json"))
	var disabled []string
	decodeSetting(path, &disabled, "disabledPlugins")
	if !slices.Contains(disabled, filepath.Join(folder, recordOf("cline").File)) {
		return nil
	}
	return []Finding{switchedOff(path+" lists the plugin in disabledPlugins", "take it out of that list")}
}
