package eval

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
)

const (
	maxRounds = 40 // of a loop whose condition keeps being worked out

	// maxCountingSteps is all that a loop over numbers is worth, as long as its rounds have no effect.
	maxCountingSteps = 2000
)

// Loop gathers the states that break and continue send out of the running round.
type Loop struct {
	broke, continued *flow.State
	outer            *Loop
}

// inLoop runs a whole loop. Its rounds call round, and it returns the state in which it ends without a break.
func (e *Evaluator) inLoop(run func() *flow.State) flow.Outcome {
	l := &Loop{outer: e.loop}
	e.loop = l
	s := run()
	e.loop = l.outer
	return flow.Either(e.Join(s, l.broke))
}

func (e *Evaluator) round(body syntax.Node, s *flow.State) *flow.State {
	s = e.Settle(e.Run(body, s))
	s = e.Join(s, e.loop.continued)
	e.loop.continued = nil
	return s
}

// LeaveLoop is break or continue, out of this many loops. Outside a loop it does nothing.
func (e *Evaluator) LeaveLoop(s *flow.State, levels int, breaks bool) flow.Outcome {
	l := e.loop
	if l == nil {
		return flow.Success(s)
	}
	for ; levels > 1 && l.outer != nil; levels-- {
		l = l.outer
	}
	if breaks {
		l.broke = e.Join(l.broke, s)
	} else {
		l.continued = e.Join(l.continued, s)
	}
	return flow.Outcome{}
}

// runLoop unrolls a loop while its condition is certain, and for two rounds once it may have ended.
func (e *Evaluator) runLoop(n *syntax.Loop, s *flow.State) flow.Outcome {
	if read := leadingRead(n.Cond); read != nil {
		return e.runReadLoop(n, read, s)
	}
	return e.inLoop(func() (ended *flow.State) {
		for rounds, uncertain := 0, 0; s != nil; rounds++ {
			cond := e.test(n.Cond, s)
			ended = e.Join(ended, cond.Failed)
			if ended != nil || e.loop.broke != nil {
				uncertain++
			}
			if uncertain > 2 || rounds == maxRounds {
				return e.Join(ended, cond.OK)
			}
			next := e.round(n.Body, cond.OK)
			if next != nil && next.Vars == s.Vars && sym.List(next.Cwd).Equal(s.Cwd) && next.Args.Same(s.Args) {
				return e.Join(ended, next)
			}
			s = next
		}
		return ended
	})
}

// leadingRead returns the read of "while read line" or "while read line || ...".
func leadingRead(cond syntax.Node) *syntax.Call {
	if chain, ok := cond.(*syntax.Chain); ok {
		cond = chain.First
	}
	if call, ok := cond.(*syntax.Call); ok && len(call.Words) > 0 {
		if name, _ := call.Words[0].Bare(); name == "read" {
			return call
		}
	}
	return nil
}

// runReadLoop goes through the lines of its input as a for loop would, so that a search among them stays one item.
func (e *Evaluator) runReadLoop(n *syntax.Loop, read *syntax.Call, s *flow.State) flow.Outcome {
	outer := e.Stdin
	lines := e.InputItems(s, "\n\x00")
	o := e.inLoop(func() *flow.State {
		return e.EachItem(lines, s, func(line sym.Text, s *flow.State) *flow.State {
			e.Stdin = sym.One(line.NotEmpty())
			s = e.test(read, s).OK
			e.Stdin = nil
			return e.round(n.Body, s)
		})
	})
	e.Stdin = outer
	return o
}

func (e *Evaluator) runForEach(n *syntax.ForEach, s *flow.State) flow.Outcome {
	x := e.Expansion(s)
	items := x.words(n.Items)
	return e.inLoop(func() *flow.State {
		ended := e.EachItem(items.Members(), x.State, func(item sym.Text, s *flow.State) *flow.State {
			return e.round(n.Body, e.Set(s, n.Name, sym.One(item.NotEmpty())))
		})
		if len(items) > 1 {
			return e.Join(x.State, ended)
		}
		return ended
	})
}

// EachItem runs body for each item. A wildcard or search is one item, unless body needs the names of its matches to
// tell what it does: only then is the disk listed.
func (e *Evaluator) EachItem(items sym.List, s *flow.State, body func(sym.Text, *flow.State) *flow.State) *flow.State {
	mayShorten := true
	for i, item := range items {
		if s == nil || !e.Spend(1) {
			return nil
		}
		stepsBefore := e.Steps
		effectsBefore := len(e.Effects)
		switch {
		case item.IsMany():
			s = e.eachMatch(item, s, body)
		case item.MayBeEmpty() && len(item) > 0:
			s = e.Join(s, body(item, s))
		default:
			s = body(item, s)
		}
		rest, affordable := items[i+1:], e.Steps/4
		if len(e.Effects) == effectsBefore && isNumber(item) {
			affordable = min(affordable, maxCountingSteps)
		}
		if mayShorten && s != nil && len(rest) > 1 && (stepsBefore-e.Steps)*len(rest) > affordable {
			if after, shortened := e.restInOneRound(rest, s, body); shortened {
				return after
			}
			mayShorten = false
		}
	}
	return s
}

// restInOneRound runs the rest of a long loop once, with an item that stands for them all, so that the steps are there
// for what follows it. That is exact enough for numbers, and for a body that only prints or writes in a known folder.
func (e *Evaluator) restInOneRound(items sym.List, s *flow.State, body func(sym.Text, *flow.State) *flow.State) (after *flow.State, shortened bool) {
	standIn := sym.Number()
	for _, item := range items {
		word, known := item.Known()
		if !known || e.Handlers.Lookup(word).Kind != StateOnly {
			return nil, false
		}
		if !isNumber(item) {
			standIn = sym.SomeName("each of many items")
		}
	}
	before := len(e.Effects)
	after = e.Join(s, body(standIn, s))
	if standIn.Has(sym.Hole) && slices.ContainsFunc(e.Effects[before:], needsEachName) {
		e.Effects = e.Effects[:before]
		return nil, false
	}
	return after, true
}

// eachMatch first runs body on the wildcard as a whole. If that needed names, it starts over with each match, and for
// an unfiltered one also with an arbitrary name, which shows whether the loop empties the folder.
func (e *Evaluator) eachMatch(item sym.Text, s *flow.State, body func(sym.Text, *flow.State) *flow.State) *flow.State {
	outer := e.NeededNames
	before := len(e.Effects)
	stepsBefore := e.Steps
	e.NeededNames = false
	defer func() { e.NeededNames = e.NeededNames || outer }()
	whole := e.Join(s, body(item, s))
	didNothing := len(e.Effects) == before && !e.Captured
	if !e.NeededNames || didNothing {
		return whole
	}
	affordable := e.Steps / 4 / (1 + stepsBefore - e.Steps)
	members, complete := e.Matches(s, item, min(track.MaxMembers, affordable))
	unfiltered := e.IsUnfiltered(s, item)
	hasNoNames := !complete || len(members) == 0
	if !unfiltered && hasNoNames {
		return whole
	}
	e.Effects = e.Effects[:before]
	s = e.Join(s, e.EachItem(members, s, body))
	if unfiltered {
		s = e.Join(s, body(item.WithFlag(sym.AnyOtherName), s))
	}
	return s
}

func needsEachName(effect shells.Effect) bool {
	isNoWrite := effect.Kind != shells.Overwrite && effect.Kind != shells.Change
	return isNoWrite || effect.Target.Path == ""
}

func isNumber(t sym.Text) bool {
	word, known := t.Known()
	return known && strings.Trim(word, "0123456789") == ""
}
