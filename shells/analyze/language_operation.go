package analyze

import (
	"cmp"
	"slices"
	"strconv"

	"rmguard/shells"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

func (e *evaluator) runExpression(n *syntax.Expression, s *state) outcome {
	x := e.expansion(s)
	v := x.value(n.Value)
	if s = x.s; s == nil {
		return outcome{}
	}
	switch n.Use {
	case syntax.Print:
		return success(e.printValue(s, v))
	case syntax.Test:
		return e.branch(s, n.Value, v)
	case syntax.Assume:
		return success(cmp.Or(e.branch(s, n.Value, v).ok, s))
	case syntax.Yield:
		if e.stopsAtYield {
			return e.leaveFrame(success(e.printValue(s, v)))
		}
		return success(e.printValue(s, v))
	case syntax.Return:
		return e.leaveFrame(success(e.printValue(s, v)))
	case syntax.Throw:
		return e.exit(failure(s))
	case syntax.Exit:
		return e.exit(either(s))
	case syntax.Break, syntax.Continue:
		return e.leaveLoop(s, 1, n.Use == syntax.Break)
	}
	return success(s)
}

// value works out an expression. The result has at least one alternative.
func (x *expansion) value(word syntax.Word) value {
	if x.s == nil || len(word.Parts) == 0 {
		return value{nil}
	}
	if l, ok := word.Sole().(*syntax.Literal); ok {
		return sym.One(x.decode(l.Text))
	}
	v := x.expression(word).OrNone()
	if !x.spend(v.Weight()) {
		x.s = nil
		return value{nil}
	}
	if f := sym.Unbox[*function](v[0].First()); f != nil && x.dialect == shells.Ruby && f.Name != "" && x.s != nil {
		if _, isName := word.Sole().(*syntax.Param); isName {
			return x.call(f, arguments{})
		}
	}
	return v
}

func (x *expansion) unknownResult(span syntax.Span) value {
	source := x.sourceOf(span)
	return sym.One(sym.Unknown(x.decode(source[:min(len(source), 200)]).String()))
}

// operation leaves their operands to the operators that may skip one, and works out the others' first.
func (x *expansion) operation(p *syntax.Operation) value {
	if x.depth >= maxDepth {
		x.unreadable(x.sourceOf(p.Span), "it is nested too deeply")
	}
	if x.s == nil || !x.spend(1) || x.depth >= maxDepth {
		return x.unknownResult(p.Span)
	}
	x.depth++
	defer func() { x.depth-- }()
	switch p.Op {
	case syntax.Both, syntax.Either:
		return x.logic(p)
	case syntax.Coalesce:
		return x.coalesce(p)
	case syntax.Choose:
		return x.choose(p)
	case syntax.Invoke:
		return x.invoke(p)
	case syntax.Array:
		return x.array(p.Args)
	}
	args := make([]value, len(p.Args))
	for i, arg := range p.Args {
		args[i] = x.value(arg)
	}
	if x.s != nil {
		if v := x.applied(p.Op, args); v != nil {
			return x.bounded(v)
		}
	}
	return x.unknownResult(p.Span)
}

// bounded charges for the size of a result, which stops one that doubles in a loop.
func (x *expansion) bounded(v value) value {
	size := 0
	for _, t := range v[0] {
		if size += t.Size(); sym.Unbox[*sym.Array](t) != nil {
			size += 16 * len(sym.Unbox[*sym.Array](t).Items)
		}
	}
	if !x.spend(len(v)*(size+16*len(v[0]))/256) || size > maxTextSize {
		x.steps, x.s = -1, nil
		return value{nil}
	}
	return v
}

// applied returns nil for a result that is not worked out.
func (x *expansion) applied(op syntax.Operator, args []value) value {
	switch op {
	case syntax.Number:
		return sym.One(sym.Number())
	case syntax.Null:
		return value{nil}
	case syntax.Flatten:
		all := value{nil}
		for _, arg := range args {
			all = all.FollowedBy(arg)
		}
		return all
	case syntax.Members:
		return args[0].FlatMap(func(t text) value {
			if r := sym.Unbox[*sym.Record](t); r != nil {
				return value{sym.PlainList(r.Keys...)}
			}
			return sym.One(t).Opened()
		})
	case syntax.Record:
		r := &sym.Record{}
		for i := 0; i+1 < len(args); i += 2 {
			r.Keys, r.Values = append(r.Keys, args[i].Members().First().Argument()), append(r.Values, args[i+1])
		}
		return sym.One(sym.Box(r))
	case syntax.With:
		return x.withField(args[0], args[1].Members().First(), args[2])
	case syntax.Symbol:
		return x.global(x.s, args[0].Members().First().String())
	case syntax.Member:
		return x.member(args[0], args[1].Members().First().Argument())
	case syntax.Index:
		return x.index(args[0], args[1])
	case syntax.Named, syntax.Spread:
		return args[len(args)-1]
	case syntax.Negate:
		return negated(args[0])
	case syntax.Equal, syntax.Like, syntax.Matches, syntax.In:
		return x.comparison(op, args[0], args[1])
	case syntax.Opaque:
		return nil
	}
	return x.textOperation(op, args[0], args[1])
}

func (x *expansion) textOperation(op syntax.Operator, left, right value) (v value) {
	switch op {
	case syntax.Add:
		return x.add(left, right)
	case syntax.Divide:
		return sym.Combine([]value{left, right}, func(names list) value { return sym.One(x.joinPath(names, true)) })
	case syntax.Format:
		for _, args := range right.Opened() {
			v = v.Or(left.Each(func(template text) text { return x.format(template, args, nil) }))
		}
	case syntax.SplitAt:
		return x.split(left, right.Members().First())
	case syntax.JoinBy:
		for _, items := range left.Opened() {
			v = v.Or(sym.One(items.Join(right.Members().First().String())))
		}
	case syntax.Substitute:
		if old, known := right.Members().First().Known(); known && len(right) == 1 {
			return left.Each(func(t text) text { return x.substituted(t, old, right[0][min(1, len(right[0])):].First()) })
		}
	}
	return v
}

func (x *expansion) array(items []syntax.Word) (v value) {
	all := value{nil}
	for _, item := range items {
		each := x.value(item)
		if item.As(syntax.Spread) != nil {
			each = each.Opened()
		} else if slices.ContainsFunc(each, func(l list) bool { return len(l) == 0 }) { // null keeps its place
			each = sym.Combine([]value{each}, func(l list) value { return value{l} })
		}
		all = all.FollowedBy(each)
	}
	for _, l := range all {
		v = append(v, sym.ArrayOf(l)...)
	}
	return x.bounded(v)
}

// add joins lists or texts. A sum of numbers is only some number, so that a counter ends no loop early.
func (x *expansion) add(left, right value) (v value) {
	for _, a := range left {
		for _, b := range right {
			_, errA := strconv.Atoi(a.First().Argument())
			_, errB := strconv.Atoi(b.First().Argument())
			switch {
			case sym.Unbox[*sym.Array](a.First()) != nil || sym.Unbox[*sym.Array](b.First()) != nil:
				v = v.Or(sym.ArrayOf(value{slices.Concat(a, b)}.Texts()))
			case len(a) != 1 || a[0].Has(sym.Found) && b.First().Has(sym.Found):
				v = v.Or(value{slices.Concat(a, b)})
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
func (x *expansion) withField(target value, key text, v value) value {
	return target.FlatMap(func(t text) value {
		if !t.Has(sym.Boxed) && !isEnvironment(t) {
			x.noteUnread() // it may be a property of a file
		}
		switch r, a := sym.Unbox[*sym.Record](t), sym.Unbox[*sym.Array](t); {
		case r != nil:
			return x.charged(len(r.Keys), sym.One(sym.Box(r.With(key.Argument(), v))))
		case a != nil:
			return sym.ArrayOf(slices.Concat(a.Items, v.Members()))
		case isEnvironment(t):
			x.s = x.set(x.s, key.String(), v)
		case len(t) == 1 && t.Has(sym.Hole) && (!t.Flagged(sym.Symbol) || wordset.Has("self this", t[0].Text)):
			return sym.One(sym.Box(sym.Record{}.With(key.Argument(), v)))
		}
		return sym.One(t)
	})
}

func (x *expansion) charged(size int, v value) value {
	x.spend(size / 16)
	return v
}

// index may be any member when the key is not known.
func (x *expansion) index(target, key value) (v value) {
	word, known := key.Members().First().Known()
	n, err := strconv.Atoi(word)
	known = known && len(key) == 1
	for _, l := range target {
		t := l.First()
		isList := sym.Unbox[*sym.Array](t) != nil || x.dialect == shells.PowerShell || x.dialect == shells.Perl
		switch r := sym.Unbox[*sym.Record](t); {
		case r != nil && !known && len(r.Values) > 0:
			for _, field := range r.Values {
				v = v.Or(field)
			}
		case r != nil || err != nil && known && t.Flagged(sym.Symbol):
			v = v.Or(x.member(sym.One(t), word).OrUnknown(word))
		case isList && known && err == nil:
			for _, item := range sym.Element(value{l}.Opened(), n) {
				v = v.Or(value{item})
			}
		case isList && len(l) > 0:
			v = v.Or(sym.Alternatives(value{l}.Texts()))
		default:
			return nil
		}
	}
	return v
}
