package agents

import "slices"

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
	Version  string    `json:"version,omitempty"` // the agent's; from Prove only
	State    State     `json:"state"`
	Covers   []Cover   `json:"covers"` // empty unless it is protected
	Settings string    `json:"settings"`
	Profiles []string  `json:"profiles,omitempty"` // the settings of its other profiles
	Findings []Finding `json:"findings"`
}

// PartlyCovered reports whether the agent is protected, but not in every way.
func (s Status) PartlyCovered() bool {
	whole := slices.Contains(s.Covers, FileTools) && slices.Contains(s.Covers, Checkpoints) && slices.Contains(s.Covers, CallPoints)
	return s.State == Protected && !whole
}

// Status reads files, and starts no entry.
func (a *Agent) Status(h Host) Status { return a.inspect(h, false) }

// Prove is Status with evidence: it launches each entry as the agent does, and asks the agent for its version and trust.
func (a *Agent) Prove(h Host) Status {
	if !a.Found(h) {
		return a.inspect(h, true)
	}
	version, found := a.version(h)
	s := a.inspect(a.withVersion(h, version), true)
	s.Version, s.Findings = version, append(s.Findings, found...)
	if HasProblem(found) && s.State == Protected {
		s.State, s.Covers = Unprotected, []Cover{}
	}
	return s
}

// inspect sums up the agent's profiles: it is only as protected as the weakest.
func (a *Agent) inspect(h Host, prove bool) Status {
	s := Status{
		Name: a.Name, Title: a.Title, Found: a.Found(h), State: NotInstalled,
		Covers: []Cover{}, Settings: a.path(h), Findings: []Finding{},
	}
	if !s.Found {
		return s
	}
	folders := a.folders(h)
	first := a.inspectFolder(h, folders[0], prove)
	if first.State == NotInstalled && a.consent == nil && !h.windows() && a.UsedInProject(h) {
		if shared := a.inspectFolder(h.ForProject(), folders[0], prove); shared.State == Protected {
			first, s.Settings = shared, a.path(h.ForProject())
			message := "only " + s.Settings + " has the hook, so other projects are not protected"
			first.Findings = append(first.Findings, a.reinstall("project-only", Warning, message))
		}
	}
	s.State, s.Covers, s.Findings = first.State, append(s.Covers, first.Covers...), append(s.Findings, first.Findings...)
	for _, folder := range folders[1:] {
		other := a.inspectFolder(h, folder, prove)
		s.Profiles, s.Findings = append(s.Profiles, a.pathIn(h, folder)), appendNew(s.Findings, other.Findings...)
		s.Covers = slices.DeleteFunc(s.Covers, func(c Cover) bool { return !slices.Contains(other.Covers, c) })
		if other.State != s.State {
			s.State = Unprotected
		}
	}
	return s
}

func (a *Agent) reinstall(id string, severity Severity, message string) Finding {
	return Finding{id, severity, message, "rmguard install " + a.Name, true}
}
