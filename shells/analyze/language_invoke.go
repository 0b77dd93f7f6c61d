package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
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
		result = x.callValue(callee, a)
	}
	if result != nil {
		return x.bounded(result)
	}
	// Code that is not known may call what it is given.
	for _, arg := range slices.Concat(a.at, a.named.values) {
		if f := unbox[*function](arg.members().first()); f != nil && x.s != nil {
			before := x.s
			x.call(f, arguments{at: slices.Repeat([]value{one(unknown("an argument"))}, len(f.Params))})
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
			a.named = *a.named.with(named.Args[0].Fixed(), v)
		case word.As(syntax.Spread) != nil:
			for _, t := range v.texts() {
				a.at = append(a.at, one(t))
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
	for _, t := range callee.members() {
		var v value
		if x.s = before; t.flagged(symbol) && len(t) == 1 {
			v = x.library(t[0].text, a)
		} else if f := unbox[*function](t); f != nil {
			v = x.call(f, a)
		}
		if v == nil && len(callee.members()) > 1 {
			v = x.unknownResult(x.span)
		}
		result, after = result.or(v), x.join(after, x.s)
	}
	if x.s = after; len(callee.members()) == 0 {
		x.s = before
	}
	return result
}

// call runs a function for its result.
func (x *expansion) call(f *function, a arguments) value {
	o, printed := x.capture(x.s, func(s *state) outcome { return x.runFunction(f, a, s, true) })
	x.s = x.settle(o)
	return printed.ok.or(printed.failed).orNone()
}

// runFunction binds a function's parameters and runs it. One that is running already is not entered again, since its
// first round shows what it does. Without a scope of its own, what it assigns stays.
func (e *evaluator) runFunction(f *function, a arguments, s *state, ownScope bool) outcome {
	for active := e.calls; active != nil; active = active.caller {
		if active.Function == f.Function {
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
		v := a.named.get(strings.TrimPrefix(param.Name, "$"))
		switch {
		case v != nil:
		case strings.HasPrefix(param.Name, "*"):
			param.Name, v, a.at = param.Name[1:], arrayOf(x.applied(syntax.Flatten, a.at).members()), nil
		case len(a.at) > 0 && (e.dialect != shells.PowerShell || !isSwitch(param)):
			v, a.at = a.at[0], a.at[1:]
		case param.Default != nil:
			v = x.value(*param.Default)
		default:
			v = one(text{{kind: hole, flags: unset, text: param.Name}})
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
	first := receiver.members().first()
	if r := unbox[*record](first); r != nil && r.get(name) != nil {
		return x.callValue(r.get(name), a)
	}
	if unbox[*function](first) != nil && inSet("invoke invokereturnasis call", strings.ToLower(name)) && x.dialect != shells.JavaScript {
		return x.callValue(receiver, a)
	}
	if first.flagged(symbol) && len(first) == 1 {
		if v := x.library(first[0].text+"."+name, a); v != nil {
			return v
		}
	}
	if len(first) <= 1 && first.has(hole, boxed) && unbox[*array](first) == nil {
		if f := x.s.definitions("." + name)[0]; f != nil {
			return x.call(f, a)
		}
	}
	lower := strings.ToLower(name)
	for _, methods := range [...]func(value, string, arguments) value{x.listMethod, x.pathMethod, x.stringMethod} {
		if v := methods(receiver, lower, a); v != nil || x.s == nil {
			if p, ok := variable.Sole().(*syntax.Param); ok && isGrowing(lower) && x.s != nil {
				x.s = x.set(x.s, p.Name, v)
			}
			return v.orNone()
		}
	}
	if x.dialect == shells.Ruby && len(a.at) == 0 {
		return x.member(receiver, name)
	}
	return nil
}

func isGrowing(method string) bool { return inSet("append push add extend addrange unshift", method) }

func (x *expansion) listMethod(receiver value, name string, a arguments) value {
	first, f := receiver.members().first(), a.get(0, "")
	if callback := a.callback(); callback != nil {
		f = one(box(callback))
	}
	r := unbox[*record](first)
	switch {
	case isGrowing(name) && (unbox[*array](first) != nil || x.dialect == shells.PowerShell && r == nil):
		added := x.applied(syntax.Flatten, a.at)
		if name == "extend" {
			added = added.opened()
		}
		return x.listOf(slices.Concat(receiver.texts(), added.members()))
	case inSet("get fetch", name) && (r != nil || isEnvironment(first)):
		return withDefault(x.index(receiver, a.get(0, "").orNone()), a.get(1, "default"))
	case inSet("values items entries keys", name) && r != nil:
		return x.listOf(r.listed(name))
	case inSet("foreach each each_with_index each_child each_entry map flatmap flat_map collect", name) && f != nil:
		return x.eachResult(receiver, f, func(_ text, result value) list { return result.members() })
	case inSet("filter select where find_all", name) && f != nil:
		return x.eachResult(receiver, f, kept)
	case name == "reject" && f != nil:
		return x.eachResult(receiver, f, func(item text, result value) list { return kept(item, negated(result)) })
	case name == "then" && f != nil:
		return x.callValue(f, arguments{at: []value{receiver}})
	case inSet("sort sort_by reverse uniq to_a toarray compact flatten flat tosorted copy", name),
		inSet("slice first last take drop", name) && unbox[*array](first) != nil:
		return receiver
	case name == "join" && x.dialect == shells.Python:
		return x.textOperation(syntax.JoinBy, a.get(0, "").orNone(), receiver)
	case name == "join" && unbox[*array](first) != nil:
		return x.textOperation(syntax.JoinBy, receiver, a.get(0, "").orNone())
	}
	return nil
}

// withDefault is a lookup that has a fallback for a missing key.
func withDefault(v, fallback value) value {
	if fallback == nil || v != nil && !slices.ContainsFunc(v.members(), func(t text) bool { return t.has(hole) }) {
		return v
	}
	return present(v).or(fallback)
}

func (r *record) listed(what string) (items list) {
	for i, key := range r.keys {
		for _, field := range r.values[i].members() {
			switch what {
			case "keys":
				field = plain(key)
			case "items", "entries":
				field = box(&array{list{plain(key), field}})
			}
			items = append(items, field)
		}
	}
	return items
}

// eachResult calls a function with each item, and makes a list of what collect takes from the results.
func (x *expansion) eachResult(items, f value, collect func(item text, result value) list) value {
	var results list
	for _, item := range items.texts() {
		if x.s == nil || !x.spend(1) {
			break
		}
		before := x.s
		if x.dialect == shells.PowerShell || x.dialect == shells.Perl {
			x.s = x.set(x.s, "$_", one(item))
		}
		result := x.callValue(f, arguments{at: []value{one(item.notEmpty())}}).orUnknown(x.sourceOf(x.span))
		x.s, results = x.join(before, x.s), append(results, collect(item, result)...)
	}
	return x.listOf(results)
}
