package flow

import (
	"rmguard/shells"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// File is something that the command has made or removed so far.
type File struct {
	Kind     paths.Kind
	Contents sym.Text // of a file, or a link's target
	CopyOf   string   // the file on disk whose contents it has instead
	Order    int
	Unsure   bool // only on some branches
}

// Move remembers where something came from, since deleting it in its new place loses the same thing.
type Move struct {
	From, To string
	Pick     *shells.Selection // if set, what it selects in from went into the folder to
	Earlier  *Move
	n        int
}

// WithMove remembers that a target now lies at another path.
func (s *State) WithMove(from shells.Target, to string) *State {
	return s.With(func(s *State) {
		s.Moves = &Move{From: from.Path, To: to, Pick: from.Pick, Earlier: s.Moves, n: s.Moves.Count() + 1}
	})
}

// Count is how many moves there have been, up to this one.
func (m *Move) Count() int {
	if m == nil {
		return 0
	}
	return m.n
}

// RemovedMatches is a wildcard or search whose matches the command has removed.
type RemovedMatches struct {
	Root    string
	Pick    *shells.Selection
	Order   int
	Earlier *RemovedMatches
}
