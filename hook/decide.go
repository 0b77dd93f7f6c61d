package hook

import (
	"rmguard/hook/plan"
	"rmguard/hook/rule"
)

// refuseInput refuses a payload from which no action could be read.
func (h *Hook) refuseInput(refusal rule.Refusal) Reply {
	return h.carryOut(plan.Refusing(h.Machine, h.caller(), refusal))
}

// carryOut saves what an action is about to destroy, and lets the person's word lift a refusal. A save that fails can
// itself become a refusal, and whatever may then run is saved as far as it can be.
func (h *Hook) carryOut(p *plan.Plan) Reply {
	save := newSave(p)
	defer save.abort()
	if p.Refused() == nil {
		save.attempt()
	}
	var reply Reply
	if p.Refused() == nil {
		reply = save.passed()
	} else {
		word := h.consult(p)
		if !word.mayRun {
			return word.reply("")
		}
		reply = word.reply(save.salvage(word.asks))
	}
	noteAppliedStashes(p)
	h.settled.Store(&reply)
	h.begin(save)
	return reply
}
