package languages

import (
	"cmp"
	"slices"
	"strconv"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

// RunExpression is a statement that works out a value, and then prints, tests or returns it.
func RunExpression(e *eval.Evaluator, n *syntax.Expression, s *flow.State) flow.Outcome {
	x := e.Expansion(s)
	v := x.Value(n.Value)
	s = x.State
	if s == nil {
		return flow.Outcome{}
	}
	switch n.Use {
	case syntax.Print:
		return flow.Success(e.PrintValue(s, v))
	case syntax.Test:
		return branch(e, s, n.Value, v)
	case syntax.Assume:
		return flow.Success(cmp.Or(branch(e, s, n.Value, v).OK, s))
	case syntax.Yield:
		if e.StopsAtYield {
			return e.LeaveFrame(flow.Success(e.PrintValue(s, v)))
		}
		return flow.Success(e.PrintValue(s, v))
	case syntax.Return:
		return e.LeaveFrame(flow.Success(e.PrintValue(s, v)))
	case syntax.Throw:
		return e.Exit(flow.Failure(s))
	case syntax.Exit:
		return e.Exit(flow.Either(s))
	case syntax.Break, syntax.Continue:
		return e.LeaveLoop(s, 1, n.Use == syntax.Break)
	}
	return flow.Success(s)
}

func unknownResult(x *eval.Expansion, span syntax.Span) sym.Value {
	source := x.SourceOf(span)
	return sym.One(sym.Unknown(x.Decode(source[:min(len(source), 200)]).String()))
}

// Operation leaves their operands to the operators that may skip one, and works out the others' first.
func Operation(x *eval.Expansion, p *syntax.Operation) sym.Value {
	if x.Depth >= eval.MaxDepth {
		x.Unreadable(x.SourceOf(p.Span), "it is nested too deeply")
	}
	if x.State == nil || !x.Spend(1) || x.Depth >= eval.MaxDepth {
		return unknownResult(x, p.Span)
	}
	x.Depth++
	defer func() { x.Depth-- }()
	switch p.Op {
	case syntax.Both, syntax.Either:
		return logic(x, p)
	case syntax.Coalesce:
		return coalesce(x, p)
	case syntax.Choose:
		return choose(x, p)
	case syntax.Invoke:
		return invoke(x, p)
	case syntax.Array:
		return array(x, p.Args)
	}
	args := make([]sym.Value, len(p.Args))
	for i, arg := range p.Args {
		args[i] = x.Value(arg)
	}
	if x.State != nil {
		if v := applied(x, p.Op, args); v != nil {
			return bounded(x, v)
		}
	}
	return unknownResult(x, p.Span)
}

// bounded charges for the size of a result, which stops one that doubles in a loop.
func bounded(x *eval.Expansion, v sym.Value) sym.Value {
	size := 0
	for _, t := range v[0] {
		size += t.Size()
		if sym.Unbox[*sym.Array](t) != nil {
			size += 16 * len(sym.Unbox[*sym.Array](t).Items)
		}
	}
	if !x.Spend(len(v)*(size+16*len(v[0]))/256) || size > track.MaxTextSize {
		x.Steps, x.State = -1, nil
		return sym.Value{nil}
	}
	return v
}

// applied returns nil for a result that is not worked out.
func applied(x *eval.Expansion, op syntax.Operator, args []sym.Value) sym.Value {
	switch op {
	case syntax.Number:
		return sym.One(sym.Number())
	case syntax.Null:
		return sym.Value{nil}
	case syntax.Flatten:
		all := sym.Value{nil}
		for _, arg := range args {
			all = all.FollowedBy(arg)
		}
		return all
	case syntax.Members:
		return args[0].FlatMap(func(t sym.Text) sym.Value {
			if r := sym.Unbox[*sym.Record](t); r != nil {
				return sym.Value{sym.PlainList(r.Keys...)}
			}
			return sym.One(t).Opened()
		})
	case syntax.Record:
		r := &sym.Record{}
		for i := 0; i+1 < len(args); i += 2 {
			r.Keys = append(r.Keys, args[i].Members().First().Argument())
			r.Values = append(r.Values, args[i+1])
		}
		return sym.One(sym.Box(r))
	case syntax.With:
		return withField(x, args[0], args[1].Members().First(), args[2])
	case syntax.Symbol:
		return Global(x.Evaluator, x.State, args[0].Members().First().String())
	case syntax.Member:
		return Member(x, args[0], args[1].Members().First().Argument())
	case syntax.Index:
		return index(x, args[0], args[1])
	case syntax.Named, syntax.Spread:
		return args[len(args)-1]
	case syntax.Negate:
		return negated(args[0])
	case syntax.Equal, syntax.Like, syntax.Matches, syntax.In:
		return comparison(x.Evaluator, op, args[0], args[1])
	case syntax.Opaque:
		return nil
	}
	return textOperation(x, op, args[0], args[1])
}

func textOperation(x *eval.Expansion, op syntax.Operator, left, right sym.Value) (v sym.Value) {
	switch op {
	case syntax.Add:
		return add(left, right)
	case syntax.Divide:
		return sym.Combine([]sym.Value{left, right}, func(names sym.List) sym.Value { return sym.One(x.JoinPath(names, true)) })
	case syntax.Format:
		for _, args := range right.Opened() {
			v = v.Or(left.Each(func(template sym.Text) sym.Text { return format(x.Evaluator, template, args, nil) }))
		}
	case syntax.SplitAt:
		return split(x, left, right.Members().First())
	case syntax.JoinBy:
		for _, items := range left.Opened() {
			v = v.Or(sym.One(items.Join(right.Members().First().String())))
		}
	case syntax.Substitute:
		if old, known := right.Members().First().Known(); known && len(right) == 1 {
			return left.Each(func(t sym.Text) sym.Text {
				return substituted(x.Evaluator, t, old, right[0][min(1, len(right[0])):].First())
			})
		}
	}
	return v
}

func array(x *eval.Expansion, items []syntax.Word) (v sym.Value) {
	all := sym.Value{nil}
	for _, item := range items {
		each := x.Value(item)
		if item.As(syntax.Spread) != nil {
			each = each.Opened()
		} else if slices.ContainsFunc(each, func(l sym.List) bool { return len(l) == 0 }) { // null keeps its place
			each = sym.Combine([]sym.Value{each}, func(l sym.List) sym.Value { return sym.Value{l} })
		}
		all = all.FollowedBy(each)
	}
	for _, l := range all {
		v = append(v, sym.ArrayOf(l)...)
	}
	return bounded(x, v)
}

// add joins lists or texts. A sum of numbers is only some number, so that a counter ends no loop early.
func add(left, right sym.Value) (v sym.Value) {
	for _, a := range left {
		for _, b := range right {
			_, errA := strconv.Atoi(a.First().Argument())
			_, errB := strconv.Atoi(b.First().Argument())
			joinsLists := len(a) != 1 || a[0].Has(sym.Found) && b.First().Has(sym.Found)
			switch {
			case sym.Unbox[*sym.Array](a.First()) != nil || sym.Unbox[*sym.Array](b.First()) != nil:
				v = v.Or(sym.ArrayOf(sym.Value{slices.Concat(a, b)}.Texts()))
			case joinsLists:
				v = v.Or(sym.Value{slices.Concat(a, b)})
			case errA == nil && errB == nil:
				v = v.Or(sym.One(sym.Number()))
			default:
				v = v.Or(sym.One(sym.Concat(a[0], b.Join(" "))))
			}
		}
	}
	return v
}

// withField is how an assignment to a field works: it makes a changed copy, since values never change in place.
func withField(x *eval.Expansion, target sym.Value, key sym.Text, v sym.Value) sym.Value {
	return target.FlatMap(func(t sym.Text) sym.Value {
		if !t.Has(sym.Boxed) && !isEnvironment(t) {
			x.NoteUnread() // it may be a property of a file
		}
		isUnknownObject := len(t) == 1 && t.Has(sym.Hole) && (!t.Flagged(sym.Symbol) || wordset.Has("self this", t[0].Text))
		switch r, a := sym.Unbox[*sym.Record](t), sym.Unbox[*sym.Array](t); {
		case r != nil:
			return charged(x, len(r.Keys), sym.One(sym.Box(r.With(key.Argument(), v))))
		case a != nil:
			return sym.ArrayOf(slices.Concat(a.Items, v.Members()))
		case isEnvironment(t):
			x.State = x.Set(x.State, key.String(), v)
		case isUnknownObject:
			return sym.One(sym.Box(sym.Record{}.With(key.Argument(), v)))
		}
		return sym.One(t)
	})
}

func charged(x *eval.Expansion, size int, v sym.Value) sym.Value {
	x.Spend(size / 16)
	return v
}

// index may be any member when the key is not known.
func index(x *eval.Expansion, target, key sym.Value) (v sym.Value) {
	word, known := key.Members().First().Known()
	n, err := strconv.Atoi(word)
	known = known && len(key) == 1
	for _, l := range target {
		t := l.First()
		isList := sym.Unbox[*sym.Array](t) != nil || x.Dialect == shells.PowerShell || x.Dialect == shells.Perl
		namesMember := err != nil && known && t.Flagged(sym.Symbol)
		switch r := sym.Unbox[*sym.Record](t); {
		case r != nil && !known && len(r.Values) > 0:
			for _, field := range r.Values {
				v = v.Or(field)
			}
		case r != nil || namesMember:
			v = v.Or(Member(x, sym.One(t), word).OrUnknown(word))
		case isList && known && err == nil:
			for _, item := range sym.Element(sym.Value{l}.Opened(), n) {
				v = v.Or(sym.Value{item})
			}
		case isList && len(l) > 0:
			v = v.Or(sym.Alternatives(sym.Value{l}.Texts()))
		default:
			return nil
		}
	}
	return v
}
