package agents

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"rmguard/hook/agent"
)

// The timeouts leave room for rmguard's own deadlines, since a hook that an agent times out refuses nothing.
const (
	guardSeconds = 10
	turnSeconds  = 30
	// interruptSeconds is the most that Codex allows. It trusts an entry by the timeout that it would use.
	interruptSeconds = 3
)

// The options of the hook.
const (
	shellFlag = "--shell"
	askFlag   = "--ask"
	watchFlag = "--watch"
	agentFlag = "--agent"
)

// turnCommand is the subcommand of the CLI that takes a prompt or the end of a turn.
const turnCommand = "turn-event"

// slot is one entry that an agent should have.
type slot struct {
	role
	event, matcher string
	agent          string
	asks           bool     // the agent may be told to ask its user
	explains       bool     // if the hook does not run, the entry itself says how to get it back
	options        []string // for the hook
}

func (s slot) program() string {
	if s.ofTurn() {
		return cliName
	}
	return hookName
}

func (s slot) arguments() []string {
	switch {
	case s.role == startRole:
		return []string{turnCommand, s.agent, string(promptRole)}
	case s.role == interruptRole:
		return []string{turnCommand, s.agent, string(endRole)}
	case s.ofTurn():
		return []string{turnCommand, s.agent, string(s.role)}
	case s.watches():
		return append([]string{watchFlag}, s.options...)
	case s.asks:
		return append([]string{askFlag}, s.options...)
	}
	return append([]string{}, s.options...)
}

func (s slot) seconds() int {
	switch {
	case s.role == interruptRole:
		return interruptSeconds
	case s.ofTurn():
		return turnSeconds
	}
	return guardSeconds
}

func (s slot) with(options []string) slot {
	s.options = slices.Concat(s.options, options)
	return s
}

// slots lists the entries that the agent can have on any machine, the shell's first.
func (l hookList) slots() []slot {
	before, notice := l.facts.ToolEvent, slot{role: noticeRole}
	if !l.guardExplains {
		notice.event = l.facts.PromptEvent
	}
	all := slices.Concat([]slot{
		{role: shellRole, event: before, matcher: l.matcherFor(l.tools(agent.ToolKind.RunsCommand))},
		{role: filesRole, event: before, matcher: l.matcherFor(l.tools(agent.ToolKind.ChangesFiles))},
		notice,
		{role: promptRole, event: l.facts.PromptEvent},
		{role: endRole, event: l.facts.EndEvent},
		{role: startRole, event: l.facts.StartEvent},
		{role: interruptRole, event: l.facts.InterruptEvent},
	}, l.callPointSlots())
	for i := range all {
		s := &all[i]
		s.agent, s.asks, s.explains = string(l.facts.Name), l.facts.Replies.Ask != "", l.guardExplains
		if l.namesAgent {
			s.options = []string{agentFlag, s.agent}
		}
		if event, has := l.ownEvents[s.role]; has {
			s.event, s.matcher = event, ""
		}
	}
	return slices.DeleteFunc(append(all, l.guestSlots...), func(s slot) bool { return s.event == "" })
}

// callPointSlots has a slot with no event where the agent has no use for one, or needs an event of its own for it.
func (l hookList) callPointSlots() []slot {
	before, everyTool := l.facts.ToolEvent, l.patternFor(l.tools(func(agent.ToolKind) bool { return true }))
	worktree, opaque, afterOpaque := slot{role: worktreeRole}, slot{role: opaqueRole}, slot{role: afterOpaqueRole}
	if tools := l.tools(is(agent.WorktreeTool)); len(tools) > 0 {
		worktree.event, worktree.matcher = before, l.matcherFor(tools)
	}
	if l.facts.MCPMark != "" {
		opaque.event, opaque.matcher = before, l.patternFor(l.tools(is(agent.OpaqueTool)))
	}
	if l.mcpMatcher != "" {
		opaque.event, opaque.matcher = before, l.mcpMatcher
		afterOpaque.event, afterOpaque.matcher = l.facts.AfterEvent, l.mcpMatcher
	}
	return []slot{
		opaque,
		worktree,
		{role: afterRole, event: l.facts.AfterEvent, matcher: everyTool},
		{role: failureRole, event: l.facts.FailureEvent, matcher: everyTool},
		{role: afterFilesRole},
		afterOpaque,
	}
}

func is(wanted agent.ToolKind) func(agent.ToolKind) bool {
	return func(kind agent.ToolKind) bool { return kind == wanted }
}

// records are the agent's own, and those of the agents that load its settings.
func (l hookList) records() []*agent.Record {
	all := []*agent.Record{l.facts}
	for _, name := range l.guests {
		all = append(all, recordOf(name))
	}
	return all
}

func (l hookList) tools(wanted func(agent.ToolKind) bool) (names []string) {
	for _, facts := range l.records() {
		names = appendNew(names, facts.ToolNames(wanted)...)
	}
	return names
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (l hookList) matcherFor(tools []string) string {
	names := strings.Join(tools, "|")
	switch {
	case !l.anchored:
		return names
	case len(tools) == 1:
		return "^" + names + "$"
	}
	return "^(" + names + ")$"
}

// patternFor matches those tools and every tool of an MCP server, whether or not the agent anchors it.
func (l hookList) patternFor(tools []string) string {
	for _, facts := range l.records() {
		if facts.MCPMark != "" {
			tools = appendNew(tools, ".*"+facts.MCPMark+".*")
		}
	}
	return "^(" + strings.Join(tools, "|") + ")$"
}

var toolName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\w+`)
})

// roleOf tells which entry a place holds. Those that share an event go by their mark, and by the tools of their matcher.
func (l hookList) roleOf(event string, p place) role {
	sharing := slices.DeleteFunc(l.slots(), func(s slot) bool { return s.event != event || s.role == noticeRole })
	names := func(wanted func(agent.ToolKind) bool) bool {
		tools := l.tools(wanted)
		return slices.ContainsFunc(toolName().FindAllString(p.matcher, -1), func(name string) bool { return slices.Contains(tools, name) })
	}
	isExact := func(s slot) bool { return s.matcher == p.matcher && s.watches() == p.marksWatch() }
	switch exact := slices.IndexFunc(sharing, isExact); {
	case p.isNotice():
		return noticeRole
	case exact >= 0:
		return sharing[exact].role
	case event != l.facts.ToolEvent:
	case p.marksWatch():
		return opaqueRole
	case len(sharing) == 1, names(agent.ToolKind.RunsCommand):
	case names(agent.ToolKind.ChangesFiles):
		return filesRole
	case names(is(agent.WorktreeTool)):
		return worktreeRole
	}
	return sharing[0].role
}
