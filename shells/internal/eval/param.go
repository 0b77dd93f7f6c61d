package eval

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// paramChunks gives ${X:-a} one alternative for each way that it can go.
func (x *Expansion) paramChunks(p *syntax.Param, room int) [][]chunk {
	splits := !p.Quoted && x.Dialect == shells.Bash || p.Splits
	model := chunk{holds: p.Quoted, splits: splits, globs: splits || p.Globs}
	if p.Op != syntax.Default && p.Op != syntax.Alternate {
		v := x.param(p)
		if p.Globs && !p.Quoted && x.State != nil {
			v = v.Each(func(t sym.Text) sym.Text { return x.ExpandTilde(x.State, t).Members().First() })
		}
		if splits && !x.inAssignment && slices.ContainsFunc(v, func(l sym.List) bool { return l.First().Flagged(sym.FileText) }) {
			v = v.Each(func(t sym.Text) sym.Text { return x.WithListFile(x.State, t) })
		}
		return spread(v, model, room)
	}
	// The word after the operator keeps its own quoting.
	present, mayBeAbsent := x.presence(p)
	var variants [][]chunk
	if p.Op == syntax.Default && present != nil {
		variants = spread(x.joinIfStarred(p, present), model, room-1)
	} else if p.Op == syntax.Alternate && mayBeAbsent {
		variants = [][]chunk{{{holds: p.Quoted}}}
	}
	takesWord := p.Op == syntax.Default && mayBeAbsent || p.Op == syntax.Alternate && present != nil
	if takesWord {
		for _, chunks := range x.chunks(p.Arg.Parts) {
			for i := range chunks {
				chunks[i].splits = chunks[i].splits || splits && chunks[i].globs
			}
			variants = append(variants, append(chunks, chunk{holds: p.Quoted}))
		}
	}
	hasNoRoom := room == 0 && len(variants) > 1
	if len(variants) == 0 || len(variants) > 2*sym.MaxAlternatives || hasNoRoom {
		return spread(sym.One(sym.Unknown(x.SourceOf(p.Span))), model, 1)
	}
	return variants
}

// presence returns the values with which a variable counts as set for its operator, and whether it may count as unset.
func (x *Expansion) presence(p *syntax.Param) (present sym.Value, mayBeAbsent bool) {
	v, _ := x.State.Vars.Get(x.VariableName(p.Name))
	for _, l := range x.selected(p) {
		t := l.Join("")
		countsAsUnset := len(t) == 0 && p.Colon
		switch {
		case len(l) == 0 || v.Removed || countsAsUnset:
			mayBeAbsent = true
		case t.Flagged(sym.Unset) && len(t) == 1:
			mayBeAbsent = true
			if p.Op == syntax.Require || p.Op == syntax.Alternate {
				present = present.Or(sym.One(t.NotEmpty()))
			}
		case p.Colon && t.MayBeEmpty():
			present = present.Or(sym.One(t.NotEmpty()))
			mayBeAbsent = true
		default:
			present = present.Or(sym.Value{l})
		}
	}
	return present, mayBeAbsent
}

// param returns a variable after its operator.
func (x *Expansion) param(p *syntax.Param) sym.Value {
	switch p.Op {
	case syntax.Default, syntax.AssignDefault, syntax.Require:
		v, mayBeAbsent := x.presence(p)
		if mayBeAbsent {
			if fallback := x.whole(p.Arg); p.Op != syntax.Require {
				v = v.Or(fallback)
			}
		}
		if p.Op == syntax.Require && mayBeAbsent {
			x.mayAbort()
		}
		if v == nil {
			x.Exit(flow.Failure(x.State))
			x.State = nil
		} else if x.State != nil && mayBeAbsent && setsItsVariable(p) {
			x.State = x.Set(x.State, p.Name, v)
		}
		return v
	case syntax.Indirect:
		if name, known := x.selected(p).Members().First().Known(); known && p.Index == nil && name != "" {
			return x.selected(&syntax.Param{Name: name})
		}
		return sym.One(sym.Unknown(x.SourceOf(p.Span)))
	}
	v := x.selected(p)
	if x.State != nil && x.State.Options&flow.ExitOnUnset != 0 {
		v = x.requireSet(p, v)
		if v == nil {
			return nil
		}
	}
	for i, l := range v {
		if len(l) == 0 && !selectsAll(p) && x.Dialect.IsPOSIX() {
			v = slices.Clone(v)
			v[i] = sym.List{nil}
		}
	}
	return x.joinIfStarred(p, x.operate(p, v))
}

// requireSet applies set -u: the shell ends at a variable that has no value.
func (x *Expansion) requireSet(p *syntax.Param, v sym.Value) (kept sym.Value) {
	for _, l := range v {
		if len(l) == 1 && l[0].Flagged(sym.Unset) {
			l = sym.List{l[0].NotEmpty()}
			x.mayAbort()
		}
		if len(l) > 0 || selectsAll(p) {
			kept = append(kept, l)
		} else {
			x.mayAbort()
		}
	}
	if kept == nil {
		x.Exit(flow.Failure(x.State))
		x.State = nil
	}
	return kept
}

// mayAbort notes that the shell may end here. That matters in a substitution, whose parent goes on without its output.
func (x *Expansion) mayAbort() {
	if x.Captured && x.Script == "" {
		x.Exit(flow.Failure(x.State))
	}
}

func (x *Expansion) operate(p *syntax.Param, v sym.Value) (out sym.Value) {
	switch {
	case p.Op == syntax.Plain:
		return v
	case p.Op == syntax.Length && selectsAll(p):
		return count(v)
	case p.Op == syntax.Slice && selectsAll(p):
		spec, _ := x.whole(p.Arg).Members().First().Known()
		for _, l := range v {
			if p.Index == nil {
				l = slices.Concat(sym.List{x.Argv0}, l)
			}
			if from, to, ok := sliceBounds(spec, len(l)); ok {
				l = l[from:to]
			}
			out = out.Or(sym.Value{l})
		}
		return out
	}
	withs := x.whole(p.With).Members()
	for _, arg := range x.pattern(p.Arg).Members() {
		for _, with := range withs {
			out = out.Or(v.Each(func(t sym.Text) sym.Text { return x.edit(p, t, arg, with) }))
		}
	}
	return out
}

func sliceBounds(spec string, length int) (from, to int, ok bool) {
	offset, size, hasSize := strings.Cut(spec, ":")
	from, err := strconv.Atoi(strings.Trim(offset, " ()"))
	isNoNumber := err != nil && offset != ""
	if isNoNumber || spec == "" {
		return 0, 0, false
	}
	if from < 0 {
		from += length
	}
	if from < 0 || from > length {
		return 0, 0, true
	}
	if !hasSize {
		return from, length, true
	}
	n, err := strconv.Atoi(strings.Trim(size, " ()"))
	if n < 0 {
		return from, max(from, length+n), err == nil
	}
	return from, from + min(n, length-from), err == nil
}

// setsItsVariable is true of ${X:=a}, and of ${X:?}, after which X is known not to be empty.
func setsItsVariable(p *syntax.Param) bool {
	return p.Op != syntax.Default && p.Index == nil && syntax.IsName(p.Name)
}
