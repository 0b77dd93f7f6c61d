package plan

import (
	"cmp"
	"slices"

	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/gitrules"
	"rmguard/hook/loss"
	"rmguard/hook/packs"
	"rmguard/hook/places"
	"rmguard/hook/rule"
	"rmguard/hook/wildcard"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Judge holds the rules. It reads the disk as it needs to, and remembers it, so it serves one action.
type Judge struct {
	Machine paths.Machine
	Action  agent.Action
	Places  *places.Map
	// ListOwnWork, if set, lists the files whose uncommitted content is all the conversation's own.
	ListOwnWork func() []string

	os         paths.OS
	disk       paths.Machine // Machine, without its memory
	config     config.Config
	configured bool
	broken     error // what is wrong with the config
	entries    int   // how many more may be looked at to find listed places

	// Each of these is made when it is first needed.
	lossFinder *loss.Finder
	packs      *packs.Set
	gitRules   *gitrules.Judge
}

// maxListedEntries bounds the search for what a wildcard in protect or read_only names.
const maxListedEntries = 200_000

func newJudge(disk paths.Machine, action agent.Action) *Judge {
	paths.UseShare(disk, cmp.Or(action.Workspace, action.Cwd))
	m := paths.Cached(disk)
	return &Judge{
		Machine: m, Action: action, Places: places.New(m, action.Workspace, action.Cwd),
		os: m.OS(), disk: disk, entries: maxListedEntries,
	}
}

// NewJudge makes a judge of single effects under given settings. It does not touch the disk.
func NewJudge(m paths.Machine, settings config.Config, workspace, cwd string) *Judge {
	j := newJudge(m, agent.Action{Workspace: workspace, Cwd: cwd})
	j.config, j.configured = settings, true
	return j
}

// Settings returns the config in force. A broken file may have enabled any pack, so then all of them are on.
func (j *Judge) Settings() *config.Config {
	if !j.configured {
		j.configured = true
		if j.config, j.broken = config.Load(j.Machine, j.projectDir(j.Machine)); j.broken != nil {
			j.config.Packs = []string{"all"}
		}
	}
	return &j.config
}

func (j *Judge) projectDir(m paths.Machine) string {
	return config.ProjectDir(m, cmp.Or(j.Action.Workspace, j.Action.Cwd))
}

func (j *Judge) finder() *loss.Finder {
	if j.lossFinder == nil {
		j.lossFinder = loss.NewFinder(j.Machine, j.disk, j.Places, j.gitJudge())
	}
	return j.lossFinder
}

// usualPath spells a path as the places that it lies in are spelled, the listed ones too.
func (j *Judge) usualPath(path string) string {
	for _, list := range [...][]string{j.Settings().Protect, j.config.ReadOnly} {
		for _, listed := range list {
			if !wildcard.In(listed) {
				j.Places.Real(listed)
			}
		}
	}
	return j.Places.UsualPath(path)
}

// Weigh rules on one effect, and lists what it would destroy.
func (j *Judge) Weigh(effect *shells.Effect) Finding {
	finding := Finding{Effect: effect}
	j.rule(&finding)
	j.listLosses(&finding)
	return finding
}

// Removal rules on removing a path in a way that can be undone, so only protected places are refused.
func (j *Judge) Removal(path string, recursive bool) *rule.Refusal {
	target := shells.Target{Path: path, Kind: j.Machine.Lstat(path).Kind}
	finding := Finding{Effect: &shells.Effect{Kind: shells.Delete, Recursive: recursive, Target: target}}
	j.Settings()
	(&judgement{Judge: j, Finding: &finding, recoverable: true}).removal()
	return finding.Refusal
}

// judgement is the work on one effect. The first refusal stands.
type judgement struct {
	*Judge
	*Finding
	recoverable bool
}

func (j *Judge) rule(finding *Finding) {
	j.Settings()
	work := judgement{Judge: j, Finding: finding}
	switch finding.Kind {
	case shells.Delete, shells.Move:
		if !finding.Perhaps {
			work.removal()
		}
	case shells.Overwrite, shells.Change:
		work.write()
	case shells.Wipe:
		work.wipe()
	case shells.Git:
		work.git()
		work.discards()
	case shells.Run:
		work.run()
	case shells.Opaque:
		work.refuse(rule.UnreadableCommand, "", "can destroy something, but cannot be read: "+finding.Text,
			"Write that step as a plain command of its own, with its paths spelled out.")
	}
	if j.broken != nil && work.needsConfig() {
		finding.Refusal = &rule.Refusal{
			Rule:    rule.BadConfig,
			Why:     "cannot be judged while the config is broken: " + j.broken.Error(),
			Instead: "Ask the user to mend that line.",
		}
	}
}

// needsConfig is false of the edits and programs that the defaults pass, so that a broken config does not stop all work.
func (j *judgement) needsConfig() bool {
	switch {
	case j.Script != "":
		return false
	case j.Refusal != nil:
		return j.Refusal.Rule != rule.SelfProtection
	}
	return j.Kind != shells.Run && j.Kind != shells.Overwrite && j.Kind != shells.Change
}

// applies reports whether a rule can still refuse this effect.
func (j *judgement) applies(id rule.ID) bool { return j.Refusal == nil && j.inForce(id) }

// inForce reports whether a rule holds for this effect. Real scripts are full of what cannot be worked out, so one on
// disk answers only to the rules about places that are certainly precious.
func (j *judgement) inForce(id rule.ID) bool {
	if j.disabled(id) {
		return false
	}
	switch id {
	case rule.ProtectedPath, rule.Workspace, rule.WorkspaceParent, rule.PersonalFolder, rule.DiskWipe:
		return true
	case rule.SelfProtection:
		return j.Script == ""
	}
	return j.Script == "" && !j.recoverable
}

func (j *Judge) disabled(id rule.ID) bool { return slices.Contains(j.Settings().Disable, string(id)) }

func (j *judgement) refuse(id rule.ID, path, why, instead string) {
	if j.applies(id) {
		j.Refusal, j.Path = &rule.Refusal{Rule: id, Why: why, Instead: instead}, path
	}
}

func (j *judgement) wipe() {
	if disk := j.Target; disk.Path != "" || j.Script == "" {
		j.refuse(rule.DiskWipe, disk.Path, "would write over the disk "+cmp.Or(disk.Name, j.os.Native(disk.Path)),
			"Write to an image file instead, and leave the real disk to the user.")
	}
}
