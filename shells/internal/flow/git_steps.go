package flow

import (
	"slices"

	"rmguard/shells"
)

// MaxGitSteps bounds the history that each git effect carries. Past it the oldest steps become uncertain or drop out.
const MaxGitSteps = 200

// GitStep is a git command that has run, with the outcomes that it may have had on the ways to here.
type GitStep struct {
	Call                       *shells.Invocation
	Order                      int
	Succeeded, Failed, Skipped bool
}

// JoinSteps merges two branches' steps in their order. One that only a single branch has may have been skipped.
func JoinSteps(a, b []GitStep) []GitStep {
	if slices.Equal(a, b) {
		return a
	}
	joined := make([]GitStep, 0, max(len(a), len(b)))
	for len(a) > 0 || len(b) > 0 {
		otherComesFirst := len(a) == 0 || len(b) > 0 && b[0].Order < a[0].Order
		if otherComesFirst {
			a, b = b, a
		}
		step := a[0]
		a = a[1:]
		if len(b) > 0 && b[0].Order == step.Order {
			step.Succeeded = step.Succeeded || b[0].Succeeded
			step.Failed = step.Failed || b[0].Failed
			step.Skipped = step.Skipped || b[0].Skipped
			b = b[1:]
		} else {
			step.Skipped = true
		}
		joined = append(joined, step)
	}
	return joined
}

// History returns the git steps as the rules see them, each with how sure it is to have taken place.
func (s *State) History() []shells.Step {
	steps := make([]shells.Step, len(s.GitSteps))
	for i, step := range s.GitSteps {
		steps[i].Invocation = step.Call
		if step.Succeeded && !step.Skipped {
			steps[i].Certainty = shells.Succeeded - shells.Certainty(BoolToInt(step.Failed))
		}
	}
	return steps
}
