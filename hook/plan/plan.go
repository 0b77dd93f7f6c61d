// Package plan decides what is to be done about an agent's action: whether it is refused, and all that must be saved if
// it runs. It writes nothing. The hook, check, allow, the shim and trash differ only in what they do with a Plan.
package plan

import (
	"cmp"
	"strconv"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/loss"
	"rmguard/hook/packs"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// Plan is everything that was found about an action.
type Plan struct {
	*Judge
	Findings []Finding
	Began    time.Time
	// Reach says how far its writes can go.
	Reach analyze.Reach

	listed    bool
	inventory *loss.Inventory
}

// Finding is an effect, the ruling on it, and what it would destroy.
type Finding struct {
	*shells.Effect
	Refusal *rule.Refusal // nil for a pass
	Path    string        // what the refusal is about, if it is about a path

	// Losses are complete once the plan's ListLosses has run, which Decide sees to for a plan that passes.
	Losses []loss.Loss
	// Unlisted says why the effect destroys more than Losses names, or is "".
	Unlisted string
	// Scope names what the refusal of a git command is about, and Applies holds the stashes that the command applies.
	Scope   []string
	Applies []string

	change *agent.FileChange // that the effect stands for, if it comes from a file tool
}

// Decide judges an action. Even a plan that refuses can list its losses, since a person may lift the refusal.
func Decide(m paths.Machine, action agent.Action) *Plan { return DecideFor(m, action, nil) }

// DecideFor is Decide for a conversation, whose own uncommitted work listOwnWork gives if it is asked.
func DecideFor(m paths.Machine, action agent.Action, listOwnWork func() []string) *Plan {
	p := &Plan{Judge: newJudge(m, action), Began: time.Now()}
	p.ListOwnWork = listOwnWork
	if size := len(action.Command); size > config.DefaultCommandKiB<<10 && action.Script == "" {
		if limit := p.Settings().Limits.CommandKiB; size > limit<<10 {
			p.Refuse(action.Command, commandTooLarge(limit))
			p.Reach.Unread = true
			return p
		}
	}
	if action.Command != "" {
		p.addCommand()
	}
	p.addFiles(action.Files, "")
	for i := range p.Findings {
		p.rule(&p.Findings[i])
	}
	if p.Refused() == nil {
		p.RefuseUnsaved(p.Inventory().Gaps)
	}
	return p
}

// Refusing is the plan for a call from which no action could be read.
func Refusing(m paths.Machine, caller agent.Name, refusal rule.Refusal) *Plan {
	p := &Plan{Judge: newJudge(m, agent.Action{Agent: caller}), Began: time.Now()}
	p.Refuse("", refusal)
	return p
}

func (p *Plan) addCommand() {
	action := &p.Action
	read := analyze.Read(analyze.Input{
		Machine: p.Machine, Command: action.Command, Dialect: action.Dialect, Cwd: action.Cwd, Script: action.Script,
		Watch: p.watcher(), GitAlias: p.GitAlias, GitListing: p.GitListing,
	})
	effects := read.Effects
	p.Reach = read.Reach
	p.Findings = make([]Finding, 0, len(effects))
	for i := range effects {
		effect := &effects[i]
		if effect.Kind == shells.Run && agent.IsPatchProgram(effect.Call.Program) {
			p.addFiles(agent.PatchChanges(p.Machine, effect.Call), effect.Script)
		} else {
			p.Findings = append(p.Findings, Finding{Effect: effect})
		}
	}
}

// watcher says which programs a rule may be about. It reads the user's own packs only when it has to.
func (p *Plan) watcher() func(program string) bool {
	var own *packs.Set
	return func(program string) bool {
		if IsWatched(program) || agent.IsPatchProgram(program) {
			return true
		}
		if packs.IsTextTool(program) {
			return false
		}
		if own == nil {
			own = packs.Load(nil, OwnPacks(p.Machine))
		}
		return own.Covers(program)
	}
}

// Refuse adds a refusal that is about no one effect.
func (p *Plan) Refuse(source string, refusal rule.Refusal) {
	p.Findings = append(p.Findings, Finding{Effect: &shells.Effect{Kind: shells.Opaque, Source: source}, Refusal: &refusal})
}

// Refused returns the finding for which the action is refused, or nil if it passes.
func (p *Plan) Refused() (first *Finding) {
	for i := range p.Findings {
		switch finding := &p.Findings[i]; {
		case finding.Refusal == nil:
		case finding.Refusal.Rule == rule.SelfProtection: // which a suspension does not lift
			return finding
		default:
			first = cmp.Or(first, finding)
		}
	}
	return first
}

// Refusals returns every finding that is refused.
func (p *Plan) Refusals() (refused []*Finding) {
	for i := range p.Findings {
		if p.Findings[i].Refusal != nil {
			refused = append(refused, &p.Findings[i])
		}
	}
	return refused
}

func commandTooLarge(limit int) rule.Refusal {
	return rule.Refusal{
		Rule:    rule.InputTooLarge,
		Why:     "is over the limit of " + strconv.Itoa(limit) + " KiB for a command",
		Instead: "Write long text with your file tool, or split the command. The user can raise command_kib under [limits].",
	}
}
