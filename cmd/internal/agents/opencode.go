package agents

import (
	_ "embed"
	"errors"
	"path/filepath"
	"strings"
)

var opencode = Agent{
	Name: "opencode", Title: "OpenCode",
	programs: []string{"opencode"},
	folder:   func(h Host) string { return filepath.Join(h.pathFrom("XDG_CONFIG_HOME", ".config"), "opencode") },
	file:     "plugins/rmguard.js",
	ownFile:  true,
	registry: plugin{},
	switches: func(Host, string) []Finding { return variablesSet("OPENCODE_PURE") },
	offFlags: []string{"--pure"},
	payload: `{"agent":"opencode","hook_event_name":"PreToolUse","cwd":$CWD,"workspace_roots":[$CWD],` +
		`"tool_name":"Bash","tool_input":{"command":$COMMAND}}`,
}

//go:embed opencode_plugin.js
var pluginSource string

// plugin is the registry of OpenCode, which has no command hooks: the whole file is ours.
type plugin struct{}

func (plugin) source(h Host) string {
	return strings.NewReplacer(`"HOOK_PATH"`, compact(h.hookPath()), "DID_NOT_RUN", didNotRun).Replace(pluginSource)
}

func (p plugin) add(h Host, text string) (string, error) {
	switch r, _ := p.read(h, text); {
	case r == nil && strings.TrimSpace(text) != "":
		return "", errors.New("rmguard did not write it; rename it")
	case r != nil && r.current:
		return text, nil
	}
	return p.source(h), nil
}

func (plugin) remove(text string) (string, error) {
	if strings.Contains(text, hookName) {
		return "", nil
	}
	return text, nil
}

func (p plugin) read(h Host, text string) (*registration, error) {
	if !strings.Contains(text, hookName) {
		return nil, nil
	}
	// A dotfiles repository may have changed the line ends.
	current := strings.ReplaceAll(text, "\r", "") == strings.ReplaceAll(p.source(h), "\r", "")
	return &registration{current: current, argv: []string{h.hookPath()}}, nil
}
