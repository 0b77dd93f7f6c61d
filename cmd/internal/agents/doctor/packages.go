package doctor

import (
	"slices"

	"rmguard/cmd/internal/agents"
)

// WithPackages adds what is known of Claude Code's plugin. With prove, it launches that, and asks a package for its version.
func (r Report) WithPackages(h agents.Host, prove bool) Report {
	for i, before := range r.Agents {
		s := before.WithPlugin(h, prove)
		if s.Settings != before.Settings { // The plugin has its own programs.
			r.Findings = slices.DeleteFunc(r.Findings, func(f agents.Finding) bool { return f.ID == "not-installed" })
			s.Covers = slices.DeleteFunc(s.Covers, func(c agents.Cover) bool {
				return !r.Checkpoints && (c == agents.Checkpoints || c == agents.CallPoints)
			})
		}
		if s.State == agents.Protected && r.SuspendedUntil != nil {
			s.State = agents.Suspended
		}
		r.Agents[i] = s
	}
	if prove {
		r.Findings = append(r.Findings, agents.CheckUpgrade(h.Dir)...)
	}
	return r.concluded()
}
