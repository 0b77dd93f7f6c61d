package track

import (
	"slices"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// PushFolder saves the working folders on the stack of pushd.
func (tr *Tracker) PushFolder(s *flow.State, cwd []sym.Text) *flow.State {
	stack := s.Recall(flow.FolderStack)
	var pushed sym.Value
	for _, saved := range stack.OrNone() {
		for _, dir := range cwd {
			pushed = pushed.Or(sym.Value{append(slices.Clip(saved), dir)})
		}
	}
	return s.Remember(flow.FolderStack, pushed)
}

// PopFolder is popd, which fails on an empty stack.
func (tr *Tracker) PopFolder(s *flow.State) (o flow.Outcome) {
	stack := s.Recall(flow.FolderStack)
	for _, saved := range stack.OrNone() {
		last := len(saved) - 1
		if last < 0 || saved[last].Flagged(sym.Unset) {
			o = tr.Merge(o, flow.Failure(s))
			continue
		}
		popped := s.Remember(flow.FolderStack, sym.Value{saved[:last]}).With(func(s *flow.State) { s.Cwd = []sym.Text{saved[last]} })
		o = tr.Merge(o, flow.Success(popped))
	}
	return o
}

// Enter changes the working folder. That certainly succeeds only if the folder exists or the command has made it. A
// script on disk gets the benefit of the doubt once something in it may have made the folder.
func (tr *Tracker) Enter(s *flow.State, dest sym.Text, physical bool) flow.Outcome {
	if s == nil || len(dest) == 0 {
		return flow.Success(s)
	}
	if filled := tr.withHoleFilled(s, dest); len(filled) == 1 {
		dest = OrDot(filled[0])
	}
	tr.Spend(len(s.Cwd) * len(s.Cwd) / 16)
	var cwd sym.Value
	dests := sym.List{dest}
	switch {
	case dest.Has(sym.Found):
		tr.NeededNames = true
		dests = sym.List{sym.Concat(tr.FolderOf(dest), sym.Plain("/"), sym.SomeName("each result"))}
	case dest.MayBeEmpty():
		dests[0] = dest.NotEmpty()
		if tr.Script == "" {
			cwd = sym.Alternatives(s.Cwd)
		}
	}
	for _, from := range s.Cwd {
		cwd = cwd.Or(sym.One(tr.Absolute(from, dests[0])))
	}
	after := s.Bind("OLDPWD", flow.Variable{Value: sym.Alternatives(s.Cwd)}).Bind("PWD", flow.Variable{})
	after.Cwd = cwd.Members() // bind has made a copy

	certain := true
	for i, dir := range after.Cwd {
		places := tr.Locate(s, dir, true)
		exists := len(places) == 1 && places[0].Kind == paths.Dir
		if exists && physical && tr.Container == nil {
			after.Cwd[i] = sym.Plain(places[0].Path)
		}
		doubted := tr.Script != "" && (s.MayHaveMadeFiles || len(places) == 0 || exists)
		isListed := dir.IsMany() || dest.Has(sym.Found)
		isElsewhere := tr.Container != nil && places == nil
		isThere := exists && tr.IsSure(s, places[0].Path)
		if !isThere && !isListed && !isElsewhere && !doubted {
			certain = false
		}
	}
	if dest.Has(sym.Wildcard) {
		tr.NeededNames = true
		members, _ := tr.Matches(s, dest, 1)
		certain = len(members) > 0
	}
	return flow.Outcome{OK: after, Failed: flow.TestOutcome(s, false, !certain).Failed}
}
