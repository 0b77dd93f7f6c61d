package layers

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/agents/settings"
)

// State says whether a layer is in place.
type State string

// The states. Layers are optional, so only Broken is a fault.
const (
	On     State = "on"
	Off    State = "off"
	Broken State = "broken" // installed, and since changed or removed
)

// Status is one layer, for one agent if it is particular to one.
type Status struct {
	Name    Name   `json:"name"`
	Agent   string `json:"agent,omitempty"`
	State   State  `json:"state"`
	Problem string `json:"problem,omitempty"`
	Fix     string `json:"fix,omitempty"` // the command that turns it on
}

// Report reads each layer's files. It leaves out agents that are not on this machine.
func Report(h agents.Host) ([]Status, error) {
	record, err := readRecord(h.Dir)
	if err != nil {
		return nil, err
	}
	report := []Status{profileStatus(h, record)}
	for _, p := range allParts(h) {
		if named, err := agents.Named([]string{p.Agent}); err == nil && !named[0].Found(h) {
			continue
		}
		at := slices.IndexFunc(report, func(s Status) bool { return s.Name == p.Layer && s.Agent == p.Agent })
		if at < 0 {
			at, report = len(report), append(report, Status{Name: p.Layer, Agent: p.Agent, State: Off})
		}
		switch status, problem := &report[at], p.problem(h); {
		case problem != "" && record.has(p.placed):
			status.State, status.Problem = Broken, problem
		case problem == "" && status.State == Off:
			status.State = On
		}
	}
	for i, status := range report {
		if status.State != On {
			report[i].Fix = strings.TrimSpace("rmguard install " + flagFor(status.Name) + " " + status.Agent)
		}
	}
	return report, nil
}

func flagFor(layer Name) string {
	switch layer {
	case Shim:
		return "--shim"
	case Interactive:
		return "--shim --interactive"
	}
	return "--strict"
}

func profileStatus(h agents.Host, record record) Status {
	strict, err := isStrict()
	switch {
	case err != nil && record.has(profileFile(h)):
		return Status{Name: Profile, State: Broken, Problem: err.Error()}
	case strict:
		return Status{Name: Profile, State: On}
	}
	return Status{Name: Profile, State: Off} // the user's to choose, even after install --strict
}

func (p part) problem(h agents.Host) string {
	file, err := settings.Read(p.Path)
	text := ""
	if err == nil {
		text, err = p.add(file.Text)
	}
	switch {
	case err != nil:
		return fmt.Sprintf("%s: %v", p.Path, err)
	case text != file.Text:
		return p.Path + " lacks what install writes there"
	case p.Layer == CodexRules || p.Layer == CodexSandbox:
		return ""
	case !exists(shimScript(h)):
		return shimScript(h) + " is missing"
	}
	for _, name := range shimNames {
		if _, err := exec.LookPath(filepath.Join(shimDir(h), name)); err != nil {
			return filepath.Join(shimDir(h), name) + " is missing or does not lead to rmguard"
		}
	}
	return ""
}
