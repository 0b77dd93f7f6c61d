package plan

import (
	"io/fs"
	"slices"

	"rmguard/hook/loss"
	"rmguard/hook/places"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// ListLosses completes each finding's Losses. A refusal does not wait for that, since listing can take long.
func (p *Plan) ListLosses() {
	if p.listed {
		return
	}
	p.listed = true
	for i := range p.Findings {
		p.listLosses(&p.Findings[i])
	}
	p.nameVersions()
}

func (j *Judge) listLosses(finding *Finding) {
	if finding.Kind > shells.Git || finding.Kind == shells.Wipe {
		return
	}
	if finding.Kind != shells.Git {
		finding.Losses, finding.Unlisted = j.finder().Of(finding.Effect)
	}
	for i := range finding.Losses {
		finding.Losses[i].Stated = finding.Script == "" && !finding.Losses[i].Perhaps
	}
	work := judgement{Judge: j, Finding: finding}
	if finding.Kind == shells.Move || finding.Perhaps || !j.Settings().Undo || !work.inForce(rule.TooBigToUndo) {
		return
	}
	// A sweep may well take all that it can reach, while one unknown name takes one file.
	sweeps := work.isSweeping() && finding.Target.Path != "" && finding.Unlisted == ""
	for i := range finding.Losses {
		lost := &finding.Losses[i]
		lost.MustSave = (sweeps || !lost.Perhaps) && lost.Content == nil && !j.isAllowed(lost.Path)
	}
}

// lose notes a file or folder that a git command would destroy.
func (j *judgement) lose(path string, inPlace, perhaps bool) {
	if lost, isLost := j.finder().Named(path, inPlace); isLost {
		lost.Perhaps = perhaps
		j.Losses = append(j.Losses, lost)
	}
}

// loseContent notes data that a git command would destroy, and that is in no file on the disk.
func (j *judgement) loseContent(path string, content func() ([]byte, fs.FileMode, error)) {
	j.Losses = append(j.Losses, loss.Loss{Path: path, Kind: paths.File, Content: content})
}

// Inventory is the files to save before the action runs, and what cannot be. It is empty when undo is off.
func (p *Plan) Inventory() *loss.Inventory {
	if p.inventory != nil {
		return p.inventory
	}
	p.ListLosses()
	losses := make([]*loss.Loss, 0, len(p.Findings))
	for i := range p.Findings {
		for k := range p.Findings[i].Losses {
			losses = append(losses, &p.Findings[i].Losses[k])
		}
	}
	p.inventory = &loss.Inventory{}
	if len(losses) > 0 && p.Settings().Undo {
		*p.inventory = p.finder().Inventory(losses, p.config.Limits)
	}
	return p.inventory
}

// Unreadable is the gap for an item that turns out not to be readable.
func (p *Plan) Unreadable(item *loss.Item, why string) loss.Gap {
	gap := p.finder().Unreadable(item.Of, item.Path, why)
	gap.Needed = gap.Needed && item.Worth == places.Precious
	return gap
}

// Unwritable is the gap for an item that the store cannot take. A full disk must not stop all work, so an edit in the
// workspace goes on.
func (p *Plan) Unwritable(item *loss.Item, why string) loss.Gap {
	isEdit := item.Of.Overwritten && slices.ContainsFunc(p.Places.Workspaces(), func(dir string) bool { return p.os.Within(item.Path, dir) })
	return loss.Gap{
		Path: item.Of.Path, Why: why, Of: item.Of, Needed: item.IsNeeded() && !isEdit,
		Cure: "Ask the user to free some space, or to make rmguard's folder writable; `rmguard doctor` says which.",
	}
}

// RefuseUnsaved refuses each effect that destroys something which has to be saved and is not.
func (p *Plan) RefuseUnsaved(gaps []loss.Gap) {
	var needed map[*loss.Loss]loss.Gap
	for _, gap := range gaps {
		if gap.Needed {
			if needed == nil {
				needed = map[*loss.Loss]loss.Gap{}
			}
			needed[gap.Of] = gap
		}
	}
	for i := 0; i < len(p.Findings) && needed != nil; i++ {
		work := judgement{Judge: p.Judge, Finding: &p.Findings[i]}
		for k := range work.Losses {
			if gap, isNeeded := needed[&work.Losses[k]]; isNeeded {
				work.refuseUnsaved(gap)
			}
		}
	}
}

func (j *judgement) refuseUnsaved(gap loss.Gap) {
	verb, instead := "would delete", useTrash
	switch {
	case j.Kind == shells.Overwrite:
		verb, instead = "would write over", "Write to a new name, or first move the old file away with `rmguard trash PATH`."
	case j.Kind == shells.Git:
		verb = "would discard"
	case gap.Of.Perhaps:
		verb, instead = "may delete", "Print the list first, and then delete those files by their literal names."
	}
	if gap.Cure != "" {
		instead = gap.Cure
	}
	why := verb + " " + j.os.Native(gap.Of.Path) + ", which cannot be saved first (" + gap.Why + ")"
	j.refuse(rule.TooBigToUndo, gap.Of.Path, why, instead)
}

// ToSave returns a finding's losses, or none when undo is off.
func (j *Judge) ToSave(finding *Finding) []loss.Loss {
	if !j.Settings().Undo {
		return nil
	}
	return finding.Losses
}

// IsRegenerable reports whether verdicts take a path as regenerable.
func (j *Judge) IsRegenerable(path string) bool {
	return j.finder().IsRegenerable(path, j.Machine.Lstat(path).Kind)
}
