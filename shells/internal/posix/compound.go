package posix

import "rmguard/shells/internal/syntax"

// compound reads a compound command, or returns nil at a simple one.
func (p *parser) compound() syntax.Node {
	start := p.pos
	keyword := p.keyword()
	if p.peek() != '(' && (!IsKeyword(keyword) || keyword == "time" || keyword == "repeat" && !p.zsh) {
		return nil
	}
	if isCloser(keyword) || keyword == "!" {
		p.unexpected()
	}
	p.enter()
	defer p.leave()
	p.pos += len(keyword)
	switch keyword {
	case "{":
		return p.group(start)
	case "if":
		return p.ifClause(start)
	case "while", "until":
		cond := p.list()
		if keyword == "until" {
			cond = &syntax.Not{Span: cond.Pos(), Body: cond}
		}
		body := p.loopBody()
		return &syntax.Loop{Span: p.from(start), Cond: cond, Body: body}
	case "for", "select":
		return p.forClause(start)
	case "repeat":
		count := p.arithmeticCommand(start, p.requiredWord())
		body := p.loopBody()
		return &syntax.Loop{Span: p.from(start), Cond: count, Body: body}
	case "case":
		return p.caseClause(start)
	case "function":
		name := p.requiredWord()
		p.takeEmptyParens()
		return p.functionBody(start, p.src[name.Start:name.End])
	case "coproc":
		return p.coprocess(start)
	case "[[":
		test := p.testChain()
		p.expect("]]")
		return test
	}
	if expr, ok := p.doubleParens(); ok {
		return p.arithmeticCommand(start, expr)
	}
	p.pos++
	body := p.parenthesised()
	return &syntax.Subshell{Span: p.from(start), Body: body}
}

// parenthesised reads a list and the ) after it.
func (p *parser) parenthesised() syntax.Node {
	body := p.list()
	if !p.take(")") {
		p.fail("`)` is missing")
	}
	return body
}

func (p *parser) group(start int) syntax.Node {
	body := p.list()
	p.expect("}")
	if p.zsh && p.takeKeyword("always") {
		finally := p.command()
		return &syntax.Try{Span: p.from(start), Body: body, Finally: finally}
	}
	return &syntax.Sequence{Span: p.from(start), Nodes: []syntax.Node{body}}
}

func (p *parser) arithmeticCommand(start int, expr syntax.Word) syntax.Node {
	number := syntax.Word{Parts: []syntax.Part{&syntax.Arithmetic{Span: p.from(start), Expr: expr}}}
	return &syntax.Call{Span: p.from(start), Words: []syntax.Word{syntax.Text("let"), number}}
}

func (p *parser) ifClause(start int) syntax.Node {
	p.enter()
	defer p.leave()
	clause := &syntax.If{Cond: p.list()}
	p.expect("then")
	clause.Then = p.list()
	if elif := p.pos; p.takeKeyword("elif") {
		clause.Else = p.ifClause(elif)
	} else {
		if p.takeKeyword("else") {
			clause.Else = p.list()
		}
		p.expect("fi")
	}
	clause.Span = p.from(start)
	return clause
}

func (p *parser) loopBody() syntax.Node {
	p.skipBlanks()
	p.take(";")
	p.skipLines()
	if p.keyword() == "{" || p.zsh && p.keyword() != "do" {
		return p.chain()
	}
	p.expect("do")
	body := p.list()
	p.expect("done")
	return body
}

func (p *parser) forClause(start int) syntax.Node {
	p.skipBlanks()
	if expr, ok := p.doubleParens(); ok {
		cond := p.arithmeticCommand(start, expr)
		body := p.loopBody()
		return &syntax.Loop{Span: p.from(start), Cond: cond, Body: body}
	}
	n := nameLength(p.src[p.pos:])
	if n == 0 {
		p.fail("`for` has no variable")
	}
	loop := &syntax.ForEach{Name: p.src[p.pos : p.pos+n]}
	p.pos += n
	p.skipLines()
	switch {
	case p.takeKeyword("in"):
		for p.skipBlanks(); p.atWord(); p.skipBlanks() {
			loop.Items = append(loop.Items, p.word())
		}
	case p.zsh && p.take("("):
		for p.skipLines(); !p.take(")"); p.skipLines() {
			loop.Items = append(loop.Items, p.requiredWord())
		}
	default:
		loop.Items = []syntax.Word{{Parts: []syntax.Part{&syntax.Param{Name: "@", Quoted: true}}}}
	}
	loop.Body = p.loopBody()
	loop.Span = p.from(start)
	return loop
}

func (p *parser) caseClause(start int) syntax.Node {
	clause := &syntax.Case{Subject: p.requiredWord()}
	p.skipLines()
	p.expect("in")
	for p.skipLines(); !p.takeKeyword("esac"); p.skipLines() {
		var arm syntax.Arm
		p.take("(")
		for more := true; more; more = p.take("|") {
			arm.Patterns = append(arm.Patterns, p.requiredWord())
			p.skipBlanks()
		}
		if !p.take(")") {
			p.fail("a case pattern has no `)`")
		}
		arm.Body = p.list()
		arm.FallsThrough = p.take(";;&") || p.take(";&") || p.take(";|")
		if !arm.FallsThrough && !p.take(";;") && p.keyword() != "esac" {
			p.fail("`esac` is missing")
		}
		clause.Arms = append(clause.Arms, arm)
	}
	clause.Span = p.from(start)
	return clause
}

func (p *parser) functionBody(start int, name string) syntax.Node {
	p.enter()
	defer p.leave()
	p.skipLines()
	body := p.command()
	return &syntax.Function{Span: p.from(start), Name: name, Body: body}
}

func (p *parser) coprocess(start int) syntax.Node {
	p.skipBlanks()
	unnamed := p.pos
	p.pos += nameLength(p.src[p.pos:])
	if p.skipBlanks(); p.keyword() != "{" {
		p.pos = unnamed
	}
	body := p.command()
	return &syntax.Subshell{Span: p.from(start), Body: body, Background: true}
}

// testChain reads the inside of [[ ]] as a chain of calls to "[[". There && binds tighter than ||.
func (p *parser) testChain() syntax.Node {
	return p.testLinks("||", func() syntax.Node { return p.testLinks("&&", p.testTerm) })
}

func (p *parser) testLinks(operator string, operand func() syntax.Node) syntax.Node {
	chain := &syntax.Chain{First: operand()}
	for p.skipLines(); p.take(operator); p.skipLines() {
		chain.Links = append(chain.Links, syntax.Link{Or: operator == "||", Node: operand()})
	}
	if chain.Links == nil {
		return chain.First
	}
	chain.Span = p.from(chain.First.Pos().Start)
	return chain
}

func (p *parser) testTerm() syntax.Node {
	p.enter()
	defer p.leave()
	p.skipLines()
	start := p.pos
	if p.takeKeyword("!") {
		body := p.testTerm()
		return &syntax.Not{Span: p.from(start), Body: body}
	}
	if p.take("(") {
		inner := p.testChain()
		if !p.take(")") {
			p.fail("`)` is missing")
		}
		return inner
	}
	words := []syntax.Word{syntax.Text("[[")}
	for regex := false; p.keyword() != "]]" && !p.at("&&") && !p.at("||") && p.peek() != ')'; p.skipLines() {
		var word syntax.Word
		switch {
		case regex:
			word = p.wordIn(regexWord)
		case !p.atWord() && (p.take("<") || p.take(">")):
			word = syntax.Text(p.src[p.pos-1 : p.pos])
		default:
			word = p.requiredWord()
		}
		operator, _ := word.Bare()
		regex = operator == "=~"
		word.Whole = true
		words = append(words, word)
	}
	return &syntax.Call{Span: p.from(start), Words: words}
}
