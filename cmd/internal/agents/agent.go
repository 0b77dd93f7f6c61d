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
)

// Agent describes one coding agent.
type Agent struct {
	Name  string // as typed on the command line
	Title string

	programs []string          // its commands
	folder   func(Host) string // its settings folder
	file     string            // in that folder, the file that gets the hook
	ownFile  bool              // the file is there for the hook alone
	registry registry
	consent  consent // nil if it runs a user's hook unasked
	reloads  bool    // a running session sees the change

	switches func(h Host, folder string) []Finding // what is turning its hooks off
	offFlags []string                              // options that turn them off for one run
	payload  string                                // what it sends a hook, with $CWD and $COMMAND for JSON strings
}

// registry edits the text of the file that gets the hook.
type registry interface {
	// add leaves exactly one entry of ours, and returns the same text if that is there.
	add(h Host, text string) (string, error)
	remove(text string) (string, error)
	// read returns nil when the hook is not registered.
	read(h Host, text string) (*registration, error)
}

// registration is our entry as it stands in the file.
type registration struct {
	place
	current bool     // it is what add writes, or as good
	argv    []string // how the agent launches it
}

// consent is the approval without which an agent skips a hook.
type consent interface {
	// file is where the agent records it.
	file(folder string) string
	granted(h Host, folder string, r *registration) bool
	// possible reports, before anything is written, why grant would fail.
	possible(h Host, folder string) error
	grant(i *Installer, a *Agent, folder string, r *registration) error
	// revoke follows the removal of our entries from the text before.
	revoke(i *Installer, folder, before string) error
}

// All lists the agents.
func All() []*Agent {
	return []*Agent{&codex, &claude, &gemini, &cursor, &hermes, &copilot, &qwen, &opencode}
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
		i := slices.Index(Names(), strings.ToLower(name))
		if i < 0 {
			return nil, fmt.Errorf("unknown agent %q; the agents are %s", name, strings.Join(Names(), ", "))
		}
		if a := All()[i]; !slices.Contains(chosen, a) {
			chosen = append(chosen, a)
		}
	}
	return chosen, nil
}

// Found reports whether the agent is on this machine.
func (a *Agent) Found(h Host) bool {
	info, err := os.Stat(a.folder(h))
	return err == nil && info.IsDir() || firstProgram(a.programs...) != ""
}

// NeedsRestart reports whether a running session misses a change to the agent's hooks.
func (a *Agent) NeedsRestart() bool { return !a.reloads }

func (a *Agent) path(h Host) string { return filepath.Join(a.folder(h), a.file) }

func firstProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}
