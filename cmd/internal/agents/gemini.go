package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"rmguard/cmd/internal/agents/settings"
)

var gemini = described("gemini", Agent{
	majors:   []int{0},
	registry: geminiHooks,
	switches: geminiSwitches,
})

var geminiHooks = hookList{
	facts: recordOf("gemini"), format: settings.JSON{Comments: true}, grouped: true, anchored: true,
	entry: func(h Host, s slot) entry {
		return entry{Type: "command", Command: systemCommand(h, s), Timeout: s.seconds() * 1000}
	},
	launch: inBashAfterExpansion,
}

func geminiSwitches(h Host, folder string) []Finding {
	user := filepath.Join(folder, "settings.json")
	system := h.systemFile("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "/etc/gemini-cli/settings.json",
		"/Library/Application Support/GeminiCli/settings.json", `C:\ProgramData\gemini-cli\settings.json`)
	files := slices.Concat([]string{user}, h.projectFiles(".gemini/settings.json"), []string{system})
	found := settingIs("false", files, "hooksConfig", "enabled")

	file, _ := settings.Read(user)
	ours, _ := geminiHooks.find(file.Text)
	for _, path := range slices.Compact(files) {
		var disabled []string
		decodeSetting(path, &disabled, "hooksConfig", "disabled")
		if slices.ContainsFunc(ours, func(p place) bool { return slices.Contains(disabled, cmp.Or(p.Name, p.Command)) }) {
			found = append(found, switchedOff(path+" lists the hook in hooksConfig.disabled", "take it out of that list"))
		}
	}
	if enabled, _ := lastSetting([]string{user, system}, "security", "folderTrust", "enabled"); enabled != "false" {
		found = append(found, geminiFolderTrust(h, folder)...)
	}
	return found
}

// geminiFolderTrust matters because Gemini CLI skips even the user's hooks in a folder that it does not trust.
func geminiFolderTrust(h Host, folder string) []Finding {
	switch trust := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case trust == "false":
		return []Finding{switchedOff("GEMINI_CLI_TRUST_WORKSPACE is false, and Gemini CLI runs no hooks in an untrusted folder", "unset it")}
	case os.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return variablesSet("GEMINI_RESTRICTED_MODE")
	case trust == "true":
		return nil
	}
	var rules map[string]string
	decodeSetting(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(folder, "trustedFolders.json")), &rules)
	var longest string
	for path, level := range rules {
		top := path
		if level == "TRUST_PARENT" {
			top = filepath.Dir(path)
		}
		if below, err := filepath.Rel(resolved(top), resolved(h.Work)); err == nil && filepath.IsLocal(below) && len(path) > len(longest) {
			longest = path
		}
	}
	finding := Finding{ID: "untrusted-folder", Fix: "trust the folder in Gemini CLI, with /permissions"}
	switch rules[longest] {
	case "DO_NOT_TRUST":
		finding.Severity, finding.Message = Problem, "Gemini CLI does not trust "+longest+", and runs no hooks there"
	case "":
		finding.Severity, finding.Message = Warning, "Gemini CLI runs hooks only in folders that you trust, and has yet to ask about "+h.Work
	default:
		return nil
	}
	return []Finding{finding}
}
