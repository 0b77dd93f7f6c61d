package agents

import (
	"cmp"
	"slices"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/hook/agent"
)

// hookList is the registry of an agent that keeps a list of hooks for each event.
type hookList struct {
	facts  *agent.Record
	format settings.Format
	entry  func(Host, slot) entry // with no command if the agent cannot have it on that machine
	launch func(Host, entry) []string

	grouped    bool // a list holds groups of entries, and the matcher is the group's
	anchored   bool // a matcher would also match part of a name
	versioned  bool // the file needs "version": 1
	positional bool // the agent knows a group by its index, so the others must not move
	atTop      bool // the events stand at the top of the file, and not under "hooks"
	namesAgent bool // the hook cannot tell this agent by its payloads
	// guardExplains is for an agent that shows nothing from a prompt's hook, and so has no use for a notice there.
	guardExplains bool
	// consented says that an entry's text carries the user's consent, so one that works is never reworded.
	consented bool

	bundle     string          // the key under which the events stand, if it is not "hooks"
	ownEvents  map[role]string // events for one kind of tool alone, which need no matcher
	mcpMatcher string          // for an agent in which no pattern of names matches the tools of MCP servers

	guests     []string // agents that load these settings, and have tools of other names
	guestSlots []slot   // entries for such an agent alone

	earlierShellMatchers map[release]string // where they differ from today's
}

// entryFor returns the zero entry for a slot that stays empty on this machine.
func (l hookList) entryFor(h Host, s slot) entry {
	isUsersOwn := s.role == noticeRole || slices.ContainsFunc(l.guestSlots, func(guest slot) bool { return guest.role == s.role })
	if isUsersOwn && h.Project != "" {
		return entry{}
	}
	e := l.entry(h, s)
	if e.text()+e.Exec == "" {
		return entry{}
	}
	if !l.grouped {
		e.Matcher = s.matcher
	}
	return e
}

func (l hookList) fills(h Host, s slot, p place) bool {
	return !p.damaged && p.matcher == s.matcher && p.asGoodAs(l.entryFor(h, s.with(p.shellOption())))
}

func (l hookList) current(h Host, s slot, p place) bool {
	return l.fills(h, s, p) || l.consented && l.outdated(h, s, p)
}

// release is one whose entries may still stand in an agent's settings.
type release int

const (
	thisRelease release = iota
	firstRelease
	secondRelease
)

// outdated reports whether p is an entry that an earlier release wrote on this machine.
func (l hookList) outdated(h Host, s slot, p place) bool {
	asWrittenBy := func(earlier release) bool {
		h, s := h, s
		h.writtenBy, s.explains = earlier, false
		if s.role == shellRole {
			s.matcher = cmp.Or(l.earlierShellMatchers[earlier], s.matcher)
		}
		if earlier == firstRelease {
			h.absolute, s.asks = true, false
		}
		return l.fills(h, s, p)
	}
	return asWrittenBy(secondRelease) || s.role == shellRole && asWrittenBy(firstRelease)
}

func (l hookList) read(h Host, text string) (*registration, error) {
	if err := l.format.Check(text); err != nil {
		return nil, err
	}
	ours, err := l.find(text)
	if len(inRole(ours, shellRole)) == 0 {
		return nil, err
	}
	versioned, _ := l.withVersion(text)
	r, works := &registration{current: true}, versioned == text
	for _, s := range l.slots() {
		found := inRole(ours, s.role)
		if l.entryFor(h, s) == (entry{}) {
			works = works && len(found) == 0
			continue
		}
		if len(found) == 0 {
			r.lacks, r.current = append(r.lacks, s.role), false
			continue
		}
		p := found[0]
		p.argv = l.launch(h, p.entry)
		r.entries = append(r.entries, p)
		r.current = r.current && l.current(h, s, p)
		works = works && len(found) == 1 && (l.current(h, s, p) || l.outdated(h, s, p))
	}
	if len(r.entries) == 0 {
		return &registration{}, nil
	}
	r.argv, r.current, r.outdated = r.entries[0].argv, works && r.current, works && !r.current
	return r, nil
}

func (l hookList) withVersion(text string) (string, error) {
	if !l.versioned {
		return text, nil
	}
	return settings.JSON{}.Default(text, "version", "1")
}

func (l hookList) add(h Host, text string) (string, error) {
	err := l.format.Check(text)
	if err == nil {
		text, err = l.withVersion(text)
	}
	for _, s := range l.slots() {
		if err == nil {
			text, err = l.fill(h, s, text)
		}
	}
	return text, err
}

// fill leaves exactly one entry in the slot, where the first one stood.
func (l hookList) fill(h Host, s slot, text string) (string, error) {
	if l.entryFor(h, s) == (entry{}) {
		return l.cut(text, s.role, 0)
	}
	text, err := l.cut(text, s.role, 1)
	if err != nil {
		return "", err
	}
	ours, _ := l.find(text)
	if ours = inRole(ours, s.role); len(ours) == 0 {
		return l.format.Add(text, l.item(h, s), l.listPath(s.event)...)
	}
	p := ours[0]
	if l.current(h, s, p) {
		return text, nil
	}
	switch s = s.with(p.shellOption()); {
	case p.siblings == 0:
		return l.format.Replace(text, l.item(h, s), l.itemPath(p)...)
	case p.matcher == s.matcher:
		return l.format.Replace(text, compact(l.entryFor(h, s)), l.entryPath(p)...)
	}
	// The group's matcher serves someone else's hook, so ours moves out.
	if text, err = l.cut(text, s.role, 0); err != nil {
		return "", err
	}
	return l.format.Add(text, l.item(h, s), l.listPath(s.event)...)
}

func (l hookList) remove(text string) (_ string, err error) {
	for _, s := range slices.Backward(l.slots()) {
		if text, err = l.cut(text, s.role, 0); err != nil {
			return "", err
		}
	}
	return text, nil
}

// cut takes out our entries of a role, all but the first keep.
func (l hookList) cut(text string, r role, keep int) (string, error) {
	for {
		ours, err := l.find(text)
		if ours = inRole(ours, r); err != nil || len(ours) <= keep {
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

func (l hookList) item(h Host, s slot) string {
	if l.grouped {
		return compact(group[entry]{s.matcher, []entry{l.entryFor(h, s)}})
	}
	return compact(l.entryFor(h, s))
}

// compact encodes a value made of strings and numbers, which cannot fail, and leaves & and > readable.
func compact[T any](value T) string {
	text, _ := json.MarshalWithOption(value, json.DisableHTMLEscape())
	return string(text)
}
