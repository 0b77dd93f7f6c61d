package plan

import (
	"testing"

	"rmguard/hook/rule"
)

func TestThePluginStaysOn(t *testing.T) {
	const file, plugins = "~/.claude/settings.json", "~/.claude/plugins"
	const hook = plugins + "/cache/team/rmguard/1.0.0/bin/rmguard-hook"
	s := setting{files: map[string]string{
		file: `{"model": "opus", "enabledPlugins": {"lint@team": true, "rmguard@team": true}}`,
		hook: "x", plugins + "/cache/team/lint/1.0.0/x": "x", plugins + "/installed_plugins.json": "{}",
	}}
	s.refuses(t, rule.SelfProtection, "rm "+hook, "echo > "+hook, "rm -r "+plugins, "rm -r "+plugins+"/cache/*", "rm "+file,
		write(plugins+"/installed_plugins.json", "[]"), write(file, "{}"), edit(file, `"rmguard@team": true`, `"rmguard@team": false`),
		write(".claude/settings.local.json", `{"enabledPlugins": {"rmguard@team": false}}`), "jq 'del(.enabledPlugins)' "+file+" > /tmp/s && mv /tmp/s "+file,
		"claude plugin disable rmguard@team", "claude plugin uninstall -s user rmguard", "claude plugin disable --all", "claude plugin marketplace remove rmguard")
	s.passes(t, edit(file, "opus", "sonnet"), edit(file, `"lint@team": true`, `"lint@team": false`), "rm -r "+plugins+"/cache/team/lint",
		"claude plugin disable lint", "claude plugin update rmguard")
}
