// Package doctor gathers everything that decides whether this machine is protected.
package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/layers"
	"rmguard/cmd/internal/release"
	"rmguard/hook/config"
	"rmguard/hook/consent"
	"rmguard/hook/packs"
	"rmguard/hook/record"
	"rmguard/hook/retain"
	"rmguard/shells/paths"
)

// Report is what status and doctor print.
type Report struct {
	Version        int              `json:"version"` // of this format
	Release        string           `json:"release"`
	Folder         string           `json:"folder"`
	OK             bool             `json:"ok"` // no finding, here or of an agent, is a problem
	Profile        config.Profile   `json:"profile"`
	Checkpoints    bool             `json:"checkpoints"` // the config has them on
	SuspendedUntil *time.Time       `json:"suspended_until"`
	Agents         []agents.Status  `json:"agents"`
	Layers         []layers.Status  `json:"layers,omitempty"` // from Examine only
	Store          *retain.Usage    `json:"store,omitempty"`  // from Glance only
	Findings       []agents.Finding `json:"findings"`         // those that concern every agent
}

// Glance only reads: the settings, the binaries and the store.
func Glance(h agents.Host, m paths.Machine) Report {
	r, _ := survey(h, m, agents.All(), (*agents.Agent).Status)
	if !agents.NeverInstalled(h.Dir) {
		r.Findings = append(r.Findings, agents.CheckBinaries(h.Dir)...)
	}
	if usage, err := retain.Measure(record.Locate(m, h.Work, h.Work)); err != nil {
		r.add("store-unusable", agents.Problem, "the store cannot be read: "+err.Error(), "rmguard doctor")
	} else {
		r.Store = &usage
	}
	return r.concluded()
}

// Examine also parses the packs, checks the layers and launches the entries. If agents are
// chosen, it leaves out the others.
func Examine(h agents.Host, m paths.Machine, chosen []*agents.Agent) Report {
	examined := chosen
	if len(chosen) == 0 {
		examined = agents.All()
	}
	r, settings := survey(h, m, examined, (*agents.Agent).Prove)
	for i, s := range r.Agents {
		if len(chosen) > 0 && !s.Found {
			r.Agents[i].Findings = append(s.Findings, agents.Finding{
				ID: "no-agent", Severity: agents.Problem, Message: s.Title + " was not found on this machine",
				Fix: "install it, then run rmguard install " + s.Name,
			})
		}
	}
	r.Findings = append(r.Findings, agents.CheckBinaries(h.Dir)...)
	if err := packs.Load(settings.Packs, filepath.Join(h.Dir, "packs")).Check(); err != nil {
		for line := range strings.Lines(err.Error()) {
			r.add("bad-pack", agents.Problem, strings.TrimSpace(line), "correct the pack, or the list of packs in the config")
		}
	}
	r.addLayers(h)
	r.addStore(h, settings.Limits)
	return r.concluded()
}

func (r *Report) addLayers(h agents.Host) {
	var err error
	if r.Layers, err = layers.Report(h); err != nil {
		r.add("bad-manifest", agents.Problem, err.Error(), "rmguard update")
	}
	r.Layers = slices.DeleteFunc(r.Layers, func(layer layers.Status) bool {
		return layer.Agent != "" && !slices.ContainsFunc(r.Agents, func(s agents.Status) bool { return s.Name == layer.Agent })
	})
	for _, layer := range r.Layers {
		if layer.State != layers.Broken {
			continue
		}
		// Mending a strict layer means --strict, which would also bring back those that the user has dropped.
		finding := agents.Finding{ID: "layer-broken", Severity: agents.Problem, Message: layer.Problem, Fix: layer.Fix, Fixable: layer.Name == layers.Shim}
		if layer.Name == layers.CodexSandbox {
			finding.Severity = agents.Warning // Codex's own menu changes it.
		}
		if !slices.Contains(r.Findings, finding) {
			r.Findings = append(r.Findings, finding)
		}
	}
}

// BrokenShims says whether the shim needs installing again, and for which agents.
func (r Report) BrokenShims() (names []string, broken bool) {
	for _, layer := range r.Layers {
		if layer.Name == layers.Shim && layer.State == layers.Broken {
			if broken = true; layer.Agent != "" {
				names = append(names, layer.Agent)
			}
		}
	}
	return names, broken
}

type inspection func(*agents.Agent, agents.Host) agents.Status

func survey(h agents.Host, m paths.Machine, all []*agents.Agent, inspect inspection) (Report, config.Config) {
	r := Report{Version: 1, Release: release.Version, Folder: h.Dir, Agents: make([]agents.Status, len(all)), Findings: []agents.Finding{}}
	var inspections sync.WaitGroup
	for i, a := range all {
		inspections.Go(func() { r.Agents[i] = inspect(a, h) })
	}
	inspections.Wait()
	if !slices.ContainsFunc(agents.All(), func(a *agents.Agent) bool { return a.Found(h) }) {
		r.add("no-agent", agents.Warning, "no coding agent was found", "install one, then run rmguard install")
	}

	workspace := config.ProjectDir(m, m.OS().Clean(h.Work))
	settings, err := config.Load(m, workspace)
	r.Profile = settings.Profile
	if err != nil {
		r.add("bad-config", agents.Problem, err.Error(), "correct that line; until then every delete is refused")
	}
	if !settings.Undo && err == nil {
		r.add("saving-off", agents.Warning, "the config has undo = false, so nothing that passes is saved", "rmguard config unset undo")
	}
	if r.Checkpoints = settings.Checkpoints && settings.Undo; !r.Checkpoints && err == nil {
		for i, s := range r.Agents {
			r.Agents[i].Covers = slices.DeleteFunc(s.Covers, func(c agents.Cover) bool { return c == agents.Checkpoints || c == agents.CallPoints })
		}
	}
	if keys := config.Ignored(m, workspace); len(keys) > 0 {
		message := fmt.Sprintf("%s can only tighten, so these keys are ignored: %s", filepath.Join(m.OS().Native(workspace), config.ProjectFile), strings.Join(keys, ", "))
		r.add("ignored-keys", agents.Warning, message, "move them to "+filepath.Join(h.Dir, config.UserFile)+" if you want them")
	}

	if until, suspended := consent.SuspendedUntil(h.Dir, time.Now()); suspended {
		r.SuspendedUntil = &until
		r.add("suspended", agents.Problem, "rmguard is suspended until "+until.Local().Format(time.DateTime), "rmguard resume")
		for i, s := range r.Agents {
			if s.State == agents.Protected {
				r.Agents[i].State = agents.Suspended
			}
		}
	}
	return r, settings
}

func (r *Report) add(id string, severity agents.Severity, message, fix string) {
	r.Findings = append(r.Findings, agents.Finding{ID: id, Severity: severity, Message: message, Fix: fix})
}

// AllFindings lists those of each agent, and then those of the machine.
func (r Report) AllFindings() (all []agents.Finding) {
	for _, s := range r.Agents {
		all = append(all, s.Findings...)
	}
	return append(all, r.Findings...)
}

func (r Report) concluded() Report {
	r.OK = !agents.HasProblem(r.AllFindings())
	return r
}

// Repairs says whether installing again would mend anything, and for which agents.
func (r Report) Repairs() (names []string, worthwhile bool) {
	fixable := func(f agents.Finding) bool { return f.Fixable }
	for _, s := range r.Agents {
		if slices.ContainsFunc(s.Findings, fixable) {
			names = append(names, s.Name)
		}
	}
	return names, len(names) > 0 || slices.ContainsFunc(r.Findings, fixable)
}
