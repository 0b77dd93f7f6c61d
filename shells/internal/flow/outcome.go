package flow

// Outcome is the states in which a node may succeed and fail.
type Outcome struct{ OK, Failed *State }

// Either is the outcome of a step that may succeed or fail, and leaves the same state both ways.
func Either(s *State) Outcome { return Outcome{s, s} }

// Success is the outcome of a step that cannot fail.
func Success(s *State) Outcome { return Outcome{OK: s} }

// Failure is the outcome of a step that cannot succeed.
func Failure(s *State) Outcome { return Outcome{Failed: s} }

// TestOutcome is the outcome of a test that changes nothing.
func TestOutcome(s *State, mayPass, mayFail bool) (o Outcome) {
	if mayPass {
		o.OK = s
	}
	if mayFail {
		o.Failed = s
	}
	return o
}

// Each changes both states.
func (o Outcome) Each(change func(*State) *State) (changed Outcome) {
	if o.OK != nil {
		changed.OK = change(o.OK)
	}
	if o.Failed == o.OK {
		return Either(changed.OK)
	}
	if o.Failed != nil {
		changed.Failed = change(o.Failed)
	}
	return changed
}
