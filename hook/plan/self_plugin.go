package plan

import (
	"slices"
	"strings"

	"rmguard/shells"
)

// pluginMark begins the plugin's name in Claude Code's settings, whatever its marketplace.
const pluginMark = "rmguard@"

// switchesPluginOff is true of Claude Code's own commands that disable or remove rmguard's plugin.
func switchesPluginOff(call *shells.Invocation) bool {
	if call.Program != "claude" {
		return false
	}
	args := readArguments(call.Args)
	has := func(words ...string) bool {
		return slices.ContainsFunc(args.words, func(word string) bool { return slices.Contains(words, word) })
	}
	if !has("plugin", "plugins") || !has("disable", "uninstall", "remove", "rm") || args.isOn("--help") {
		return false
	}
	return args.isOn("--all") || args.isOn("-a") || slices.ContainsFunc(args.words, func(word string) bool {
		return word == "rmguard" || strings.HasPrefix(word, pluginMark) || isUnknown(word)
	})
}
