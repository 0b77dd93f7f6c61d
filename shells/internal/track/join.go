package track

import (
	"slices"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/persistent"
	"rmguard/shells/internal/sym"
)

// joinGuards keeps what both branches have shown.
func (tr *Tracker) joinGuards(a, b *persistent.Map[sym.Value]) *persistent.Map[sym.Value] {
	joined := a
	a.Differences(b, func(hole string) {
		mine, _ := a.Get(hole)
		theirs, _ := b.Get(hole)
		tr.Spend(1)
		if mine != nil && theirs == nil {
			joined = joined.With(hole, nil)
		} else if mine != nil && !mine.Same(theirs) {
			joined = joined.With(hole, mine.Or(theirs))
		}
	})
	return joined
}

// Merge returns an outcome that covers both.
func (tr *Tracker) Merge(a, b flow.Outcome) flow.Outcome {
	ok := tr.Join(a.OK, b.OK)
	if a.OK == a.Failed && b.OK == b.Failed {
		return flow.Either(ok)
	}
	return flow.Outcome{OK: ok, Failed: tr.Join(a.Failed, b.Failed)}
}

// Settle forgets whether a node succeeded.
func (tr *Tracker) Settle(o flow.Outcome) *flow.State { return tr.Join(o.OK, o.Failed) }

// Join returns a state that covers both.
func (tr *Tracker) Join(a, b *flow.State) *flow.State {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	s := *a
	if !sym.List(a.Cwd).Equal(b.Cwd) {
		tr.Spend(len(a.Cwd) * len(b.Cwd) / 32)
		s.Cwd = sym.Alternatives(a.Cwd).Or(sym.Alternatives(b.Cwd)).Members()
	}
	s.Vars = tr.joinVariables(a, b)
	s.Guards = tr.joinGuards(a.Guards, b.Guards)
	a.Functions.Differences(b.Functions, func(name string) {
		if mine, theirs := a.Definitions(name), b.Definitions(name); !slices.Equal(mine, theirs) {
			s.Functions = s.Functions.With(name, flow.Union(mine, theirs))
		}
	})
	s.Files = tr.joinFiles(a.Files, b.Files)
	s.RemovedMatches = tr.joinRemovedMatches(a.RemovedMatches, b.RemovedMatches)
	if b.Moves.Count() > a.Moves.Count() {
		s.Moves = b.Moves
	}
	s.Args = a.Args.Or(b.Args)
	s.Printed = a.Printed.Or(b.Printed)
	s.Traps = flow.Union(a.Traps, b.Traps)
	s.GitSteps = flow.JoinSteps(a.GitSteps, b.GitSteps)

	// An option that stops the shell must hold on both branches; one that widens a wildcard counts from either.
	s.Options = a.Options&b.Options | (a.Options|b.Options)&(flow.DotGlob|flow.ExtendedGlob)
	s.MayHaveSetVariables = a.MayHaveSetVariables || b.MayHaveSetVariables
	s.MayHaveMadeFiles = a.MayHaveMadeFiles || b.MayHaveMadeFiles
	return &s
}

func (tr *Tracker) joinVariables(a, b *flow.State) *persistent.Map[flow.Variable] {
	vars := a.Vars
	a.Vars.Differences(b.Vars, func(name string) {
		tr.Spend(1)
		mine, _ := a.Vars.Get(name)
		theirs, _ := b.Vars.Get(name)
		if mine.Value.Same(theirs.Value) && mine.Exported == theirs.Exported {
			return
		}
		inA := tr.Get(a, name)
		inB := tr.Get(b, name)
		joined := sym.JoinNarrowed(a.Guarded(inA), b.Guarded(inB))
		if a.Guarded(inA).Same(inA) && b.Guarded(inB).Same(inB) { // what a test has shown is no default
			joined = preferDefault(joined)
		}
		joined = joined.Each(maybeSet)
		tr.Spend(joined.Weight())
		vars = vars.With(name, flow.Variable{Value: joined, Exported: mine.Exported || theirs.Exported})
	})
	return vars
}

// preferDefault gives [ -z "$X" ] && X=build the value of ${X:-build}: a variable that is not set takes the default.
func preferDefault(v sym.Value) sym.Value {
	for i := 0; len(v) == 2 && i < 2; i++ {
		tested := v[i].First()
		other := v[1-i].First()
		isDefault := len(other) > 0 && !other.Flagged(sym.Unset)
		if len(tested) == 1 && tested.Flagged(sym.PresumedSet) && isDefault {
			return sym.Value{v[1-i]}
		}
	}
	return v
}

// maybeSet clears the mark of a variable that nothing can have set, since one branch did.
func maybeSet(t sym.Text) sym.Text {
	if len(t) == 1 && t[0].Flags&sym.NeverSet != 0 {
		return sym.Text{{Kind: sym.Hole, Flags: sym.Unset, Text: t[0].Text}}
	}
	return t
}
