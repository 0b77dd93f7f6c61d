package inline

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
)

func (p *parser) primary() syntax.Word {
	defer p.Leave(p.Enter())
	start := p.Pos
	var special func() (syntax.Word, bool)
	switch p.language {
	case shells.Python:
		special = p.pythonPrimary
	case shells.JavaScript:
		special = p.javaScriptPrimary
	case shells.Ruby:
		special = p.rubyPrimary
	default:
		special = p.perlPrimary
	}
	if value, found := special(); found {
		return value
	}
	switch {
	case p.At("\"'`"):
		return p.text("")
	case p.Sees("/"):
		return p.regexp()
	case p.Take("("):
		items, commas := p.items(")")
		if len(items) == 1 && !commas && (!p.is(shells.Perl) || !p.peek("=")) {
			return items[0]
		}
		return p.list(start, items)
	case p.Take("["):
		items, _ := p.items("]")
		return p.operate(start, syntax.Array, items...)
	case p.Take("{"):
		return p.record(start)
	case p.Take("-"), syntax.IsDigit(p.Peek(0)), p.Sees(".") && syntax.IsDigit(p.Peek(1)):
		for p.While(syntax.IsNameByte); p.Sees(".") && syntax.IsDigit(p.Peek(1)); p.While(syntax.IsNameByte) {
			p.Pos++
		}
		return syntax.Text(p.Src[start:p.Pos])
	}
	switch name := p.name(); name {
	case "":
		p.Fail("an expression is missing")
	case "True", "true":
		return syntax.Text("True")
	case "False", "false":
		return syntax.Text("False")
	case "None", "null", "undefined", "nil":
		return p.operate(start, syntax.Null)
	}
	return p.variable(start, p.Src[start:p.Pos])
}

// items reads a list or a call's arguments, up to the closing bracket.
func (p *parser) items(closer string) (items []syntax.Word, commas bool) {
	p.inside(closer, func() {
		if !p.is(shells.Ruby) && p.take(":") { // of a slice, or before a type
			if !p.is(shells.JavaScript) {
				items = append(items, p.operate(p.Pos, syntax.Opaque))
			} else {
				p.skipType()
			}
			return
		}
		items = append(items, p.item())
		commas = commas || p.peek(",")
	})
	return items, commas
}

// item is an expression, which may have a name in front or, in Python, a comprehension behind.
func (p *parser) item() syntax.Word {
	p.skipBlanks()
	start := p.Pos
	name := p.name()
	named := name != "" && p.takeNameMark()
	if !named {
		p.Pos = start
	}
	p.skipLines()
	var value syntax.Word
	if named && p.At(",)}") { // Ruby's name alone
		value = p.variable(start, name)
	} else if p.brackets > 0 || p.is(shells.Python) {
		value = p.expression()
	} else {
		value = p.assigning()
	}
	if !named && p.take("=>") {
		p.skipLines()
		named, name, value = true, value.Fixed(), p.assigning()
	}
	if named {
		return p.operate(start, syntax.Named, syntax.Text(name), value)
	}
	return p.comprehension(start, value)
}

func (p *parser) record(start int) syntax.Word {
	var entries, members []syntax.Word
	p.inside("}", func() {
		var key, value syntax.Word
		switch {
		case p.is(shells.JavaScript):
			key, value = p.property()
		case p.is(shells.Python):
			if key = p.item(); !p.take(":") {
				members = append(members, key)
				return
			}
			value = p.item()
		default:
			if key, value = syntax.Text(""), p.item(); value.As(syntax.Named) != nil {
				key = value.As(syntax.Named).Args[0]
			} else if p.take(":") {
				key, value = value, p.item()
			}
		}
		entries = append(entries, key, value)
	})
	if entries == nil && members != nil {
		return p.operate(start, syntax.Array, members...)
	}
	return p.operate(start, syntax.Record, entries...)
}

// postfix reads the members, calls and indexes that follow a value.
func (p *parser) postfix(start int, value syntax.Word) syntax.Word {
	if p.is(shells.Perl) {
		return p.perlPostfix(start, value)
	}
	defer p.Leave(p.Enter())
	for ; ; p.Enter() {
		end := p.Pos
		if p.is(shells.JavaScript) && p.continues("?") && p.Take("?.") && !p.At("([") {
			p.Pos--
		} else if p.Pos > end && p.Src[p.Pos-1] != '.' {
			p.Pos = end
		}
		switch {
		case p.Take("::"), p.Take("&."), p.continues(".") && !p.Sees("..") && p.Take("."):
			p.skipLines()
			name := p.name()
			if value = p.operate(start, syntax.Member, value, syntax.Text(name)); p.is(shells.Ruby) && (name == "" || name[0] > 'Z') {
				value = p.rubyCall(start, value)
			}
		case p.is(shells.Ruby) && p.Pos > end:
			p.Pos = end
			return value
		case p.Take("("):
			args, _ := p.items(")")
			value = p.invoke(start, value, args...)
		case p.Take("["):
			keys, _ := p.items("]")
			value = p.indexed(start, value, keys)
		case p.is(shells.JavaScript) && p.Sees("`"):
			template := p.text("")
			value = p.invoke(start, value, template)
		case p.is(shells.JavaScript) && p.Pos == end && p.Sees("!") && !p.Sees("!="): // TypeScript's "not null"
			p.Pos++
		default:
			p.Pos = end
			return value
		}
	}
}

func (p *parser) indexed(start int, value syntax.Word, keys []syntax.Word) syntax.Word {
	if p.is(shells.Ruby) && strings.HasPrefix(p.Src[start:], "Dir[") && value.As(syntax.Invoke) == nil {
		return p.invoke(start, p.symbol(start, "Dir.glob"), p.list(start, keys))
	}
	if len(keys) == 2 && keys[0].Fixed() != "" && keys[1].As(syntax.Opaque) != nil { // list[1:]
		return p.invoke(start, p.operate(start, syntax.Member, value, syntax.Text("slice")), keys[0])
	}
	if p.is(shells.Python) && len(keys) > 1 && slices.ContainsFunc(keys, func(key syntax.Word) bool { return key.As(syntax.Opaque) != nil }) {
		return p.invoke(start, p.operate(start, syntax.Member, value, syntax.Text("[:]")), keys...) // any other slice
	}
	if len(keys) != 1 {
		return p.operate(start, syntax.Opaque, append(keys, value)...)
	}
	return p.operate(start, syntax.Index, value, keys[0])
}

// function makes a value of a function, from its parameters as expressions.
func (p *parser) function(start int, name string, params []syntax.Word, body syntax.Node) syntax.Word {
	f := &syntax.Function{Span: p.From(start), Name: name}
	var unpacking []syntax.Node
	for _, param := range params {
		var each syntax.Parameter
		if named := param.As(syntax.Named); named != nil {
			param, each.Default = p.variable(start, named.Args[0].Fixed()), &named.Args[1]
		} else if assign, ok := statementOf(param).(*syntax.Assign); ok {
			param, each.Default = syntax.Variable(f.Span, assign.Name), &assign.Values[0]
		} else if rest := param.As(syntax.Spread); rest != nil {
			param, each.Name = rest.Args[0], "*"
		}
		if _, ok := param.Sole().(*syntax.Param); !ok {
			held := p.hidden(start)
			param, unpacking = held, append(unpacking, p.bind(start, param, held, true))
		}
		each.Name += param.Sole().(*syntax.Param).Name
		f.Params = append(f.Params, each)
	}
	f.Body = sequence(f.Span, append(unpacking, body)...)
	return syntax.Word{Span: f.Span, Parts: []syntax.Part{&syntax.Block{Function: f}}}
}

// define gives a function its name. A method is kept by its name alone, with a dot in front, and a constructor stands
// for its class.
func (p *parser) define(function syntax.Word, isMethod bool) syntax.Node {
	f := function.Sole().(*syntax.Block).Function
	if !isMethod || !p.is(shells.Ruby) { // which defines each twice
		p.defined = append(p.defined, Definition{Function: f, Class: p.classAt})
	}
	if !isMethod {
		return syntax.Store(f.Span, syntax.Variable(f.Span, "$"+f.Name), function, false)
	}
	f.Name = "." + f.Name
	return f
}

// class defines the methods in the body of a JavaScript class, and the class's name as a call of its constructor.
func (p *parser) class(start int, name string, body *syntax.Sequence) syntax.Node {
	for _, node := range body.Nodes {
		if f, ok := node.(*syntax.Function); ok && f.Name == ".constructor" {
			result := &syntax.Expression{Span: f.Span, Value: p.operate(start, syntax.Opaque), Use: syntax.Return}
			made := &syntax.Function{Span: f.Span, Params: f.Params, Body: sequence(f.Span, f.Body, result)}
			constructor := syntax.Word{Parts: []syntax.Part{&syntax.Block{Function: made}}}
			return sequence(body.Span, body, syntax.Store(f.Span, p.variable(start, name), constructor, false))
		}
	}
	return body
}

// returning makes a body give the value of its last expression.
func returning(body *syntax.Sequence) *syntax.Sequence {
	if len(body.Nodes) > 0 {
		if last, ok := body.Nodes[len(body.Nodes)-1].(*syntax.Expression); ok && last.Use == syntax.Discard {
			last.Use = syntax.Return
		}
	}
	return body
}

func (p *parser) braces() *syntax.Sequence {
	p.expect("{")
	return p.untilBrace()
}

func (p *parser) untilBrace() *syntax.Sequence {
	body := p.statements(func() bool { return p.Sees("}") })
	p.expect("}")
	return body
}

// takeNameMark reads what stands between a named argument and its value.
func (p *parser) takeNameMark() bool {
	switch p.language {
	case shells.Python:
		return p.take("=")
	case shells.Ruby:
		return !p.Sees("::") && p.Take(":")
	}
	return p.is(shells.Perl) && p.take("=>")
}
