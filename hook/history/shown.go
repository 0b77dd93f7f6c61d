package history

import "slices"

// Shown is Done without what the hook saved for a call that is then seen to have left it alone.
func (e *Entry) Shown() []Change {
	isUntouched := map[string]bool{}
	for _, item := range e.Saved() {
		isUntouched[item.Path] = item.wasSeenAfterwards()
	}
	return slices.DeleteFunc(e.Done(), func(c Change) bool { return !c.After.IsKnown() && isUntouched[c.Path] })
}
