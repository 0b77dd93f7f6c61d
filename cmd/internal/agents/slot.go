package agents

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// role is what an entry is there for.
type role string

// Each role has an entry of its own, so that gaining one never costs the consent that another has.
const (
	shellRole  role = "shell"
	filesRole  role = "files"
	promptRole role = "prompt"
	endRole    role = "end"
	// startRole stands in for the prompt of a headless run, in an agent that has no event for that.
	startRole role = "start"
)

// guards reports whether the entry decides on a call. The others only take checkpoints, and must never block.
func (r role) guards() bool { return r == shellRole || r == filesRole }

// The timeouts leave room for rmguard's own deadlines, since a hook that an agent times out refuses nothing.
const (
	guardSeconds = 10
	turnSeconds  = 30
)

// The options of the hook.
const (
	shellFlag = "--shell"
	askFlag   = "--ask"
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
	if s.guards() {
		return hookName
	}
	return cliName
}

func (s slot) arguments() []string {
	switch {
	case s.role == startRole:
		return []string{turnCommand, s.agent, string(promptRole)}
	case !s.guards():
		return []string{turnCommand, s.agent, string(s.role)}
	case s.asks:
		return append([]string{askFlag}, s.options...)
	}
	return append([]string{}, s.options...)
}

func (s slot) seconds() int {
	if s.guards() {
		return guardSeconds
	}
	return turnSeconds
}

func (s slot) with(options []string) slot {
	s.options = slices.Concat(s.options, options)
	return s
}

// slots lists the entries of the agent, the shell's first.
func (l hookList) slots() []slot {
	shellTools, fileTools := l.tools()
	all := []slot{
		{role: shellRole, event: l.facts.ToolEvent, matcher: l.matcherFor(shellTools)},
		{role: filesRole, event: l.facts.ToolEvent, matcher: l.matcherFor(fileTools)},
		{role: promptRole, event: l.facts.PromptEvent},
		{role: endRole, event: l.facts.EndEvent},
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

// tools lists the agent's tools, and those of the agents that load its settings.
func (l hookList) tools() (shell, files []string) {
	for _, name := range append([]string{string(l.facts.Name)}, l.guests...) {
		facts := recordOf(name)
		shell, files = appendNew(shell, facts.ShellTools()...), appendNew(files, facts.FileTools()...)
	}
	return shell, files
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

var toolName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\w+`)
})

// slotOf tells which entry a place holds. The two that share an event go by the tools that their matcher names.
func (l hookList) slotOf(event, matcher string) slot {
	candidates := slices.DeleteFunc(l.slots(), func(s slot) bool { return s.event != event })
	shellTools, fileTools := l.tools()
	names := func(tools []string) bool {
		return slices.ContainsFunc(toolName().FindAllString(matcher, -1), func(name string) bool { return slices.Contains(tools, name) })
	}
	if names(fileTools) && !names(shellTools) {
		return candidates[len(candidates)-1]
	}
	return candidates[0]
}
