package agents

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"rmguard/hook/agent"
)

// role is what an entry is there for.
type role string

// Each role has an entry of its own, so that gaining one never costs the consent that another has.
const (
	shellRole    role = "shell"
	filesRole    role = "files"
	worktreeRole role = "worktree"

	opaqueRole  role = "opaque" // before a tool that cannot be read
	afterRole   role = "after"
	failureRole role = "failure"

	promptRole role = "prompt"
	endRole    role = "end"
	// startRole stands in for the prompt of a headless run, in an agent that has no event for that.
	startRole     role = "start"
	interruptRole role = "interrupt"
)

// guards reports whether the entry decides on a call. No other may ever block.
func (r role) guards() bool { return r == shellRole || r == filesRole || r == worktreeRole }

// watches reports whether the entry tells the hook of a call, for a point to be made.
func (r role) watches() bool { return r == opaqueRole || r == afterRole || r == failureRole }

// ofTurn reports whether the entry starts the CLI.
func (r role) ofTurn() bool { return !r.guards() && !r.watches() }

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

// slots lists the entries of the agent, the shell's first.
func (l hookList) slots() []slot {
	everyTool := l.patternFor(l.tools(func(agent.ToolKind) bool { return true }))
	all := []slot{
		{role: shellRole, event: l.facts.ToolEvent, matcher: l.matcherFor(l.tools(agent.ToolKind.RunsCommand))},
		{role: filesRole, event: l.facts.ToolEvent, matcher: l.matcherFor(l.tools(agent.ToolKind.ChangesFiles))},
		{role: promptRole, event: l.facts.PromptEvent},
		{role: endRole, event: l.facts.EndEvent},
		{role: opaqueRole, event: l.facts.ToolEvent, matcher: l.patternFor(l.tools(is(agent.OpaqueTool)))},
		{role: afterRole, event: l.facts.AfterEvent, matcher: everyTool},
		{role: failureRole, event: l.facts.FailureEvent, matcher: everyTool},
		{role: interruptRole, event: l.facts.InterruptEvent},
	}
	if tools := l.tools(is(agent.WorktreeTool)); len(tools) > 0 {
		all = append(all, slot{role: worktreeRole, event: l.facts.ToolEvent, matcher: l.matcherFor(tools)})
	}
	if l.shellEvent != "" {
		all[0].event, all[0].matcher = l.shellEvent, ""
	}
	if l.promptless {
		all = append(all, slot{role: startRole, event: l.facts.StartEvent})
	}
	for i := range all {
		all[i].agent, all[i].asks = string(l.facts.Name), l.facts.Replies.Ask != ""
		if l.namesAgent {
			all[i].options = []string{agentFlag, string(l.facts.Name)}
		}
	}
	return slices.DeleteFunc(all, func(s slot) bool { return s.event == "" })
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
		tools = appendNew(tools, ".*"+facts.MCPMark+".*")
	}
	return "^(" + strings.Join(tools, "|") + ")$"
}

var toolName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\w+`)
})

// roleOf tells which entry a place holds. Those that share an event go by their mark, and by the tools of their matcher.
func (l hookList) roleOf(event string, p place) role {
	sharing := slices.DeleteFunc(l.slots(), func(s slot) bool { return s.event != event })
	names := func(wanted func(agent.ToolKind) bool) bool {
		tools := l.tools(wanted)
		return slices.ContainsFunc(toolName().FindAllString(p.matcher, -1), func(name string) bool { return slices.Contains(tools, name) })
	}
	switch {
	case len(sharing) == 1:
	case p.marksWatch():
		return opaqueRole
	case names(agent.ToolKind.RunsCommand):
	case names(agent.ToolKind.ChangesFiles):
		return filesRole
	case names(is(agent.WorktreeTool)):
		return worktreeRole
	}
	return sharing[0].role
}
