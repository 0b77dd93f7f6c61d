package agents

import (
	"os/exec"
	"slices"
	"strings"

	"rmguard/cmd/internal/agents/settings"
)

// State sums up an agent.
type State string

// The states.
const (
	Protected     State = "protected"
	AwaitingTrust State = "awaiting-trust"
	Unprotected   State = "unprotected" // registered, but switched off or broken
	Suspended     State = "suspended"
	NotInstalled  State = "not-installed"
)

// Severity says whether a finding costs protection.
type Severity string

// The severities.
const (
	Problem Severity = "problem"
	Warning Severity = "warning"
)

// Finding is something wrong, and what to do about it.
type Finding struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	Fixable  bool     `json:"fixable"` // installing again mends it
}

// HasProblem reports whether any finding costs protection.
func HasProblem(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Problem })
}

// Status is what is known of one agent.
type Status struct {
	Name     string    `json:"name"`
	Title    string    `json:"title"`
	Found    bool      `json:"found"`
	State    State     `json:"state"`
	Settings string    `json:"settings"`
	Findings []Finding `json:"findings"`
}

// Status reads files and starts nothing.
func (a *Agent) Status(h Host) Status { return a.inspect(h, false) }

// Prove is Status with evidence: it launches the hook as the agent does, and asks Codex about its trust.
func (a *Agent) Prove(h Host) Status { return a.inspect(h, true) }

// verifier is a consent that the agent itself can be asked about.
type verifier interface {
	verify(h Host, folder string, r *registration) (granted bool, found []Finding)
}

func (a *Agent) inspect(h Host, prove bool) Status {
	s := Status{Name: a.Name, Title: a.Title, Found: a.Found(h), State: NotInstalled, Settings: a.path(h), Findings: []Finding{}}
	reinstall := func(id, message string) {
		s.Findings = append(s.Findings, Finding{id, Problem, message, "rmguard install " + a.Name, true})
	}
	file, err := settings.Read(s.Settings)
	var r *registration
	if err == nil {
		r, err = a.registry.read(h, file.Text)
	}
	switch {
	case !s.Found:
		return s
	case err != nil:
		s.Findings = append(s.Findings, fileDropped(s.Settings, err.Error()))
		if strings.Contains(file.Text, hookName) {
			s.State = Unprotected
		}
		return s
	case r == nil:
		reinstall("not-installed", "the hook is not in "+s.Settings)
		return s
	}

	folder := a.folder(h)
	if !r.current {
		reinstall("entry-changed", "the hook's entry in "+s.Settings+" is not the one that install writes")
	}
	if _, err := exec.LookPath(h.installedHook()); err != nil {
		reinstall("hook-missing", h.installedHook()+" is missing or not executable")
	} else if prove {
		s.Findings = append(s.Findings, a.canary(h, r)...)
	}
	s.Findings = append(append(s.Findings, a.switches(h, folder)...), a.offFlagsInAliases(h)...)
	granted := a.consent == nil || a.consent.granted(h, folder, r)
	if v, ok := a.consent.(verifier); ok && prove && !HasProblem(s.Findings) {
		var found []Finding
		granted, found = v.verify(h, folder, r)
		s.Findings = append(s.Findings, found...)
	}

	switch {
	case HasProblem(s.Findings):
		s.State = Unprotected
	case granted:
		s.State = Protected
	default:
		s.State = AwaitingTrust
	}
	if !granted {
		reinstall("awaiting-trust", a.Title+" skips the hook until it is trusted and enabled in "+a.consent.file(folder))
	}
	return s
}
