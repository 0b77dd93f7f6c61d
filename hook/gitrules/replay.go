package gitrules

import (
	"errors"
	"slices"
)

// maxOutcomes bounds the states that the earlier steps of one command may leave a repository in.
const maxOutcomes = 128

// model is the part of a repository that a rule is about.
type model[M any] interface {
	// after returns the model as a step leaves it, and whether the step is sure to have done so.
	after(step *command) (next M, sure bool)
	equal(M) bool
}

// replay returns every state that the steps may lead to.
func replay[M model[M]](j *Judge, start M, steps []*command) []M {
	outcomes := []M{start}
	for _, step := range steps {
		var next []M
		add := func(outcome M) {
			if !slices.ContainsFunc(next, outcome.equal) {
				next = append(next, outcome)
			}
		}
		for _, before := range outcomes {
			after, sure := before.after(step)
			add(after)
			if !sure {
				add(before)
			}
		}
		outcomes = next
		if len(outcomes) > maxOutcomes {
			j.fail(errors.New("too many git steps before it may or may not succeed"))
			return nil
		}
	}
	return outcomes
}
