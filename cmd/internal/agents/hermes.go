package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-yaml"

	"rmguard/cmd/internal/agents/settings"
)

var hermes = Agent{
	Name: "hermes", Title: "Hermes Agent",
	programs: []string{"hermes"},
	folder: func(h Host) string {
		if h.windows() && os.Getenv("HERMES_HOME") == "" {
			return filepath.Join(h.pathFrom("LOCALAPPDATA", "AppData", "Local"), "hermes")
		}
		return h.pathFrom("HERMES_HOME", ".hermes")
	},
	file: "config.yaml",
	registry: hookList{
		format: settings.YAML{}, event: hermesEvent,
		entry: func(h Host, options []string) entry {
			program := posixWord(h.hookPath())
			if h.windows() {
				program = `"` + h.hookPath() + `"`
			}
			return entry{Matcher: "terminal", Command: joinWords(program, options), Timeout: timeoutSeconds, HermesFailClosed: true}
		},
		launch: withoutShell,
	},
	consent:  hermesAllowlist{},
	switches: func(Host, string) []Finding { return variablesSet("HERMES_SAFE_MODE") },
	payload:  `{"session_id":"doctor","cwd":$CWD,"hook_event_name":"pre_tool_call","tool_name":"terminal","tool_input":{"command":$COMMAND}}`,
}

const hermesEvent = "pre_tool_call"

// hermesAllowlist is the consent that Hermes asks for at a terminal. Without one it skips the hook instead.
type hermesAllowlist struct{}

type approval struct {
	Event   string `json:"event"`
	Command string `json:"command"`
}

func approvals(text string) ([]approval, error) {
	if err := (settings.JSON{}).Check(text); err != nil {
		return nil, err
	}
	items, err := settings.JSON{}.Items(text, "approvals")
	list := make([]approval, len(items))
	for i, item := range items {
		_ = json.Unmarshal([]byte(item), &list[i])
	}
	return list, err
}

func (hermesAllowlist) file(folder string) string {
	return filepath.Join(folder, "shell-hooks-allowlist.json")
}

func (c hermesAllowlist) granted(_ Host, folder string, r *registration) bool {
	file, _ := settings.Read(c.file(folder))
	list, _ := approvals(file.Text)
	var config struct {
		AutoAccept bool `yaml:"hooks_auto_accept"`
	}
	file, _ = settings.Read(filepath.Join(folder, "config.yaml"))
	_ = yaml.Unmarshal([]byte(file.Text), &config)
	return config.AutoAccept || slices.Contains(list, approval{hermesEvent, r.Command})
}

func (hermesAllowlist) possible(Host, string) error { return nil }

func (c hermesAllowlist) grant(i *Installer, a *Agent, folder string, r *registration) error {
	return i.edit(a, c.file(folder), func(text string) (string, error) {
		ours := approval{hermesEvent, r.Command}
		if list, err := approvals(text); err != nil || slices.Contains(list, ours) {
			return text, err
		}
		return settings.JSON{}.Add(text, compact(ours), "approvals")
	})
}

func (c hermesAllowlist) revoke(i *Installer, folder, _ string) error {
	return i.restore(c.file(folder), false, func(text string) (string, error) {
		list, err := approvals(text)
		for at, approved := range slices.Backward(list) {
			if err == nil && (entry{Command: approved.Command}).ours() {
				text, err = settings.JSON{}.Remove(text, "approvals", strconv.Itoa(at))
			}
		}
		return text, err
	})
}
