package eval

import (
	"slices"
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// assign fails when a substitution in the value does, and each outcome has the value that it would leave.
func (e *Evaluator) assign(n *syntax.Assign, s *flow.State) flow.Outcome {
	if s == nil {
		return flow.Outcome{}
	}
	x := e.Expansion(s)
	x.keepsStatus = !n.Array && e.Dialect.IsPOSIX()
	ok := x.assigned(n)
	if !x.mayFail {
		return flow.Success(ok)
	}
	x.State, x.replaysFailure = s, true
	return flow.Outcome{OK: ok, Failed: x.assigned(n)}
}

func (x *Expansion) assigned(n *syntax.Assign) *flow.State {
	var v sym.Value
	switch {
	case n.Array:
		v = x.words(withoutKeys(n.Values))
	case !x.Dialect.IsPOSIX():
		v = x.Value(n.Values[0])
	default:
		x.inAssignment = true
		v = x.whole(n.Values[0])
	}
	if x.State == nil {
		return nil
	}
	if n.Local {
		x.MakeLocal(n.Name)
	}
	if n.Append || n.Element {
		v = x.appended(x.Get(x.State, n.Name), v, n.Array || n.Element)
	}
	return x.Set(x.State, n.Name, v)
}

// withoutKeys makes a plain element of each [key]=value, since any subscript that is no number selects every element.
func withoutKeys(words []syntax.Word) []syntax.Word {
	words = slices.Clone(words)
	for i, word := range words {
		for n, part := range word.Parts {
			literal, isLiteral := part.(*syntax.Literal)
			isNoKey := !isLiteral || literal.Quoted || !strings.HasPrefix(literal.Text, "[")
			if n == 0 && isNoKey {
				break
			}
			if !isLiteral || literal.Quoted {
				continue
			}
			if _, rest, found := strings.Cut(literal.Text, "]="); found {
				words[i].Parts = slices.Concat([]syntax.Part{&syntax.Literal{Text: rest}}, word.Parts[n+1:])
				break
			}
		}
	}
	return words
}

// appended is +=, and also an assignment to one element, which is taken to add it.
func (e *Evaluator) appended(old, more sym.Value, asElements bool) (v sym.Value) {
	for _, l := range old {
		if l.First().Flagged(sym.Unset) {
			l = nil
		}
		for _, added := range more {
			e.Spend((len(l) + l.First().Size()) / 64)
			if asElements || len(l) > 1 {
				v = v.Or(sym.Value{slices.Concat(l, added)})
			} else {
				v = v.Or(sym.One(sym.Concat(l.First(), added.First())))
			}
		}
	}
	return v
}

// declare runs export, local and their like. They succeed even when a substitution in them fails.
func (e *Evaluator) declare(builtin string, words []syntax.Word, s *flow.State) flow.Outcome {
	exported := builtin == "export"
	local := builtin != "export" && builtin != "readonly"
	reference := false
	declared := func(name string) {
		if local {
			e.MakeLocal(name)
		}
		if reference && s != nil {
			s = e.Set(s, name, sym.One(sym.Unknown("$"+name)))
		}
		if exported {
			s = e.Export(s, name)
		}
	}
	for _, word := range words {
		if word.Assign != nil {
			s = e.Settle(e.assign(word.Assign, s))
			declared(word.Assign.Name)
			continue
		}
		x := e.Expansion(s)
		args := x.words([]syntax.Word{word}).Members()
		s = x.State
		if s == nil {
			break
		}
		for _, arg := range args {
			name, _, assigns := strings.Cut(arg.Lead(), "=")
			_, known := arg.Known()
			switch {
			case strings.HasPrefix(name, "-"):
				exported = exported || strings.Contains(name, "x")
				local = local && !strings.Contains(name, "g")
				reference = reference || builtin != "export" && strings.Contains(name, "n")
				continue
			case assigns:
				s = e.Set(s, name, sym.One(arg.After(len(name)+1)))
			case !known:
				s = s.With(func(s *flow.State) { s.MayHaveSetVariables = true })
				continue
			case local && e.Frame != nil:
				s = s.Bind(name, flow.Variable{Value: sym.One(nil), Removed: true})
			}
			declared(name)
		}
	}
	return flow.Success(s)
}
