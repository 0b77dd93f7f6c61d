package agents

import (
	"path/filepath"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-yaml"

	"rmguard/cmd/internal/agents/settings"
)

var hermes = described("hermes", Agent{
	majors: []int{0},
	registry: hookList{
		format: settings.YAML{}, consented: true,
		entry: func(h Host, s slot) entry {
			if s.role == noticeRole {
				return entry{}
			}
			// Hermes uses no shell. It expands ~ before it splits the words, so a home with a space needs the full path.
			h.absolute = h.absolute || posixWord(h.Home) != h.Home
			e := entry{Command: joinWords(posixProgram(h, s), s.arguments()), Timeout: s.seconds(), HermesFailClosed: s.guards()}
			if h.windows() {
				e.Command = joinWords(`"`+h.programPath(s.program())+`"`, s.arguments())
			}
			return e
		},
		launch: withoutShell,
	},
	consent:  hermesAllowlist{},
	switches: func(Host, string) []Finding { return variablesSet("HERMES_SAFE_MODE") },
	payload: `{"session_id":"doctor","cwd":$CWD,"hook_event_name":$EVENT,"tool_name":$TOOL,"tool_input":$INPUT,` +
		`"extra":{"user_message":$PROMPT}}`,
})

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

func (c hermesAllowlist) granted(_ Host, folder string, p place) bool {
	file, _ := settings.Read(c.file(folder))
	list, _ := approvals(file.Text)
	var config struct {
		AutoAccept bool `yaml:"hooks_auto_accept"`
	}
	file, _ = settings.Read(filepath.Join(folder, "config.yaml"))
	_ = yaml.Unmarshal([]byte(file.Text), &config)
	return config.AutoAccept || slices.Contains(list, approval{p.event, p.Command})
}

func (hermesAllowlist) possible(Host, string) error { return nil }

func (c hermesAllowlist) grant(i *Installer, a *Agent, folder string, r *registration) error {
	return i.edit(a, folder, c.file(folder), func(text string) (string, error) {
		list, err := approvals(text)
		for _, p := range r.entries {
			if ours := (approval{p.event, p.Command}); err == nil && !slices.Contains(list, ours) {
				list = append(list, ours)
				text, err = settings.JSON{}.Add(text, compact(ours), "approvals")
			}
		}
		return text, err
	})
}

func (c hermesAllowlist) revoke(i *Installer, _ *Agent, folder, _ string) error {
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
