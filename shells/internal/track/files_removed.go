package track

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
)

// IsSure reports whether a path is as the disk shows it on every branch.
func (tr *Tracker) IsSure(s *flow.State, path string) bool {
	f, _ := Overlay{tr.Machine, s.Files}.Lookup(path)
	for w := s.RemovedMatches; w != nil && w.Order > f.Order && tr.Spend(1); w = w.Earlier {
		for dir := path; tr.OS.Within(dir, w.Root) && !tr.OS.IsRoot(dir); dir = tr.OS.Parent(dir) {
			if w.Pick.Takes(strings.TrimPrefix(dir[min(len(w.Root), len(dir)):], "/"), tr.Machine.Lstat(dir).Kind) {
				return false
			}
		}
	}
	return !f.Unsure
}

// RecordRemovedMatches notes the wildcards and searches among some removed targets, so that a later cd into one is in doubt.
func (tr *Tracker) RecordRemovedMatches(s *flow.State, targets []shells.Target) *flow.State {
	for _, target := range targets {
		if target.Pick != nil && target.Path != "" {
			tr.Serial++
			s = s.With(func(s *flow.State) {
				s.RemovedMatches = &flow.RemovedMatches{Root: target.Path, Pick: target.Pick, Order: tr.Serial, Earlier: s.RemovedMatches}
			})
		}
	}
	return s
}

// joinRemovedMatches keeps the latest first.
func (tr *Tracker) joinRemovedMatches(a, b *flow.RemovedMatches) *flow.RemovedMatches {
	switch {
	case a == b || b == nil || !tr.Spend(1):
		return a
	case a == nil:
		return b
	case a.Order < b.Order:
		a, b = b, a
	case a.Order == b.Order:
		b = b.Earlier
	}
	if earlier := tr.joinRemovedMatches(a.Earlier, b); earlier != a.Earlier {
		return &flow.RemovedMatches{Root: a.Root, Pick: a.Pick, Order: a.Order, Earlier: earlier}
	}
	return a
}
