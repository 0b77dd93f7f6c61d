package agents

import (
	"embed"
	"errors"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"rmguard/hook/agent"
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
	Tools     []string `json:"tools"`    // that are judged
	Harmless  []string `json:"harmless"`
	GuardMs   int      `json:"guardMs"`
	TurnMs    int      `json:"turnMs"`
	DidNotRun string   `json:"didNotRun"`
	Missing   string   `json:"missing"`
}

func (p plugin) setUp(h Host) pluginSetUp {
	facts := recordOf(p.agent)
	setUp := pluginSetUp{
		Agent: p.agent, ID: cliName, Hook: h.hookPath(), CLI: h.programPath(cliName),
		Tools:    slices.Concat(facts.ToolNames(agent.ToolKind.RunsCommand), facts.ToolNames(agent.ToolKind.ChangesFiles)),
		Harmless: agent.HarmlessTools[:],
		GuardMs:  guardSeconds * 1000, TurnMs: turnSeconds * 1000, DidNotRun: didNotRun,
	}
	if h.Project != "" { // which is loaded beside the user's own
		setUp.ID, setUp.Optional = cliName+"-project", true
	} else {
		setUp.Missing = notice(h)
	}
	if h.Project != "" || h.portable() {
		setUp.Hook, setUp.CLI = strings.TrimPrefix(usualPath(hookName), "~/"), strings.TrimPrefix(usualPath(cliName), "~/")
	}
	return setUp
}

func (p plugin) source(h Host) string {
	return strings.Replace(pluginFile("common"), "SET_UP", compact(p.setUp(h)), 1) + pluginFile(p.agent)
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
		r.outdated, r.lacks = true, []role{filesRole, promptRole, endRole, opaqueRole, afterRole}
	}
	if p.isSecondRelease(h, text) {
		r.outdated, r.lacks = true, []role{opaqueRole, afterRole}
	}
	return r, nil
}

const setUpLead = "const setUp = "

// isSecondRelease knows that release's plugin by the hash of its code, and checks that it starts the hook that is here.
func (p plugin) isSecondRelease(h Host, text string) bool {
	var setUp pluginSetUp
	head, rest, _ := strings.Cut(plainSource(text), setUpLead)
	line, code, _ := strings.Cut(rest, "\n")
	if json.Unmarshal([]byte(line), &setUp) != nil {
		return false
	}
	return setUp.Hook == p.setUp(h).Hook && digest(head + code)[:16] == secondReleasePlugins[p.agent]
}

var secondReleasePlugins = map[string]string{
	"amp":      "7a04d4b0d2be26a9",
	"cline":    "3da22faf5c6cda81",
	"opencode": "9ba13837f31701ce",
	"pi":       "20bfb7abe630e42b",
}

func sameSource(a, b string) bool { return plainSource(a) == plainSource(b) }

// plainSource leaves out what an editor or a dotfiles repository changes: line ends, and a byte order mark.
func plainSource(text string) string {
	return strings.TrimSpace(strings.NewReplacer("\r", "", "\ufeff", "").Replace(text))
}
