package hook

import (
	"time"

	"rmguard/hook/config"
	"rmguard/hook/consent"
	"rmguard/hook/plan"
)

// word is the person's word on a plan that refuses.
type word struct {
	// mayRun says that the refusal is lifted, or is put to the person, so that the losses have to be saved.
	mayRun bool
	// asks says that the person may still decline, so that a hard link is no copy.
	asks bool
	// reply is told why something could not be saved, or "".
	reply func(unsaved string) Reply
}

// consult lets the person's word override a refusal, and logs the outcome.
func (h *Hook) consult(p *plan.Plan) word {
	var objections []consent.Objection
	for _, f := range p.Refusals() {
		objection := consent.Objection{Effect: f.Effect, Refusal: f.Refusal, Path: f.Path, Scope: f.Scope}
		if f.Call != nil && f.Call.Program == plan.Canary { // which nothing lifts, and which is not logged
			return word{reply: func(string) Reply { return Reply(p.Action.Agent.Deny(consent.Reason(objection, ""))) }}
		}
		objections = append(objections, objection)
	}
	decision := consent.Weigh(p.Machine, &p.Action, objections, time.Now())
	return word{
		mayRun: decision.Verdict != consent.Denied,
		asks:   decision.Verdict == consent.Asked,
		reply: func(unsaved string) Reply {
			if decision.Verdict == consent.Asked && !p.Settings().Undo {
				unsaved = "undo is off"
			}
			return Reply(decision.Reply(unsaved))
		},
	}
}

// noteAppliedStashes remembers the stashes that a command which may run sets out to apply.
func noteAppliedStashes(p *plan.Plan) {
	for i := range p.Findings {
		if notes := p.Findings[i].Applies; len(notes) > 0 {
			consent.NoteApplied(config.Dir(p.Machine), p.Action.Session, notes, time.Now())
		}
	}
}
