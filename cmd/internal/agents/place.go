package agents

import (
	"cmp"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"
)

// group is how some agents nest their entries.
type group[Entry any] struct {
	Matcher string  `json:"matcher,omitempty"`
	Hooks   []Entry `json:"hooks"`
}

// place is one of our entries and where it stands.
type place struct {
	entry
	role            role
	event, matcher  string
	damaged         bool     // a field has the wrong type
	item, items     int      // in the event's list
	index, siblings int      // in its group, which has that many other entries
	argv            []string // how the agent launches it
}

func (l hookList) listPath(event string) []string {
	if l.atTop {
		return []string{event}
	}
	return []string{cmp.Or(l.bundle, "hooks"), event}
}

func (l hookList) itemPath(p place) []string {
	return append(l.listPath(p.event), strconv.Itoa(p.item))
}

func (l hookList) entryPath(p place) []string {
	return append(l.itemPath(p), "hooks", strconv.Itoa(p.index))
}

func (l hookList) find(text string) (ours []place, err error) {
	var events []string
	for _, s := range l.slots() {
		events = appendNew(events, s.event)
	}
	for _, event := range events {
		items, err := l.format.Items(text, l.listPath(event)...)
		if err != nil {
			return nil, err
		}
		for i, item := range items {
			for _, p := range l.entriesOf(item) {
				p.role, p.event, p.item, p.items = l.roleOf(event, p), event, i, len(items)
				ours = append(ours, p)
			}
		}
	}
	return ours, nil
}

// entriesOf returns our entries in one item of a list.
func (l hookList) entriesOf(item string) (ours []place) {
	g := group[json.RawMessage]{Hooks: []json.RawMessage{json.RawMessage(item)}}
	if l.grouped {
		g.Hooks = nil
		_ = json.Unmarshal([]byte(item), &g) // Other people's entries may have any shape.
	}
	for index, raw := range g.Hooks {
		p := place{index: index, siblings: len(g.Hooks) - 1}
		if p.damaged = json.Unmarshal(raw, &p.entry) != nil; p.damaged {
			var program struct{ Command, Exec, Bash, PowerShell string }
			_ = json.Unmarshal(raw, &program)
			p.entry = entry{Command: program.Command, Exec: program.Exec, Bash: program.Bash, PowerShell: program.PowerShell}
		}
		if p.matcher = cmp.Or(g.Matcher, p.Matcher); p.ours() {
			ours = append(ours, p)
		}
	}
	return ours
}

func inRole(places []place, r role) []place {
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool { return p.role != r })
}
