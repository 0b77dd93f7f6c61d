// Package hook answers an agent's question about one shell command.
package hook

import (
	"cmp"
	"strconv"

	"rmguard/hook/config"
	"rmguard/hook/packs"
	"rmguard/hook/policy"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// Request is a command to judge. Its paths are canonical, and "" when they are not known.
type Request struct {
	Command        string
	Dialect        shells.Dialect
	Cwd, Workspace string
	// Script, if set, is the file on disk that Command comes from, which is judged as such.
	Script string
}

// Finding is an effect and the ruling on it.
type Finding struct {
	*shells.Effect
	policy.Ruling
}

// Verdict is everything that was found about a command.
type Verdict struct {
	Findings []Finding

	os     paths.OS
	config config.Config
	policy *policy.Policy
}

// Refused returns the finding for which the command is refused, or nil if it passes.
func (v *Verdict) Refused() (first *Finding) {
	for i := range v.Findings {
		switch finding := &v.Findings[i]; {
		case finding.Refusal == nil:
		case finding.Refusal.Rule == rule.SelfProtection: // which a suspension does not lift
			return finding
		case first == nil:
			first = finding
		}
	}
	return first
}

func (v *Verdict) refuse(source string, refusal rule.Refusal) {
	v.Findings = append(v.Findings, Finding{&shells.Effect{Kind: shells.Opaque, Source: source}, policy.Ruling{Refusal: &refusal}})
}

// Check judges a command as the hook does, and changes nothing.
func Check(m paths.Machine, request Request) Verdict {
	m = paths.Cached(m)
	v := judge(m, request)
	v.refuseUnsaved(v.tooBig(m))
	return v
}

func judge(m paths.Machine, request Request) Verdict {
	v := Verdict{os: m.OS(), config: config.Default()}
	where := policy.Where{Workspace: request.Workspace, Cwd: request.Cwd}
	var broken error
	load := func() {
		if v.policy == nil {
			v.config, broken = loadConfig(m, cmp.Or(request.Workspace, request.Cwd))
			v.policy = policy.New(m, v.config, where)
		}
	}
	if size := len(request.Command); size > config.DefaultCommandKiB<<10 && request.Script == "" {
		if load(); size > v.config.Limits.CommandKiB<<10 {
			v.refuse(request.Command, tooLarge("command", "command_kib", v.config.Limits.CommandKiB))
			return v
		}
	}

	effects := analyze.Effects(analyze.Input{
		Machine: m, Command: request.Command, Dialect: request.Dialect, Cwd: request.Cwd, Script: request.Script,
		Watch:    watcher(m),
		GitAlias: func(dir, name string) (string, bool) { load(); return v.policy.GitAlias(dir, name) },
	})
	v.Findings = make([]Finding, len(effects))
	var unconfigured *policy.Policy
	for i := range effects {
		finding := &v.Findings[i]
		finding.Effect = &effects[i]
		// No setting refuses a write that the defaults pass, so writing a file does not open the config.
		if isWrite := finding.Kind == shells.Overwrite || finding.Kind == shells.Change; isWrite {
			if unconfigured = cmp.Or(unconfigured, v.policy, policy.New(m, config.Default(), where)); unconfigured.Judge(finding.Effect).Refusal == nil {
				continue
			}
		}
		load()
		finding.Ruling = v.policy.Judge(finding.Effect)
		if broken != nil && finding.Script == "" && (finding.Kind != shells.Run || finding.Refusal != nil) && (finding.Refusal == nil || finding.Refusal.Rule != rule.SelfProtection) {
			finding.Refusal = &rule.Refusal{Rule: rule.BadConfig, Why: "cannot be judged while the config is broken: " + broken.Error(), Instead: "Ask the user to mend that line."}
		}
	}
	return v
}

// loadConfig reads the settings for a workspace. A broken file may have enabled any pack, so then all of them are on.
func loadConfig(m paths.Machine, dir string) (config.Config, error) {
	settings, err := config.Load(m, config.ProjectDir(m, dir))
	if err != nil {
		settings.Packs = []string{"all"}
	}
	return settings, err
}

// watcher says which programs a rule may be about. It reads the user's own packs only when it has to.
func watcher(m paths.Machine) func(program string) bool {
	var own *packs.Set
	return func(program string) bool {
		if policy.IsWatched(program) || packs.IsTextTool(program) {
			return policy.IsWatched(program)
		}
		if own == nil {
			own = packs.Load(nil, policy.OwnPacks(m))
		}
		return own.Covers(program)
	}
}

func tooLarge(what, key string, limit int) rule.Refusal {
	return rule.Refusal{
		Rule:    rule.InputTooLarge,
		Why:     "is over the limit of " + strconv.Itoa(limit) + " KiB for a " + what,
		Instead: "Write long text with your file tool, or split the command. The user can raise " + key + " under [limits].",
	}
}
