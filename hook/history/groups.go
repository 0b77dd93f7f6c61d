package history

import (
	"iter"
	"slices"
)

// Group is a turn with those of its calls that changed something, newest first, or any other entry alone.
type Group struct {
	*Entry
	Summary Summary
	Members []Group
}

// WithCalls returns the entry's group.
func (e *Entry) WithCalls() Group {
	group := Group{Entry: e, Summary: e.Summarize()}
	for _, call := range slices.Backward(e.Calls) {
		if summary := call.Summarize(); !summary.IsEmpty() && !call.IsPurged() {
			group.Members = append(group.Members, Group{Entry: call, Summary: summary})
		}
	}
	return group
}

// Latest is the time of the last that is known of the entry and its calls.
func (e *Entry) Latest() int64 {
	latest := max(e.Time, e.Ended)
	for _, call := range e.Calls {
		latest = max(latest, call.Latest())
	}
	return latest
}

// Groups yields the entries of which there is something to say, from a time on. A turn stands where its newest call does.
func (v *View) Groups(since int64, isWanted func(*Entry) bool) iter.Seq[Group] {
	return func(yield func(Group) bool) {
		isListed := map[*Entry]bool{}
		for e := range v.Backward() {
			if max(e.Time, e.Ended) < since || isListed[e.group()] || !isWanted(e) || e.group().IsPurged() {
				continue
			}
			isListed[e.group()] = true
			if group := e.group().WithCalls(); (!group.Summary.IsEmpty() || len(group.Members) > 0) && !yield(group) {
				return
			}
		}
	}
}
