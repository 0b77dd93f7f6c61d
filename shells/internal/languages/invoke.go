package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

func invoke(x *eval.Expansion, p *syntax.Operation) sym.Value {
	var callee sym.Value
	member := p.Args[0].As(syntax.Member)
	if variable, ok := p.Args[0].Sole().(*syntax.Param); ok {
		callee = x.Get(x.State, variable.Name)
	} else if member != nil {
		callee = x.Value(member.Args[0])
	} else {
		callee = x.Value(p.Args[0])
	}
	a := arguments(x, p.Args[1:])
	if x.State == nil {
		return sym.Value{nil}
	}
	outer := x.Span
	x.Span = p.Span
	defer func() { x.Span = outer }()

	var result sym.Value
	if member != nil {
		result = Method(x, member.Args[0], callee, member.Args[1].Fixed(), a)
	} else {
		x.NoteUnread()
		result = callValue(x, callee, a)
	}
	if result == nil && x.State != nil && x.SourceOf(p.Args[0].Span) == "sql" { // the usual name of a client that tags templates
		sendToDatabase(x, callee, "sql", a)
	}
	if result != nil {
		return bounded(x, result)
	}
	if member == nil && x.Calls != nil { // it may be the running function, under a name that only its body knows
		x.NoteRecursion(a.At)
	}
	// Code that is not known may call what it is given.
	for _, arg := range slices.Concat(a.At, a.Named.Values) {
		if f := sym.Unbox[*flow.Function](arg.Members().First()); f != nil && x.State != nil {
			before := x.State
			call(x, f, Arguments{At: slices.Repeat([]sym.Value{sym.One(sym.Unknown("an argument"))}, len(f.Params))})
			x.State = x.Join(before, x.State)
		}
	}
	return unknownResult(x, p.Span)
}

func arguments(x *eval.Expansion, words []syntax.Word) (a Arguments) {
	for _, word := range words {
		v := x.Value(word)
		switch named := word.As(syntax.Named); {
		case named != nil:
			a.Named = *a.Named.With(named.Args[0].Fixed(), v)
		case word.As(syntax.Spread) != nil:
			for _, t := range v.Texts() {
				if fields := sym.Unbox[*sym.Record](t); fields != nil && x.Dialect == shells.Python { // **options
					a.Named = sym.Record{Keys: slices.Concat(a.Named.Keys, fields.Keys), Values: slices.Concat(a.Named.Values, fields.Values)}
					continue
				}
				a.At = append(a.At, sym.One(t))
			}
		default:
			a.At = append(a.At, v)
		}
	}
	return a
}

// callValue calls a function of the code or of a library. It returns nil for any other.
func callValue(x *eval.Expansion, callee sym.Value, a Arguments) (result sym.Value) {
	before, after := x.State, (*flow.State)(nil)
	for _, t := range callee.Members() {
		var v sym.Value
		x.State = before
		if t.Flagged(sym.Symbol) && len(t) == 1 {
			v = library(x, t[0].Text, a)
		} else if f := sym.Unbox[*flow.Function](t); f != nil {
			v = call(x, f, a)
		}
		if v == nil && len(callee.Members()) > 1 {
			v = unknownResult(x, x.Span)
		}
		result = result.Or(v)
		after = x.Join(after, x.State)
	}
	x.State = after
	if len(callee.Members()) == 0 {
		x.State = before
	}
	return result
}

// call runs a function for its result.
func call(x *eval.Expansion, f *flow.Function, a Arguments) sym.Value {
	o, printed := x.Capture(x.State, func(s *flow.State) flow.Outcome { return RunFunction(x.Evaluator, f, a, s, true) })
	x.State = x.Settle(o)
	return printed.OK.Or(printed.Failed).OrNone()
}

// CallByName runs a function with no arguments.
func CallByName(x *eval.Expansion, f *flow.Function) sym.Value { return call(x, f, Arguments{}) }

// RunFunction binds a function's parameters and runs it. One that is running already is not entered again, since its
// first round shows what it does. Without a scope of its own, what it assigns stays.
func RunFunction(e *eval.Evaluator, f *flow.Function, a Arguments, s *flow.State, ownScope bool) flow.Outcome {
	for active := e.Calls; active != nil; active = active.Caller {
		if active.Function == f.Function {
			e.NoteRecursion(a.At)
			return flow.Either(e.PrintUnknown(s))
		}
	}
	outer := e.Frame
	return e.InFrame(s, sym.Value{nil}, func(s *flow.State) flow.Outcome {
		e.Origin = f.Origin
		e.Calls = &eval.ActiveCall{Function: f.Function, Caller: e.Calls}
		o := e.Run(f.Body, bindParameters(e, f.Params, a, s))
		if !ownScope {
			if outer != nil {
				outer.Locals = flow.Union(outer.Locals, e.Frame.Locals)
			}
			e.Frame.Locals = nil
		}
		return o
	})
}

func bindParameters(e *eval.Evaluator, params []syntax.Parameter, a Arguments, s *flow.State) *flow.State {
	x := e.Expansion(s)
	for _, param := range params {
		v := a.Named.Get(strings.TrimPrefix(param.Name, "$"))
		takesPlace := e.Dialect != shells.PowerShell || !IsSwitch(param)
		switch {
		case v != nil:
		case strings.HasPrefix(param.Name, "*"):
			param.Name = param.Name[1:]
			v = sym.ArrayOf(applied(&x, syntax.Flatten, a.At).Members())
			a.At = nil
		case len(a.At) > 0 && takesPlace:
			v, a.At = a.At[0], a.At[1:]
		case param.Default != nil:
			v = x.Value(*param.Default)
		default:
			v = sym.One(sym.Text{{Kind: sym.Hole, Flags: sym.Unset, Text: param.Name}})
		}
		if x.State == nil {
			return nil
		}
		e.MakeLocal(param.Name)
		x.State = e.Set(x.State, param.Name, v)
	}
	return x.State.With(func(s *flow.State) { s.Args = applied(&x, syntax.Flatten, a.At) })
}

// IsSwitch reports whether a parameter of PowerShell takes no value.
func IsSwitch(param syntax.Parameter) bool {
	return param.Default != nil && param.Default.Fixed() == "False"
}

// Method returns nil for a method that it does not know.
func Method(x *eval.Expansion, variable syntax.Word, receiver sym.Value, name string, a Arguments) sym.Value {
	noteMethod(x.Evaluator, receiver, name)
	first := receiver.Members().First()
	if r := sym.Unbox[*sym.Record](first); r != nil && r.Get(name) != nil {
		return callValue(x, r.Get(name), a)
	}
	callsBlock := wordset.Has("invoke invokereturnasis call", strings.ToLower(name)) && x.Dialect != shells.JavaScript
	if callsBlock && sym.Unbox[*flow.Function](first) != nil {
		return callValue(x, receiver, a)
	}
	if first.Flagged(sym.Symbol) && len(first) == 1 {
		if v := library(x, first[0].Text+"."+name, a); v != nil {
			return v
		}
	}
	if len(first) <= 1 && first.Has(sym.Hole, sym.Boxed) && sym.Unbox[*sym.Array](first) == nil {
		if f := x.State.Definitions("." + name)[0]; f != nil {
			return callMethod(x, f, variable, receiver, a)
		}
	}
	if v := optionMethod(x, receiver, name, a); v != nil || x.State == nil {
		return v.OrNone()
	}
	if v := objectMethod(x, receiver, name, a); v != nil {
		return v
	}
	lower := strings.ToLower(name)
	tables := [...]func(*eval.Expansion, sym.Value, string, Arguments) sym.Value{cleanupMethod, iteratorMethod, listMethod, pathMethod, stringMethod}
	for _, methods := range tables {
		if v := methods(x, receiver, lower, a); v != nil || x.State == nil {
			if p, ok := variable.Sole().(*syntax.Param); ok && isGrowing(lower) && x.State != nil {
				x.State = x.Set(x.State, p.Name, v)
			}
			return v.OrNone()
		}
	}
	if x.Dialect == shells.Ruby && len(a.At) == 0 {
		return Member(x, receiver, name)
	}
	return nil
}

func isGrowing(method string) bool {
	return wordset.Has("append push add extend addrange unshift", method)
}

func listMethod(x *eval.Expansion, receiver sym.Value, name string, a Arguments) sym.Value {
	first := receiver.Members().First()
	f := a.get(0, "")
	if callback := a.callback(); callback != nil {
		f = sym.One(sym.Box(callback))
	}
	r := sym.Unbox[*sym.Record](first)
	isList := sym.Unbox[*sym.Array](first) != nil || x.Dialect == shells.PowerShell && r == nil
	isTable := r != nil || isEnvironment(first)
	switch {
	case isGrowing(name) && isList:
		added := applied(x, syntax.Flatten, a.At)
		if name == "extend" {
			added = added.Opened()
		}
		return listOf(x.Evaluator, slices.Concat(receiver.Texts(), added.Members()))
	case wordset.Has("get fetch", name) && isTable:
		return withDefault(index(x, receiver, a.get(0, "").OrNone()), a.get(1, "default"))
	case wordset.Has("values items entries keys", name) && r != nil:
		return listOf(x.Evaluator, r.Listed(name))
	case wordset.Has("foreach each each_with_index each_child each_entry map flatmap flat_map collect", name) && f != nil:
		return eachResult(x, receiver, f, func(_ sym.Text, result sym.Value) sym.List { return result.Members() })
	case wordset.Has("filter select where find_all", name) && f != nil:
		return eachResult(x, receiver, f, KeptByTest)
	case name == "reject" && f != nil:
		return eachResult(x, receiver, f, func(item sym.Text, result sym.Value) sym.List { return KeptByTest(item, negated(result)) })
	case name == "then" && f != nil:
		return callValue(x, f, Arguments{At: []sym.Value{receiver}})
	case wordset.Has("sort sort_by reverse uniq to_a toarray compact flatten flat tosorted copy", name),
		wordset.Has("slice first last take drop", name) && sym.Unbox[*sym.Array](first) != nil:
		return receiver
	case name == "join" && x.Dialect == shells.Python:
		return textOperation(x, syntax.JoinBy, a.get(0, "").OrNone(), receiver)
	case name == "join" && sym.Unbox[*sym.Array](first) != nil:
		return textOperation(x, syntax.JoinBy, receiver, a.get(0, "").OrNone())
	}
	return nil
}

// withDefault is a lookup that has a fallback for a missing key.
func withDefault(v, fallback sym.Value) sym.Value {
	isSurelySet := v != nil && !slices.ContainsFunc(v.Members(), func(t sym.Text) bool { return t.Has(sym.Hole) })
	if fallback == nil || isSurelySet {
		return v
	}
	return sym.Present(v).Or(fallback)
}

// eachResult calls a function with each item, and makes a list of what collect takes from the results.
func eachResult(x *eval.Expansion, items, f sym.Value, collect func(item sym.Text, result sym.Value) sym.List) sym.Value {
	var results sym.List
	for _, item := range items.Texts() {
		if x.State == nil || !x.Spend(1) {
			break
		}
		before := x.State
		if x.Dialect == shells.PowerShell || x.Dialect == shells.Perl {
			x.State = x.Set(x.State, "$_", sym.One(item))
		}
		result := callValue(x, f, Arguments{At: []sym.Value{sym.One(item.NotEmpty())}}).OrUnknown(x.SourceOf(x.Span))
		x.State = x.Join(before, x.State)
		results = append(results, collect(item, result)...)
	}
	return listOf(x.Evaluator, results)
}

// noteMethod adds a call of .NET to the reach. Only the methods of strings are known to write nothing.
func noteMethod(e *eval.Evaluator, receiver sym.Value, name string) {
	const ofStrings = "trim trimstart trimend split tolower toupper contains startswith endswith substring tostring padleft padright"
	isStatic := receiver.Members().First().Flagged(sym.Symbol)
	if isStatic || e.Dialect != shells.PowerShell || !wordset.Has(ofStrings, strings.ToLower(name)) {
		e.NoteUnread()
	}
}
