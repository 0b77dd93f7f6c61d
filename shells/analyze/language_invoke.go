package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// activeCall is a function that is running.
type activeCall struct {
	*syntax.Function
	caller *activeCall
}

func (x *expansion) invoke(p *syntax.Operation) value {
	var callee value
	member := p.Args[0].As(syntax.Member)
	if variable, ok := p.Args[0].Sole().(*syntax.Param); ok {
		callee = x.get(x.s, variable.Name)
	} else if member != nil {
		callee = x.value(member.Args[0])
	} else {
		callee = x.value(p.Args[0])
	}
	a := x.arguments(p.Args[1:])
	if x.s == nil {
		return value{nil}
	}
	outer := x.span
	x.span = p.Span
	defer func() { x.span = outer }()

	var result value
	if member != nil {
		result = x.method(member.Args[0], callee, member.Args[1].Fixed(), a)
	} else {
		x.noteUnread()
		result = x.callValue(callee, a)
	}
	if result == nil && x.s != nil && x.sourceOf(p.Args[0].Span) == "sql" { // the usual name of a client that tags templates
		x.sendToDatabase(callee, "sql", a)
	}
	if result != nil {
		return x.bounded(result)
	}
	if member == nil && x.calls != nil { // it may be the running function, under a name that only its body knows
		x.noteRecursion(a)
	}
	// Code that is not known may call what it is given.
	for _, arg := range slices.Concat(a.at, a.named.Values) {
		if f := sym.Unbox[*function](arg.Members().First()); f != nil && x.s != nil {
			before := x.s
			x.call(f, arguments{at: slices.Repeat([]value{sym.One(sym.Unknown("an argument"))}, len(f.Params))})
			x.s = x.join(before, x.s)
		}
	}
	return x.unknownResult(p.Span)
}

func (x *expansion) arguments(words []syntax.Word) (a arguments) {
	for _, word := range words {
		v := x.value(word)
		switch named := word.As(syntax.Named); {
		case named != nil:
			a.named = *a.named.With(named.Args[0].Fixed(), v)
		case word.As(syntax.Spread) != nil:
			for _, t := range v.Texts() {
				a.at = append(a.at, sym.One(t))
			}
		default:
			a.at = append(a.at, v)
		}
	}
	return a
}

// callValue calls a function of the code or of a library. It returns nil for any other.
func (x *expansion) callValue(callee value, a arguments) (result value) {
	before, after := x.s, (*state)(nil)
	for _, t := range callee.Members() {
		var v value
		if x.s = before; t.Flagged(sym.Symbol) && len(t) == 1 {
			v = x.library(t[0].Text, a)
		} else if f := sym.Unbox[*function](t); f != nil {
			v = x.call(f, a)
		}
		if v == nil && len(callee.Members()) > 1 {
			v = x.unknownResult(x.span)
		}
		result, after = result.Or(v), x.join(after, x.s)
	}
	if x.s = after; len(callee.Members()) == 0 {
		x.s = before
	}
	return result
}

// call runs a function for its result.
func (x *expansion) call(f *function, a arguments) value {
	o, printed := x.capture(x.s, func(s *state) outcome { return x.runFunction(f, a, s, true) })
	x.s = x.settle(o)
	return printed.ok.Or(printed.failed).OrNone()
}

// runFunction binds a function's parameters and runs it. One that is running already is not entered again, since its
// first round shows what it does. Without a scope of its own, what it assigns stays.
func (e *evaluator) runFunction(f *function, a arguments, s *state, ownScope bool) outcome {
	for active := e.calls; active != nil; active = active.caller {
		if active.Function == f.Function {
			e.noteRecursion(a)
			return either(e.printUnknown(s))
		}
	}
	outer := e.frame
	return e.inFrame(s, value{nil}, func(s *state) outcome {
		e.origin, e.calls = f.origin, &activeCall{f.Function, e.calls}
		o := e.run(f.Body, e.bindParameters(f.Params, a, s))
		if !ownScope {
			if outer != nil {
				outer.locals = union(outer.locals, e.frame.locals)
			}
			e.frame.locals = nil
		}
		return o
	})
}

func (e *evaluator) bindParameters(params []syntax.Parameter, a arguments, s *state) *state {
	x := e.expansion(s)
	for _, param := range params {
		v := a.named.Get(strings.TrimPrefix(param.Name, "$"))
		switch {
		case v != nil:
		case strings.HasPrefix(param.Name, "*"):
			param.Name, v, a.at = param.Name[1:], sym.ArrayOf(x.applied(syntax.Flatten, a.at).Members()), nil
		case len(a.at) > 0 && (e.dialect != shells.PowerShell || !isSwitch(param)):
			v, a.at = a.at[0], a.at[1:]
		case param.Default != nil:
			v = x.value(*param.Default)
		default:
			v = sym.One(text{{Kind: sym.Hole, Flags: sym.Unset, Text: param.Name}})
		}
		if x.s == nil {
			return nil
		}
		e.makeLocal(param.Name)
		x.s = e.set(x.s, param.Name, v)
	}
	return x.s.with(func(s *state) { s.args = x.applied(syntax.Flatten, a.at) })
}

func isSwitch(param syntax.Parameter) bool {
	return param.Default != nil && param.Default.Fixed() == "False"
}

// method returns nil for a method that it does not know.
func (x *expansion) method(variable syntax.Word, receiver value, name string, a arguments) value {
	x.noteMethod(receiver, name)
	first := receiver.Members().First()
	if r := sym.Unbox[*sym.Record](first); r != nil && r.Get(name) != nil {
		return x.callValue(r.Get(name), a)
	}
	if sym.Unbox[*function](first) != nil && wordset.Has("invoke invokereturnasis call", strings.ToLower(name)) && x.dialect != shells.JavaScript {
		return x.callValue(receiver, a)
	}
	if first.Flagged(sym.Symbol) && len(first) == 1 {
		if v := x.library(first[0].Text+"."+name, a); v != nil {
			return v
		}
	}
	if len(first) <= 1 && first.Has(sym.Hole, sym.Boxed) && sym.Unbox[*sym.Array](first) == nil {
		if f := x.s.definitions("." + name)[0]; f != nil {
			return x.call(f, a)
		}
	}
	if v := x.objectMethod(receiver, name, a); v != nil {
		return v
	}
	lower := strings.ToLower(name)
	tables := [...]func(value, string, arguments) value{x.cleanupMethod, x.iteratorMethod, x.listMethod, x.pathMethod, x.stringMethod}
	for _, methods := range tables {
		if v := methods(receiver, lower, a); v != nil || x.s == nil {
			if p, ok := variable.Sole().(*syntax.Param); ok && isGrowing(lower) && x.s != nil {
				x.s = x.set(x.s, p.Name, v)
			}
			return v.OrNone()
		}
	}
	if x.dialect == shells.Ruby && len(a.at) == 0 {
		return x.member(receiver, name)
	}
	return nil
}

func isGrowing(method string) bool {
	return wordset.Has("append push add extend addrange unshift", method)
}

func (x *expansion) listMethod(receiver value, name string, a arguments) value {
	first, f := receiver.Members().First(), a.get(0, "")
	if callback := a.callback(); callback != nil {
		f = sym.One(sym.Box(callback))
	}
	r := sym.Unbox[*sym.Record](first)
	switch {
	case isGrowing(name) && (sym.Unbox[*sym.Array](first) != nil || x.dialect == shells.PowerShell && r == nil):
		added := x.applied(syntax.Flatten, a.at)
		if name == "extend" {
			added = added.Opened()
		}
		return x.listOf(slices.Concat(receiver.Texts(), added.Members()))
	case wordset.Has("get fetch", name) && (r != nil || isEnvironment(first)):
		return withDefault(x.index(receiver, a.get(0, "").OrNone()), a.get(1, "default"))
	case wordset.Has("values items entries keys", name) && r != nil:
		return x.listOf(r.Listed(name))
	case wordset.Has("foreach each each_with_index each_child each_entry map flatmap flat_map collect", name) && f != nil:
		return x.eachResult(receiver, f, func(_ text, result value) list { return result.Members() })
	case wordset.Has("filter select where find_all", name) && f != nil:
		return x.eachResult(receiver, f, keptByTest)
	case name == "reject" && f != nil:
		return x.eachResult(receiver, f, func(item text, result value) list { return keptByTest(item, negated(result)) })
	case name == "then" && f != nil:
		return x.callValue(f, arguments{at: []value{receiver}})
	case wordset.Has("sort sort_by reverse uniq to_a toarray compact flatten flat tosorted copy", name),
		wordset.Has("slice first last take drop", name) && sym.Unbox[*sym.Array](first) != nil:
		return receiver
	case name == "join" && x.dialect == shells.Python:
		return x.textOperation(syntax.JoinBy, a.get(0, "").OrNone(), receiver)
	case name == "join" && sym.Unbox[*sym.Array](first) != nil:
		return x.textOperation(syntax.JoinBy, receiver, a.get(0, "").OrNone())
	}
	return nil
}

// withDefault is a lookup that has a fallback for a missing key.
func withDefault(v, fallback value) value {
	if fallback == nil || v != nil && !slices.ContainsFunc(v.Members(), func(t text) bool { return t.Has(sym.Hole) }) {
		return v
	}
	return sym.Present(v).Or(fallback)
}

// eachResult calls a function with each item, and makes a list of what collect takes from the results.
func (x *expansion) eachResult(items, f value, collect func(item text, result value) list) value {
	var results list
	for _, item := range items.Texts() {
		if x.s == nil || !x.spend(1) {
			break
		}
		before := x.s
		if x.dialect == shells.PowerShell || x.dialect == shells.Perl {
			x.s = x.set(x.s, "$_", sym.One(item))
		}
		result := x.callValue(f, arguments{at: []value{sym.One(item.NotEmpty())}}).OrUnknown(x.sourceOf(x.span))
		x.s, results = x.join(before, x.s), append(results, collect(item, result)...)
	}
	return x.listOf(results)
}
