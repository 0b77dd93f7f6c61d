// Package agent knows what each coding agent asks of a hook, and how it is answered. It judges nothing.
//
// An agent is one Record in a file of its own. Records are constant data, so the hook builds nothing at start.
package agent

import (
	"cmp"
	"time"

	"rmguard/hook/payload"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Name is an agent as it is typed on the command line and written in the log. It is "" where no agent is calling.
type Name string

// Record holds the facts about one agent.
type Record struct {
	Name  Name
	Title string
	// Programs are the commands that start it.
	Programs []string

	// Folders are where it may keep its settings. It uses the first whose variable is set.
	Folders []Folder
	// File, in that folder, holds the hook. It is "" for an agent that only loads another's settings.
	File string
	// Profiles, in that folder, holds more folders of the same layout.
	Profiles string
	// ProjectFiles, in a project, may hold the hook too.
	ProjectFiles []string
	Skills       SkillFolder

	// ToolEvent comes before a tool runs. The others are "" where the agent has no such event.
	ToolEvent, StartEvent, PromptEvent, EndEvent string
	// AfterEvent follows a call, or FailureEvent in its place. InterruptEvent ends a turn that the person has stopped.
	AfterEvent, FailureEvent, InterruptEvent string

	Tools []Tool
	// MCPMark is in the name of each tool of an MCP server, and of none that the agent has itself.
	MCPMark string
	// mcpField is true in the payload of such a tool, for an agent whose names do not tell.
	mcpField string
	Replies  Replies

	// Linger is how long the hook stays after its reply, for an agent that can miss the reply of one that exits at once.
	Linger time.Duration

	// plugin says that its payloads come from a plugin of rmguard's, and name it.
	plugin bool
	// sent recognises its payloads. It is nil for an agent that is known only by the name in its hook entry.
	sent func(top payload.Value) bool
	// toolOf finds a call's tool in a payload that does not have it under the usual names.
	toolOf func(top payload.Value) (name string, input payload.Value)
	// windowsShell returns the dialect of its Shell tools on Windows. Without it, that is Git Bash.
	windowsShell func(m paths.Machine) shells.Dialect
	// loginShell says that commands run in $SHELL, which may be zsh.
	loginShell bool
	// workspace is how to learn the folder that it was started in, when the payload lists no roots.
	workspace workspaceSource
	// cwdVariable, if set in the environment, overrides the payload's cwd.
	cwdVariable string
	// guessesPaths says that its file tools try other readings of a path that is missing.
	guessesPaths bool
	// garblesOnWindows says that letters outside ASCII may arrive damaged there.
	garblesOnWindows bool
	// commandMark is a variable that it sets for its commands alone, and childMark one that its hooks get too.
	commandMark, childMark string
	// sessionVariable gives its commands the id of their conversation.
	sessionVariable string
	// describe fills in who is behind an event. Without it, every prompt is one that a person typed.
	describe func(top payload.Value, event *Event)
}

// Folder is a place for settings: Below, inside the folder that Variable names, or inside the home folder.
type Folder struct {
	Variable, Below string
	WindowsOnly     bool
}

// SkillFolder is where an agent looks for the user's skills.
type SkillFolder uint8

// The folders.
const (
	NoSkills     SkillFolder = iota
	OwnSkills                // skills, in its settings folder
	SharedSkills             // ~/.agents/skills
)

type workspaceSource uint8

const (
	payloadCwd      workspaceSource = iota
	projectVariable                 // CLAUDE_PROJECT_DIR, which several agents set
	hookCwd                         // the folder that the hook's process starts in
	cwdOrHookCwd                    // that too, but only for the events whose payloads name no folder
	devinVariable                   // DEVIN_PROJECT_DIR, which also stands in for the cwd that its payloads lack
)

// Record returns the facts about the agent. Claude Code's stand for any agent that is not known.
func (n Name) Record() *Record {
	if record := Named(n); record != nil {
		return record
	}
	return &claude
}

// Named returns nil for a name that is not known.
func Named(name Name) *Record {
	for _, record := range All() {
		if record.Name == name {
			return record
		}
	}
	return nil
}

// sender goes by the payload before the hook entry's word, since agents load each other's settings.
func sender(top payload.Value, entry Name) *Record {
	if record := sentByPlugin(top); record != nil {
		return record
	}
	named := Named(entry)
	if named != nil && named.sent == nil && named != &claude {
		return named
	}
	for _, record := range All() {
		if record.sent != nil && record.sent(top) {
			return record
		}
	}
	if entry == "" || entry == Claude || entry == Copilot {
		return cmp.Or(copilotOrVSCode(top, entry), entry.Record())
	}
	return entry.Record()
}

// SettingsFolders returns every folder in which the agent may keep its settings on a machine, the one in use first.
func (r *Record) SettingsFolders(m paths.Machine) []string {
	var found []string
	for _, folder := range r.Folders {
		base := m.Home()
		if folder.Variable != "" {
			value, _ := m.Getenv(folder.Variable)
			base = resolve(m, "", value)
		}
		if base != "" && (!folder.WindowsOnly || m.OS() == paths.Windows) {
			found = append(found, m.OS().Clean(base+"/"+folder.Below))
		}
	}
	return found
}
