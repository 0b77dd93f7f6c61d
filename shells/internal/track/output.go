package track

import (
	"slices"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// Output is what a node prints when it succeeds, and when it fails.
type Output struct{ OK, Failed sym.Value }

// Capture takes what run prints, instead of letting it through.
func (tr *Tracker) Capture(s *flow.State, run func(*flow.State) flow.Outcome) (o flow.Outcome, printed Output) {
	if s == nil {
		return o, printed
	}
	outer := tr.Captured
	tr.Captured = true
	o = run(s.With(func(s *flow.State) { s.Printed = sym.Value{nil} }))
	tr.Captured = outer
	if o.OK != nil {
		printed.OK = o.OK.Printed
	}
	if o.Failed != nil {
		printed.Failed = o.Failed.Printed
	}
	return o.Each(func(after *flow.State) *flow.State {
		return after.With(func(after *flow.State) { after.Printed = s.Printed })
	}), printed
}

// Print adds lines, or in PowerShell and the programming languages results, to the output.
func (tr *Tracker) Print(s *flow.State, lines ...sym.Text) *flow.State {
	return tr.PrintValue(s, sym.Value{lines})
}

// PrintValue is Print for output that has alternatives. It does nothing unless something reads the output.
func (tr *Tracker) PrintValue(s *flow.State, v sym.Value) *flow.State {
	if !tr.Captured || s == nil {
		return s
	}
	printed := make(sym.Value, len(s.Printed))
	for i, l := range s.Printed {
		tr.Spend(len(l) / 16)
		printed[i] = slices.Clip(l)
	}
	return s.With(func(s *flow.State) { s.Printed = printed.FollowedBy(v) })
}

// PrintUnknown adds output that cannot be worked out.
func (tr *Tracker) PrintUnknown(s *flow.State) *flow.State {
	if !tr.Captured || s == nil {
		return s
	}
	return tr.Print(s, tr.UnfollowedOutput(s, tr.Stdin.Members())...)
}

// PrintAbout adds the output of a program that is not known, which may name the files that it was given.
func (tr *Tracker) PrintAbout(s *flow.State, args sym.List) *flow.State {
	if !tr.Captured || s == nil {
		return s
	}
	return tr.Print(tr.PrintUnknown(s), append(tr.originsOf(s, args), tr.filesInNamedFolders(s, args)...)...)
}

// PrintInput passes standard input on.
func (tr *Tracker) PrintInput(s *flow.State) *flow.State {
	if tr.Stdin == nil {
		return tr.PrintUnknown(s)
	}
	return tr.PrintValue(s, tr.Stdin)
}
