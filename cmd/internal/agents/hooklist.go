package agents

import (
	"strconv"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/agents/settings"
)

// hookList is the registry of an agent that keeps a list of hooks for each event.
type hookList struct {
	format     settings.Format
	event      string
	matcher    string // if set, the list holds groups and ours has this matcher
	versioned  bool   // the file needs "version": 1
	positional bool   // the agent knows a group by its index, so the others must not move
	entry      func(h Host, options []string) entry
	launch     func(Host, entry) []string
}

// group is how some agents nest their entries.
type group[Entry any] struct {
	Matcher string  `json:"matcher"`
	Hooks   []Entry `json:"hooks"`
}

// place is one of our entries and where it stands.
type place struct {
	entry
	damaged         bool // a field has the wrong type
	matcher         string
	item, items     int // in the event's list
	index, siblings int // in its group, which has that many other entries
}

func (l hookList) find(text string) (ours []place, err error) {
	items, err := l.format.Items(text, "hooks", l.event)
	for i, item := range items {
		g := group[json.RawMessage]{Hooks: []json.RawMessage{json.RawMessage(item)}}
		if l.matcher != "" {
			g.Hooks = nil
			_ = json.Unmarshal([]byte(item), &g) // Other people's entries may have any shape.
		}
		for j, raw := range g.Hooks {
			p := place{matcher: g.Matcher, item: i, items: len(items), index: j, siblings: len(g.Hooks) - 1}
			if p.damaged = json.Unmarshal(raw, &p.entry) != nil; p.damaged {
				var program struct{ Command, Exec string }
				_ = json.Unmarshal(raw, &program)
				p.entry = entry{Command: program.Command, Exec: program.Exec}
			}
			if p.ours() {
				ours = append(ours, p)
			}
		}
	}
	return ours, err
}

func (l hookList) current(h Host, p place) bool {
	return !p.damaged && p.matcher == l.matcher && p.asGoodAs(l.entry(h, p.options()))
}

func (l hookList) read(h Host, text string) (*registration, error) {
	if err := l.format.Check(text); err != nil {
		return nil, err
	}
	ours, err := l.find(text)
	if len(ours) == 0 {
		return nil, err
	}
	p := ours[0]
	versioned, _ := l.withVersion(text)
	return &registration{p, len(ours) == 1 && l.current(h, p) && versioned == text, l.launch(h, p.entry)}, nil
}

func (l hookList) withVersion(text string) (string, error) {
	if !l.versioned {
		return text, nil
	}
	return settings.JSON{}.Default(text, "version", "1")
}

func (l hookList) add(h Host, text string) (string, error) {
	err := l.format.Check(text)
	if err != nil {
		return "", err
	}
	if text, err = l.withVersion(text); err != nil {
		return "", err
	}
	if text, err = l.removeFrom(text, 1); err != nil {
		return "", err
	}
	ours, _ := l.find(text)
	if len(ours) == 0 {
		return l.format.Add(text, l.item(h, nil), "hooks", l.event)
	}
	p := ours[0]
	switch {
	case l.current(h, p):
		return text, nil
	case p.siblings == 0:
		return l.format.Replace(text, l.item(h, p.options()), l.itemPath(p)...)
	case p.matcher == l.matcher:
		return l.format.Replace(text, compact(l.entry(h, p.options())), l.entryPath(p)...)
	}
	// The group's matcher serves someone else's hook, so ours moves out.
	if text, err = l.remove(text); err != nil {
		return "", err
	}
	return l.format.Add(text, l.item(h, p.options()), "hooks", l.event)
}

func (l hookList) remove(text string) (string, error) { return l.removeFrom(text, 0) }

// removeFrom takes out our entries, all but the first keep.
func (l hookList) removeFrom(text string, keep int) (string, error) {
	for {
		ours, err := l.find(text)
		if err != nil || len(ours) <= keep {
			return text, err
		}
		switch p := ours[len(ours)-1]; {
		case p.siblings > 0:
			text, err = l.format.Remove(text, l.entryPath(p)...)
		case l.positional && p.item < p.items-1:
			text, err = l.format.Replace(text, `{"hooks":[]}`, l.itemPath(p)...)
		default:
			text, err = l.format.Remove(text, l.itemPath(p)...)
		}
		if err != nil {
			return "", err
		}
	}
}

func (l hookList) item(h Host, options []string) string {
	if l.matcher == "" {
		return compact(l.entry(h, options))
	}
	return compact(group[entry]{l.matcher, []entry{l.entry(h, options)}})
}

func (l hookList) itemPath(p place) []string { return []string{"hooks", l.event, strconv.Itoa(p.item)} }

func (l hookList) entryPath(p place) []string {
	return append(l.itemPath(p), "hooks", strconv.Itoa(p.index))
}

// compact encodes a value made of strings and numbers, which cannot fail, and leaves & and > readable.
func compact[T any](value T) string {
	text, _ := json.MarshalWithOption(value, json.DisableHTMLEscape())
	return string(text)
}
