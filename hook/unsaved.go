package hook

import (
	"slices"
	"strconv"

	"rmguard/hook/config"
	"rmguard/hook/journal"
	"rmguard/hook/loss"
	"rmguard/hook/plan"
)

const (
	// largeDelete is enough for someone to have wanted the space.
	largeDelete = 100 * mebibyte
	// maxReported bounds the lines that one call adds to the log.
	maxReported = 8
)

// missing lists what passes unsaved. Of what may not be a target at all, only the irreplaceable is worth a word.
func (s *save) missing() []loss.Gap {
	missing := slices.DeleteFunc(s.gaps(), func(gap loss.Gap) bool {
		return gap.Of.Perhaps && (gap.InGit || gap.Why == loss.SpareSkipped)
	})
	for i := range s.plan.Findings {
		if finding := &s.plan.Findings[i]; finding.Unlisted != "" && s.plan.Settings().Undo {
			missing = appendNew(missing, loss.Gap{Path: finding.Target.Path, Why: finding.Unlisted})
		}
	}
	return missing
}

func isHeld(item *loss.Item) bool { return !item.Of.Overwritten && !item.Of.Perhaps }

func (s *save) heldBytes() (held int64) {
	for _, item := range s.kept {
		if isHeld(item) {
			held += item.Size
		}
	}
	return held
}

// report logs what passes unsaved, and returns it.
func (s *save) report() []loss.Gap {
	native, missing := s.plan.Machine.OS().Native, s.missing()
	for i, gap := range missing[:min(len(missing), maxReported)] {
		event := journal.Event{Kind: journal.NotSaved, Path: native(gap.Path), Reason: gap.Why, Turn: s.call().Turn}
		if more := len(missing) - maxReported; more > 0 && i == maxReported-1 {
			event.Reason += "; and " + strconv.Itoa(more) + " more"
		}
		logEvent(s.plan, event)
	}
	if held := s.heldBytes(); held >= largeDelete {
		why := strconv.FormatInt(held/mebibyte, 10) + " MiB stay in use while the store keeps them; `rmguard undo --purge " + s.call().ID + "` drops that copy"
		logEvent(s.plan, journal.Event{Kind: journal.StillHeld, Path: native(s.kept[0].Of.Path), Reason: why, Code: s.call().ID, Turn: s.call().Turn})
	}
	return missing
}

// logEvent logs something about a plan's action.
func logEvent(p *plan.Plan, event journal.Event) {
	event.Agent, event.Command, event.Cwd = string(p.Action.Agent), p.Action.Text(), p.Machine.OS().Native(p.Action.Cwd)
	journal.Append(config.Dir(p.Machine), event)
}
