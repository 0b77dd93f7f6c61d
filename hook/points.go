package hook

import (
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/event"
	"rmguard/hook/handover"
	"rmguard/hook/intake"
	"rmguard/hook/plan"
)

// The CLI is asked to take the notes in once they are this many, or one is this large. Most calls' ends see to it sooner.
const manyNotes, largeNote = 32, 8 * mebibyte

func (h *Hook) handOver(request handover.Request) handover.Answer {
	if h.CLI == nil {
		return handover.Answer{}
	}
	return h.CLI(request, h.began.Add(Deadline-timeToAnswer/2))
}

// decide gives the plan a way to ask whose some uncommitted work is.
func (h *Hook) decide(action agent.Action) *plan.Plan {
	return plan.DecideFor(h.Machine, action, func() []string {
		if action.Session == "" || h.CLI == nil {
			return nil
		}
		request := handover.Request{Task: handover.OwnWork, Event: callEvent(h.Machine, &action), Workspace: action.Workspace}
		return h.CLI(request, time.Now().Add(Deadline/3)).Own
	})
}

// begin has a point made before a call that is about to run, unless its note says all.
func (h *Hook) begin(s *save) {
	p := s.plan
	if !p.Settings().Undo {
		return
	}
	request := handover.Request{Task: handover.Begin, Workspace: p.Action.Workspace, Paths: s.large}
	switch {
	case s.isUnread():
		request.Paths = p.Named()
	case len(s.large) > 0:
	case s.stage != nil && (s.stage.Copied() > largeNote || intake.Count(layoutOf(h.Machine), manyNotes) > manyNotes):
		request.Task = handover.Absorb
	default:
		return
	}
	request.Event = s.call()
	h.handOver(request)
}

// end has a point made after a call, and tells the model what that call has destroyed.
func (h *Hook) end(action agent.Action) Reply {
	ended := callEvent(h.Machine, &action)
	if len(action.Files) > 0 && noteEdited(plan.Reaching(h.Machine, action), ended) {
		return Reply(h.call.Silence())
	}
	answer := h.handOver(handover.Request{Task: handover.End, Event: ended, Workspace: action.Workspace})
	return Reply(h.call.Context(answer.ForModel, ""))
}

// noteEdited spares the commonest call the start of the CLI. It reports whether that is all there is to do.
func noteEdited(p *plan.Plan, ended event.Event) bool {
	if !p.Settings().Undo {
		return true
	}
	files := p.Edited()
	if len(files) == 0 {
		return false
	}
	ended.Ends = true
	stage := beginNote(p, ended)
	defer stage.Abort()
	for _, file := range files {
		if stage.Add(file, event.Touched, intake.Traits{}) != nil {
			return false
		}
	}
	return stage.Commit(nil, nil) == nil
}
