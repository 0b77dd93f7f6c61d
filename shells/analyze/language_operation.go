package analyze

import (
	"slices"
	"strconv"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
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
		return one(x.decode(l.Text))
	}
	v := x.expression(word).orNone()
	if !x.spend(v.weight()) {
		x.s = nil
		return value{nil}
	}
	if f := unbox[*function](v[0].first()); f != nil && x.dialect == shells.Ruby && f.Name != "" && x.s != nil {
		if _, isName := word.Sole().(*syntax.Param); isName {
			return x.call(f, arguments{})
		}
	}
	return v
}

func (x *expansion) unknownResult(span syntax.Span) value {
	source := x.sourceOf(span)
	return one(unknown(x.decode(source[:min(len(source), 200)]).String()))
}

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
		if size += t.size(); unbox[*array](t) != nil {
			size += 16 * len(unbox[*array](t).items)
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
		return one(uniqueText("number"))
	case syntax.Null:
		return value{nil}
	case syntax.Flatten:
		all := value{nil}
		for _, arg := range args {
			all = all.followedBy(arg)
		}
		return all
	case syntax.Members:
		return args[0].flatMap(func(t text) value {
			if r := unbox[*record](t); r != nil {
				return value{plainList(r.keys...)}
			}
			return one(t).opened()
		})
	case syntax.Record:
		r := &record{}
		for i := 0; i+1 < len(args); i += 2 {
			r.keys, r.values = append(r.keys, args[i].members().first().argument()), append(r.values, args[i+1])
		}
		return one(box(r))
	case syntax.With:
		return x.withField(args[0], args[1].members().first(), args[2])
	case syntax.Symbol:
		return x.global(x.s, args[0].members().first().String())
	case syntax.Member:
		return x.member(args[0], args[1].members().first().argument())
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
		return combine([]value{left, right}, func(names list) value { return one(x.joinPath(names, true)) })
	case syntax.Format:
		for _, args := range right.opened() {
			v = v.or(left.each(func(template text) text { return x.format(template, args, nil) }))
		}
	case syntax.SplitAt:
		return x.split(left, right.members().first())
	case syntax.JoinBy:
		for _, items := range left.opened() {
			v = v.or(one(items.join(right.members().first().String())))
		}
	case syntax.Substitute:
		if old, known := right.members().first().known(); known && len(right) == 1 {
			return left.each(func(t text) text { return substituted(t, old, right[0][min(1, len(right[0])):].first()) })
		}
	}
	return v
}

func (x *expansion) array(items []syntax.Word) (v value) {
	all := value{nil}
	for _, item := range items {
		each := x.value(item)
		if item.As(syntax.Spread) != nil {
			each = each.opened()
		} else if slices.ContainsFunc(each, func(l list) bool { return len(l) == 0 }) { // null keeps its place
			each = combine([]value{each}, func(l list) value { return value{l} })
		}
		all = all.followedBy(each)
	}
	for _, l := range all {
		v = append(v, arrayOf(l)...)
	}
	return x.bounded(v)
}

func (x *expansion) add(left, right value) (v value) {
	for _, a := range left {
		for _, b := range right {
			_, errA := strconv.Atoi(a.first().argument())
			_, errB := strconv.Atoi(b.first().argument())
			switch {
			case unbox[*array](a.first()) != nil || unbox[*array](b.first()) != nil:
				v = v.or(arrayOf(value{slices.Concat(a, b)}.texts()))
			case len(a) != 1 || a[0].has(found) && b.first().has(found):
				v = v.or(value{slices.Concat(a, b)})
			case errA == nil && errB == nil:
				v = v.or(one(uniqueText("number")))
			default:
				v = v.or(one(concat(a[0], b.join(" "))))
			}
		}
	}
	return v
}

func (x *expansion) withField(target value, key text, v value) value {
	return target.flatMap(func(t text) value {
		switch r, a := unbox[*record](t), unbox[*array](t); {
		case r != nil:
			return x.spendOn(len(r.keys), one(box(r.with(key.argument(), v))))
		case a != nil:
			return arrayOf(slices.Concat(a.items, v.members()))
		case isEnvironment(t):
			x.s = x.set(x.s, key.String(), v)
		case len(t) == 1 && t.has(hole) && (!t.flagged(symbol) || inSet("self this", t[0].text)):
			return one(box(record{}.with(key.argument(), v)))
		}
		return one(t)
	})
}

func (x *expansion) spendOn(size int, v value) value {
	x.spend(size / 16)
	return v
}

func (x *expansion) index(target, key value) (v value) {
	word, known := key.members().first().known()
	n, err := strconv.Atoi(word)
	known = known && len(key) == 1
	for _, l := range target {
		t := l.first()
		isList := unbox[*array](t) != nil || x.dialect == shells.PowerShell || x.dialect == shells.Perl
		switch r := unbox[*record](t); {
		case r != nil && !known && len(r.values) > 0:
			for _, field := range r.values {
				v = v.or(field)
			}
		case r != nil || err != nil && known && t.flagged(symbol):
			v = v.or(x.member(one(t), word).orUnknown(word))
		case isList && known && err == nil:
			for _, item := range element(value{l}.opened(), n) {
				v = v.or(value{item})
			}
		case isList && len(l) > 0:
			v = v.or(alternatives(value{l}.texts()))
		default:
			return nil
		}
	}
	return v
}

func (v value) orUnknown(source string) value {
	if v == nil {
		return one(unknown(source))
	}
	return v
}
