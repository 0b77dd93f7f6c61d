package inline

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
)

// indent returns how far in the current place is, or -1 if something stands before it on its line.
func (p *parser) indent() int {
	for i := p.Pos; ; i-- {
		if i == 0 || p.Src[i-1] == '\n' {
			return p.Pos - i
		}
		if p.Src[i-1] != ' ' && p.Src[i-1] != '\t' {
			return -1
		}
	}
}

// suite reads the colon and the statements after it.
func (p *parser) suite(indent int) *syntax.Sequence {
	p.expect(":")
	return p.statements(func() bool { return 0 <= p.indent() && p.indent() <= indent })
}

// clause reads a keyword that continues a statement.
func (p *parser) clause(indent int, keyword string) bool {
	return p.indent() == indent && p.takeName(keyword)
}

func (p *parser) pythonStatement() syntax.Node {
	start, indent := p.Pos, p.indent()
	p.takeName("async")
	switch word := p.name(); word {
	case "if":
		return p.pythonIf(start, indent)
	case "for":
		target, items := p.loopHead()
		return p.withElse(indent, p.forEach(start, target, items, p.suite(indent)))
	case "while":
		return p.withElse(indent, &syntax.Loop{Cond: test(p.expression()), Body: p.suite(indent), Span: p.From(start)})
	case "try":
		return p.pythonTry(start, indent)
	case "with":
		return p.pythonWith(start, indent)
	case "def":
		return p.pythonFunction(start, indent)
	case "class":
		name, outer := p.name(), p.inClass
		p.decorators = nil
		if p.take("(") {
			p.items(")")
		}
		p.inClass = true
		defer p.enterClass(start)()
		defer func() { p.inClass = outer }()
		return p.pythonClass(start, name, p.suite(indent))
	case "import":
		return p.pythonImport(start, "")
	case "from":
		module := p.dottedName()
		p.takeName("import")
		return p.pythonImport(start, module+".")
	case "global", "nonlocal":
		for more := true; more; more = p.take(",") {
			p.globals = append(p.globals, "$"+p.name())
		}
		return nil
	case "del":
		return statementOf(p.expressions())
	case "assert":
		return p.pythonAssert(start)
	case "match", "case":
		if line := strings.TrimSpace(p.Line()); strings.HasSuffix(line, ":") && !strings.Contains(line, "= ") {
			p.Pos = start + strings.LastIndexByte(p.Src[start:p.Pos], ':')
			return perhaps(p.From(start), p.suite(indent), nil)
		}
	}
	if p.Pos = start; p.Take("@") { // a decorator
		p.decorators = append(p.decorators, p.expression())
		return nil
	}
	return p.simpleStatement()
}

func (p *parser) pythonIf(start, indent int) syntax.Node {
	defer p.Leave(p.Enter())
	n := &syntax.If{Cond: test(p.expression()), Then: p.suite(indent)}
	if p.clause(indent, "elif") {
		n.Else = p.pythonIf(p.Pos, indent)
	} else if p.clause(indent, "else") {
		n.Else = p.suite(indent)
	}
	n.Span = p.From(start)
	return n
}

// pythonAssert may always go on, so that what is thought to fail cannot hide the code after it.
func (p *parser) pythonAssert(start int) syntax.Node {
	claim := p.expression()
	if p.take(",") {
		p.expression()
	}
	return &syntax.Expression{Span: p.From(start), Value: claim, Use: syntax.Assume}
}

func (p *parser) withElse(indent int, loop syntax.Node) syntax.Node {
	if !p.clause(indent, "else") {
		return loop
	}
	return sequence(loop.Pos(), loop, perhaps(loop.Pos(), p.suite(indent), nil))
}

func (p *parser) loopHead() (target, items syntax.Word) {
	start := p.Pos
	targets := []syntax.Word{p.unary()}
	for p.take(",") && p.peekName() != "in" {
		targets = append(targets, p.unary())
	}
	if target = targets[0]; len(targets) > 1 {
		target = p.list(start, targets)
	}
	if !p.takeName("in") {
		p.Fail("`in` is missing")
	}
	if p.brackets > 0 {
		return target, p.binary(wordOr)
	}
	return target, p.expressions()
}

// comprehension reads the loops that may follow a value in brackets.
func (p *parser) comprehension(start int, value syntax.Word) syntax.Word {
	if word := p.peekName(); !p.is(shells.Python) || word != "for" && word != "async" {
		return value
	}
	results := syntax.Output(p.clauses(start, &syntax.Expression{Span: value.Span, Value: value, Use: syntax.Print}))
	return p.operate(start, syntax.Spread, results)
}

func (p *parser) clauses(start int, body syntax.Node) syntax.Node {
	defer p.Leave(p.Enter())
	p.takeName("async")
	switch {
	case p.takeName("for"):
		target, items := p.loopHead()
		return p.forEach(start, target, items, p.clauses(start, body))
	case p.takeName("if"):
		return &syntax.If{Cond: test(p.binary(wordOr)), Then: p.clauses(start, body), Span: p.From(start)}
	}
	return body
}

func (p *parser) pythonTry(start, indent int) syntax.Node {
	n := &syntax.Try{Body: p.suite(indent)}
	for p.clause(indent, "except") {
		if p.Enter(); !p.peek(":") {
			p.expressions()
		}
		if p.takeName("as") {
			p.name()
		}
		n.Catch = either(n.Catch, p.suite(indent))
	}
	if p.clause(indent, "else") {
		n.Body = sequence(n.Body.Pos(), n.Body, p.suite(indent))
	}
	if p.clause(indent, "finally") {
		n.Finally = p.suite(indent)
	}
	n.Span = p.From(start)
	return n
}

func (p *parser) pythonWith(start, indent int) syntax.Node {
	all := sequence(p.From(start))
	manager := func() {
		value, target := p.ternary(), syntax.Word{}
		if p.takeName("as") {
			target = p.unary()
		}
		all.Nodes = append(all.Nodes, p.bind(start, target, value, true))
	}
	if p.take("(") {
		if p.inside(")", manager); p.takeName("as") {
			all.Nodes = append(all.Nodes, p.bind(start, p.unary(), p.operate(start, syntax.Opaque), true))
		}
		p.take(",")
	}
	for more := !p.peek(":"); more; more = p.take(",") {
		manager()
	}
	all.Nodes = append(all.Nodes, p.suite(indent))
	return all
}

func (p *parser) pythonFunction(start, indent int) syntax.Node {
	name, isMethod, globals := p.name(), p.inClass, p.globals
	decorators := p.decorators
	p.decorators = nil
	var params []syntax.Word
	p.expect("(")
	p.inside(")", func() {
		if param, named := p.pythonParameter(true); named {
			params = append(params, param)
		}
	})
	if p.take("->") {
		p.ternary()
	}
	p.inClass, p.globals = false, []string{Self}
	defer func() { p.inClass, p.globals = isMethod, globals }()
	definition := p.define(p.function(start, name, params, p.suite(indent)), isMethod)
	p.defined[len(p.defined)-1].Decorators = decorators
	return definition
}

// pythonParameter reports false for one that no argument fills.
func (p *parser) pythonParameter(annotated bool) (param syntax.Word, named bool) {
	start := p.Pos
	stars := p.While(func(b byte) bool { return b == '*' || b == '/' })
	name := p.name()
	if param = p.variable(start, name); stars != "" {
		param = p.operate(start, syntax.Spread, param)
	}
	if annotated && p.take(":") {
		p.ternary()
	}
	if p.take("=") {
		value := p.ternary()
		param = p.operate(start, syntax.Named, syntax.Text(name), value)
	}
	return param, name != "" && name != "self" && name != "cls"
}

func (p *parser) dottedName() string {
	p.skipBlanks()
	return p.While(func(b byte) bool { return p.isNameByte(b) || b == '.' })
}

// pythonImport binds the names that differ from what they stand for. Any other is a Symbol without being bound.
func (p *parser) pythonImport(start int, module string) syntax.Node {
	all := sequence(p.From(start))
	one := func() {
		name := p.dottedName()
		alias := name
		if p.takeName("as") {
			alias = p.name()
		}
		if !p.take("*") && module+name != alias {
			all.Nodes = append(all.Nodes, p.bind(start, p.variable(start, alias), p.symbol(start, module+name), true))
		}
	}
	if p.take("(") {
		p.inside(")", one)
		return all
	}
	for one(); p.take(","); one() {
	}
	return all
}

func (p *parser) pythonPrimary() (syntax.Word, bool) {
	start := p.Pos
	if p.takeName("lambda") {
		var params []syntax.Word
		for more := !p.peek(":"); more; more = p.take(",") {
			p.skipBlanks()
			param, _ := p.pythonParameter(false)
			params = append(params, param)
		}
		p.expect(":")
		result := p.ternary()
		return p.function(start, "", params, &syntax.Expression{Span: result.Span, Value: result, Use: syntax.Return}), true
	}
	// Strings side by side are one.
	var word syntax.Word
	for end := p.Pos; ; end = p.Pos {
		prefix := p.name()
		if !p.At(`"'`) || len(prefix) > 2 || strings.Trim(prefix, "rRbBfFuU") != "" {
			p.Pos = end
			word.Span = p.From(start)
			return word, word.Parts != nil
		}
		word.Parts = append(word.Parts, p.text(prefix).Parts...)
	}
}
