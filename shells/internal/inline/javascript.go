package inline

import (
	"strings"

	"rmguard/shells/internal/syntax"
)

func (p *parser) javaScriptStatement() syntax.Node {
	start := p.Pos
	if p.Sees("{") {
		return p.braces()
	}
	if p.takeName("export") {
		if p.takeName("default"); p.peek("{") || p.peek("*") {
			if p.Sees("{") {
				p.skipPast("}")
			}
			p.Line()
			return nil
		}
	}
	resume := p.Pos
	switch word := p.name(); word {
	case "const", "let", "var":
		return p.declarations(start)
	case "async", "function":
		if word == "function" || p.takeName("function") {
			return p.define(p.javaScriptFunction(start, ""), false)
		}
	case "if":
		n := &syntax.If{Cond: test(p.parenthesised()), Then: p.body()}
		if p.take(";"); p.takeLater("else") {
			n.Else = p.body()
		}
		n.Span = p.From(start)
		return n
	case "for":
		return p.javaScriptFor(start)
	case "while":
		return &syntax.Loop{Cond: test(p.parenthesised()), Body: p.body(), Span: p.From(start)}
	case "do":
		return p.body() // its "while" reads as a loop of its own
	case "switch":
		return sequence(p.From(start), statementOf(p.parenthesised()), p.cases(start))
	case "try":
		return p.javaScriptTry(start)
	case "class":
		return p.javaScriptClass(start)
	case "import":
		if !p.peek("(") && !p.peek(".") {
			return p.javaScriptImport(start)
		}
	}
	p.Pos = resume
	return p.simpleStatement()
}

func (p *parser) body() syntax.Node {
	if p.skipLines(); p.AtEnd() || p.Take(";") {
		return sequence(p.From(p.Pos))
	}
	return sequence(p.From(p.Pos), p.statement())
}

func (p *parser) parenthesised() syntax.Word {
	start := p.Pos
	p.expect("(")
	items, _ := p.items(")")
	if len(items) != 1 {
		return p.list(start, items)
	}
	return items[0]
}

func (p *parser) declarations(start int) syntax.Node {
	all := sequence(p.From(start))
	for more := true; more; more = p.take(",") {
		p.skipLines()
		target, value := p.primary(), p.operate(start, syntax.Null)
		if p.take(":") {
			p.skipType()
		}
		if p.take("=") {
			p.skipLines()
			value = p.assigning()
		}
		all.Nodes = append(all.Nodes, p.bind(start, target, value, true))
	}
	return all
}

// skipType passes a TypeScript type.
func (p *parser) skipType() {
	p.skipBlanks()
	for start, depth := p.Pos, 0; !p.AtEnd(); p.Pos++ {
		switch {
		case depth == 0 && (p.At(",;)=\n}") || p.Sees("{") && p.Pos > start):
			return
		case p.At("([{<"):
			depth++
		case p.At(")]}>") && p.Src[p.Pos-1] != '=':
			depth--
		}
	}
}

func (p *parser) javaScriptFor(start int) syntax.Node {
	p.takeName("await")
	p.expect("(")
	head := p.Pos
	_ = p.takeName("const") || p.takeName("let") || p.takeName("var")
	if p.skipBlanks(); p.peekName() != "" || p.At("[{") {
		if target := p.primary(); p.takeName("of") || p.takeName("in") {
			items, _ := p.items(")")
			return p.forEach(start, target, p.operate(start, syntax.Flatten, items...), p.body())
		}
	}
	p.Pos = head
	steps := p.statements(func() bool { return p.Sees(")") })
	p.expect(")")
	return sequence(steps.Span, steps, perhaps(steps.Span, p.once(start, p.body()), nil))
}

// once is a loop of one round, which a break can leave.
func (p *parser) once(start int, body syntax.Node) syntax.Node {
	return p.forEach(start, p.hidden(start), syntax.Text("once"), body)
}

func (p *parser) cases(start int) syntax.Node {
	all := sequence(p.From(start))
	p.expect("{")
	for p.takeLater("case") || p.takeLater("default") {
		if !p.peek(":") {
			p.expression()
		}
		p.expect(":")
		body := p.statements(func() bool { return p.Sees("}") || p.peekName() == "case" || p.peekName() == "default" })
		all.Nodes = append(all.Nodes, perhaps(body.Span, body, nil))
	}
	p.expect("}")
	return p.once(start, all)
}

func (p *parser) javaScriptTry(start int) syntax.Node {
	n := &syntax.Try{Body: p.braces()}
	if p.takeLater("catch") {
		if p.peek("(") {
			p.parenthesised()
		}
		n.Catch = p.braces()
	}
	if p.takeLater("finally") {
		n.Finally = p.braces()
	}
	n.Span = p.From(start)
	return n
}

// javaScriptFunction reads from after "function", or from a method's bracket.
func (p *parser) javaScriptFunction(start int, name string) syntax.Word {
	if p.take("*"); name == "" {
		name = p.name()
	}
	p.expect("(")
	params, _ := p.items(")")
	if p.take(":") {
		p.skipType()
	}
	return p.function(start, name, params, p.braces())
}

func (p *parser) javaScriptClass(start int) syntax.Node {
	name, methods := p.name(), sequence(p.From(start))
	p.While(func(b byte) bool { return b != '{' })
	p.expect("{")
	p.inside("}", func() {
		key, value := p.property()
		if block, ok := value.Sole().(*syntax.Block); ok {
			block.Name = key.Fixed()
			methods.Nodes = append(methods.Nodes, p.define(value, true))
		}
	})
	return p.class(start, name, methods)
}

// property reads an entry of an object, pattern or class.
func (p *parser) property() (key, value syntax.Word) {
	start := p.Pos
	if p.peek("...") {
		return syntax.Text(""), p.assigning()
	}
	p.take("*")
	name := p.name()
	for p.peekName() != "" && strings.Contains(" async get set static private public readonly ", " "+name+" ") {
		name = p.name()
	}
	if key = syntax.Text(name); name == "" {
		key = p.primary()
	}
	switch value = p.variable(start, name); {
	case name == "static" && p.peek("{"):
		p.braces()
	case p.take(":"):
		value = p.assigning()
	case p.peek("("):
		value = p.javaScriptFunction(start, "method")
	case p.take("="):
		if initial := p.assigning(); isFunction(initial) {
			value = initial
		}
	}
	return key, value
}

func isFunction(word syntax.Word) bool {
	_, ok := word.Sole().(*syntax.Block)
	return ok
}

func (p *parser) javaScriptImport(start int) syntax.Node {
	var whole, fields []syntax.Word
	for !p.peek(`"`) && !p.peek("'") && !p.takeName("from") {
		if p.take("{") {
			p.inside("}", func() {
				name := p.name()
				alias := name
				if p.takeName("as") {
					alias = p.name()
				}
				fields = append(fields, syntax.Text(name), p.variable(start, alias))
			})
		} else if name := p.name(); name != "" {
			whole = append(whole, p.variable(start, name))
		} else if !p.take(",") && (!p.take("*") || !p.takeName("as")) {
			p.Fail("`from` is missing")
		}
	}
	p.skipBlanks()
	module, all := p.symbol(start, p.primary().Fixed()), sequence(p.From(start))
	for _, target := range append(whole, p.operate(start, syntax.Record, fields...)) {
		all.Nodes = append(all.Nodes, p.bind(start, target, module, false))
	}
	return all
}

func (p *parser) javaScriptPrimary() (syntax.Word, bool) {
	start := p.Pos
	p.takeName("async")
	var params []syntax.Word
	switch name := p.name(); {
	case name == "function":
		return p.javaScriptFunction(start, ""), true
	case name == "class":
		return expressionOf(p.javaScriptClass(start), p.operate(start, syntax.Opaque)), true
	case name != "" && p.peek("=>"):
		params = append(params, p.variable(start, name))
	case name == "" && p.Take("("):
		params, _ = p.items(")")
		end := p.Pos
		if p.Take(":") {
			p.skipType()
		}
		if !p.peek("=>") {
			if p.Pos = end; len(params) == 1 {
				return params[0], true
			}
			return p.operate(start, syntax.Opaque, params...), true
		}
	default:
		p.Pos = start
		return syntax.Word{}, false
	}
	p.expect("=>")
	if p.skipLines(); p.Sees("{") {
		return p.function(start, "", params, p.braces()), true
	}
	result := p.assigning()
	return p.function(start, "", params, &syntax.Expression{Span: result.Span, Value: result, Use: syntax.Return}), true
}
