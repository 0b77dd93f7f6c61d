// Package policy decides whether an effect is refused. It knows what is protected, and nothing of syntax.
package policy

import (
	"cmp"
	"slices"

	"rmguard/hook/config"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Where is the setting of a command, as canonical paths. Either may be "".
type Where struct {
	Workspace string // the folder that the agent was started in
	Cwd       string
}

// Policy judges effects on one machine. It reads the disk as it needs to, and remembers it, so it serves one command.
type Policy struct {
	m      paths.Machine
	os     paths.OS
	config config.Config
	where  Where

	world   *world // nil until an effect needs it
	scratch map[string]bool
	entries int // how many more a search may visit
	others
}

// maxEntries bounds the entries that are looked at to see what the searches of one command match.
const maxEntries = 200_000

// New makes a policy. It does not touch the disk.
func New(m paths.Machine, settings config.Config, where Where) *Policy {
	return &Policy{m: paths.Cached(m), os: m.OS(), config: settings, where: where, entries: maxEntries}
}

// Ruling is the policy's answer about one effect.
type Ruling struct {
	Refusal *rule.Refusal // nil for a pass
	Path    string        // what the refusal is about, if it is about a path
	Doomed  []Doomed      // what should be saved before the effect takes place
	// Unlisted is true when the effect deletes more than Doomed names.
	Unlisted bool
}

// Doomed is something that is about to be deleted, and cannot be made again.
type Doomed struct {
	Path string
	// MustSave is true for a folder outside the workspace, which may not be deleted unless it is saved first.
	MustSave bool
}

// Judge rules on one effect.
func (p *Policy) Judge(effect *shells.Effect) Ruling {
	j := judgement{Policy: p, effect: effect}
	switch effect.Kind {
	case shells.Delete, shells.Move:
		j.removal()
	case shells.Overwrite, shells.Change:
		j.write()
	case shells.Wipe:
		j.wipe()
	case shells.Git:
		j.git()
	case shells.Run:
		j.run()
	case shells.Opaque:
		j.refuse(rule.UnreadableCommand, "", "holds a delete, but cannot be read: "+effect.Text,
			"Write the delete as a plain command of its own, with its paths spelled out.")
	}
	return j.Ruling
}

// JudgePath rules on removing a canonical path in a way that can be undone, so only protected places are refused.
func (p *Policy) JudgePath(path string, recursive bool) *rule.Refusal {
	effect := &shells.Effect{Kind: shells.Delete, Recursive: recursive, Target: shells.Target{Path: path, Kind: p.m.Lstat(path).Kind}}
	j := judgement{Policy: p, effect: effect, recoverable: true}
	j.removal()
	return j.Refusal
}

// judgement is the work on one effect. The first refusal stands.
type judgement struct {
	*Policy
	Ruling
	effect      *shells.Effect
	recoverable bool
	required    int // how many of Doomed must be saved
}

// applies reports whether a rule is in force for this effect. Real scripts are full of what cannot be worked out, so
// one on disk answers only to the rules about places that are certainly precious.
func (j *judgement) applies(id rule.ID) bool {
	if j.Refusal != nil || j.disabled(id) {
		return false
	}
	switch id {
	case rule.ProtectedPath, rule.Workspace, rule.WorkspaceParent, rule.PersonalFolder, rule.DiskWipe:
		return true
	case rule.SelfProtection:
		return j.effect.Script == ""
	}
	return j.effect.Script == "" && !j.recoverable
}

func (p *Policy) disabled(id rule.ID) bool { return slices.Contains(p.config.Disable, string(id)) }

func (j *judgement) refuse(id rule.ID, path, why, instead string) {
	if j.applies(id) {
		j.Refusal, j.Path = &rule.Refusal{Rule: id, Why: why, Instead: instead}, path
	}
}

func (j *judgement) wipe() {
	if disk := j.effect.Target; disk.Path != "" || j.effect.Script == "" {
		j.refuse(rule.DiskWipe, disk.Path, "would write over the disk "+cmp.Or(disk.Name, j.os.Native(disk.Path)),
			"Write to an image file instead, and leave the real disk to the user.")
	}
}
