package hook

import (
	"slices"
	"time"

	"rmguard/hook/consent"
	"rmguard/hook/intake"
	"rmguard/hook/loss"
	"rmguard/hook/plan"
	"rmguard/shells/paths"
)

// Rehearse is Check on the real machine, where it also tries the store and the files, and looks for the person's word.
func Rehearse(m paths.Machine, request Request) Verdict {
	p := plan.Decide(m, request.action())
	verdict := rehearse(p, probedStage{unwritable: intake.Writable(layoutOf(p.Machine), p.Settings().Limits.UndoReserveMiB)})
	var objections []consent.Objection
	for _, f := range p.Refusals() {
		objections = append(objections, consent.Objection{Effect: f.Effect, Refusal: f.Refusal, Path: f.Path, Scope: f.Scope})
	}
	if len(objections) > 0 {
		verdict.LiftedBy = consent.Standing(p.Machine, &p.Action, objections, time.Now())
	}
	return verdict
}

// rehearse goes through the hook's own save, with a stage that writes nothing.
func rehearse(p *plan.Plan, dry stage) Verdict {
	s := save{plan: p, stage: dry}
	if p.Refused() == nil {
		s.attempt()
	}
	p.ListLosses()
	v := Verdict{Findings: make([]Finding, len(p.Findings))}
	savingOf := map[*loss.Loss]*Saving{}
	for i := range p.Findings {
		found := &v.Findings[i]
		*found = findingOf(&p.Findings[i])
		losses := p.ToSave(&p.Findings[i])
		for k := range losses {
			savingOf[&losses[k]] = &found.Saving
		}
	}
	if p.Refused() == nil {
		s.describe(v.Findings, savingOf)
	}
	return v
}

// describe tells each finding what became of its losses.
func (s *save) describe(findings []Finding, savingOf map[*loss.Loss]*Saving) {
	isLarge, saved := s.heldBytes() >= largeDelete, map[string]bool{}
	for _, item := range s.kept {
		saved[item.Path] = true
		if savingOf[item.Of].Files++; isLarge && isHeld(item) {
			savingOf[item.Of].HeldBytes += item.Size
		}
	}
	for _, gap := range slices.Backward(s.missing()) {
		if saving := savingOf[gap.Of]; saving != nil {
			saving.UnsavedPath, saving.UnsavedWhy = gap.Path, gap.Why
		}
	}
	// Two effects may destroy one file, which is saved once.
	for lost, saving := range savingOf {
		if saving.Files == 0 && saved[lost.Path] {
			saving.Files = 1
		}
	}
	for i := range findings {
		saving, planned := &findings[i].Saving, &s.plan.Findings[i]
		switch {
		case !s.plan.Settings().Undo && len(planned.Losses) > 0:
			saving.UnsavedWhy = "the config turns undo off"
		case saving.UnsavedWhy == "":
			saving.UnsavedWhy = planned.Unlisted
		}
	}
}
