package agents

import (
	"embed"
	"errors"
	"slices"
	"strings"
)

//go:embed plugins
var pluginFiles embed.FS

func pluginFile(name string) string {
	text, err := pluginFiles.ReadFile("plugins/" + name + ".js")
	if err != nil {
		panic(err) // the names are constants
	}
	return string(text)
}

// plugin is the registry of an agent that has no command hooks: the whole file is ours.
type plugin struct {
	agent string
	// earlier, if set, returns the text that an earlier release wrote, which guards only shell commands.
	earlier func(Host) string
}

// pluginAgent completes an agent that gets a plugin.
func pluginAgent(name string, earlier func(Host) string, a Agent) Agent {
	a.ownFile, a.registry = true, plugin{name, earlier}
	a.payload = `{"agent":"` + name + `","workspace_roots":[$CWD],` + strings.TrimPrefix(usualPayload, "{")
	return described(name, a)
}

// pluginSetUp is all that differs between installations of a plugin.
type pluginSetUp struct {
	Agent     string   `json:"agent"`
	ID        string   `json:"id"`
	Hook      string   `json:"hook"` // absolute, or below the home folder, like CLI
	CLI       string   `json:"cli"`
	Optional  bool     `json:"optional"` // it does nothing where rmguard is not installed
	Tools     []string `json:"tools"`
	GuardMs   int      `json:"guardMs"`
	TurnMs    int      `json:"turnMs"`
	DidNotRun string   `json:"didNotRun"`
}

func (p plugin) source(h Host) string {
	facts := recordOf(p.agent)
	setUp := pluginSetUp{
		Agent: p.agent, ID: cliName, Hook: h.hookPath(), CLI: h.programPath(cliName),
		Tools:   slices.Concat(facts.ShellTools(), facts.FileTools()),
		GuardMs: guardSeconds * 1000, TurnMs: turnSeconds * 1000, DidNotRun: didNotRun,
	}
	if h.Project != "" { // which is loaded beside the user's own
		setUp.ID, setUp.Optional = cliName+"-project", true
	}
	if h.Project != "" || h.portable() {
		setUp.Hook, setUp.CLI = strings.TrimPrefix(usualPath(hookName), "~/"), strings.TrimPrefix(usualPath(cliName), "~/")
	}
	return strings.Replace(pluginFile("common"), "SET_UP", compact(setUp), 1) + pluginFile(p.agent)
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
	r := &registration{current: sameSource(text, p.source(h)), argv: []string{h.hookPath()}}
	if p.earlier != nil && sameSource(text, p.earlier(h)) {
		r.outdated, r.lacks = true, []role{filesRole, promptRole, endRole}
	}
	return r, nil
}

// sameSource overlooks what an editor or a dotfiles repository changes: line ends, and a byte order mark.
func sameSource(a, b string) bool {
	plain := strings.NewReplacer("\r", "", "\ufeff", "")
	return strings.TrimSpace(plain.Replace(a)) == strings.TrimSpace(plain.Replace(b))
}
