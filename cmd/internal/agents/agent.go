// Package agents registers the hook with each coding agent, and tells whether the agent will really run it.
//
// An agent is one Agent value in a file of its own, listed in All.
package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/hook/agent"
)

// Agent describes one coding agent. Its tools, events and settings files come from the record that the hook reads.
type Agent struct {
	Name  string // as typed on the command line
	Title string

	facts    *agent.Record
	programs []string // its commands
	majors   []int    // the major versions whose hooks are known; none if its versions are dates
	oldest   string   // the first version that has hooks, where older ones are still about
	// failureSince is a version known to have the failure event, if those that lack it drop settings which name it.
	failureSince string
	folder       func(Host) string // its settings folder
	file         string            // in that folder, the file that gets the hook
	ownFile      bool              // the file is there for the hook alone
	registry     registry
	consent      consent // nil if it runs a user's hook unasked
	companion    companion
	signs        func(Host) []string // more folders that show it to be on this machine
	reloads      bool                // a running session sees the change

	conflict func(before settings.File) error      // if set, why the file must not get the entries
	switches func(h Host, folder string) []Finding // what is turning its hooks off
	offFlags []string                              // options that turn them off for one run

	// What it sends a hook, where that differs from usualPayload. See probe for the variables.
	payload      string
	shellPayload string // where a command comes in another shape than its other calls
	fileInput    string
}

// described completes an agent from the hook's record of it.
func described(name string, a Agent) Agent {
	a.facts = recordOf(name)
	a.Name, a.Title, a.programs, a.file = name, a.facts.Title, a.facts.Programs, a.facts.File
	a.folder = func(h Host) string { return h.settingsFolder(a.facts.Folders) }
	if list, isList := a.registry.(hookList); isList {
		list.facts = a.facts
		a.registry = list
	}
	return a
}

func recordOf(name string) *agent.Record { return agent.Named(agent.Name(name)) }

// registry edits the text of the file that gets the hook.
type registry interface {
	// add leaves exactly our entries, and returns the same text if they are there.
	add(h Host, text string) (string, error)
	remove(text string) (string, error)
	// read returns nil when the hook is not registered.
	read(h Host, text string) (*registration, error)
}

// registration is our entries as they stand in the file. A plugin has only the first two fields.
type registration struct {
	current  bool     // they are what add writes, or as good
	argv     []string // how the agent launches the hook for a shell command
	outdated bool     // they are not current, but what is there works as an earlier release wrote it
	lacks    []role   // what has no entry
	entries  []place
}

// consent is the approval without which an agent skips a hook. Each entry needs its own.
type consent interface {
	// file is where the agent records it.
	file(folder string) string
	granted(h Host, folder string, p place) bool
	// possible reports, before anything is written, why grant would fail.
	possible(h Host, folder string) error
	grant(i *Installer, a *Agent, folder string, r *registration) error
	// revoke follows the removal of our entries from the text before.
	revoke(i *Installer, a *Agent, folder, before string) error
}

// awaitingConsent lists the entries that the agent skips.
func awaitingConsent(c consent, h Host, folder string, r *registration) (waiting []role) {
	for _, p := range r.entries {
		if c != nil && !c.granted(h, folder, p) {
			waiting = append(waiting, p.role)
		}
	}
	return waiting
}

// All lists the agents.
func All() []*Agent {
	return []*Agent{
		&codex, &claude, &gemini, &cursor, &hermes, &copilot, &qwen, &opencode, &pi, &amp, &cline, &kimi, &droid, &crush,
		&augment, &windsurf, &goose, &antigravity,
	}
}

// Names lists what the agents are called on the command line.
func Names() (names []string) {
	for _, a := range All() {
		names = append(names, a.Name)
	}
	return names
}

// Named returns the agents of those names, each once.
func Named(names []string) (chosen []*Agent, err error) {
	for _, name := range names {
		i := slices.IndexFunc(All(), func(a *Agent) bool { return a.answersTo(strings.ToLower(name)) })
		if i < 0 {
			return nil, fmt.Errorf("unknown agent %q; the agents are %s", name, strings.Join(Names(), ", "))
		}
		if a := All()[i]; !slices.Contains(chosen, a) {
			chosen = append(chosen, a)
		}
	}
	return chosen, nil
}

// answersTo also takes the name of an agent that loads this one's settings.
func (a *Agent) answersTo(name string) bool {
	list, _ := a.registry.(hookList)
	return a.Name == name || slices.Contains(list.guests, name) || slices.ContainsFunc(list.guestSlots, func(s slot) bool { return s.agent == name })
}

// Found reports whether the agent is on this machine.
func (a *Agent) Found(h Host) bool {
	hasSign := a.signs != nil && slices.ContainsFunc(a.signs(h), isFolder)
	return hasSign || isFolder(a.folder(h)) || firstProgram(a.programs...) != ""
}

// NeedsRestart reports whether a running session misses a change to the agent's hooks.
func (a *Agent) NeedsRestart() bool { return !a.reloads }

// HasProjectSettings reports whether a project can hold the agent's entries.
func (a *Agent) HasProjectSettings() bool { return len(a.facts.ProjectFiles) > 0 }

// UsedInProject reports whether the project already has the file that would hold them.
func (a *Agent) UsedInProject(h Host) bool {
	if h = h.ForProject(); !a.HasProjectSettings() || h.ProjectIsHome() {
		return false
	}
	_, err := os.Stat(a.path(h))
	return err == nil
}

func (a *Agent) path(h Host) string { return a.pathIn(h, a.folder(h)) }

func (a *Agent) pathIn(h Host, folder string) string {
	if h.Project != "" {
		return filepath.Join(h.Project, a.facts.ProjectFiles[0])
	}
	return filepath.Join(folder, a.file)
}

// folders lists the settings folder in use, and then those of the agent's other profiles.
func (a *Agent) folders(h Host) []string {
	inUse := a.folder(h)
	all := []string{inUse}
	if a.facts.Profiles == "" || h.Project != "" {
		return all
	}
	root := inUse
	if parent := filepath.Dir(inUse); filepath.Base(parent) == a.facts.Profiles {
		root = filepath.Dir(parent)
		all = append(all, root)
	}
	profiles, _ := os.ReadDir(filepath.Join(root, a.facts.Profiles))
	for _, profile := range profiles {
		folder := filepath.Join(root, a.facts.Profiles, profile.Name())
		if folder != inUse && isFolder(folder) && !strings.HasPrefix(profile.Name(), ".") {
			all = append(all, folder)
		}
	}
	return all
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func firstProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}
