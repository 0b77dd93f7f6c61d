// Package powershell parses PowerShell 5.1 and 7.
package powershell

import (
	"strings"

	"rmguard/shells/internal/syntax"
)

type parser struct {
	syntax.Cursor
	noComma bool // a comma ends the expression, as between a method's arguments
	// arrays holds the variables that were last given an array. One with a single member is not otherwise told from
	// that member, and + has to know.
	arrays map[string]bool
}

// Parse reads a script. PowerShell runs none of a script with a syntax error, so then all of it is Unreadable.
func Parse(text string) *syntax.Function {
	p := parser{Cursor: syntax.Cursor{Src: text}, arrays: map[string]bool{}}
	script := &syntax.Function{Span: syntax.Span{End: len(text)}}
	why := p.Attempt(func() {
		if p.scriptBody(script); !p.AtEnd() {
			p.unexpected()
		}
	})
	if why != "" {
		script.Params, script.Body = nil, &syntax.Unreadable{Span: script.Span, Why: why}
	}
	return script
}

func (p *parser) unexpected() {
	if p.AtEnd() {
		p.Fail("it ends too soon")
	}
	_, size := p.symbol()
	p.Fail("`" + p.Src[p.Pos:p.Pos+size] + "` is not expected")
}

// scriptBody reads the inside of a script, function or script block.
func (p *parser) scriptBody(f *syntax.Function) {
	for p.takeKeyword("using") {
		p.Line()
	}
	start := p.Pos
	hasParams := false
	p.Attempt(func() {
		p.attributes()
		hasParams = p.takeKeyword("param")
	})
	if hasParams {
		f.Params = p.parameters()
	} else {
		p.Pos = start
	}
	f.Body = p.statements()
}

// attributes reads what stands in brackets before a parameter.
func (p *parser) attributes() (isSwitch, isPiped bool) {
	start := p.Pos
	for p.skipLines(); p.Sees("["); p.skipLines() {
		isSwitch = p.typeName() == "switch" || isSwitch
	}
	return isSwitch, strings.Contains(strings.ToLower(p.Src[start:p.Pos]), "valuefrompipeline")
}

// parameters reads a list of them. A switch is told apart by its default, which is False.
func (p *parser) parameters() (params []syntax.Parameter) {
	p.expect("(")
	for p.skipLines(); !p.Take(")"); p.skipLines() {
		isSwitch, isPiped := p.attributes()
		if !p.atVariable() {
			p.unexpected()
		}
		param := syntax.Parameter{Name: "$?"}
		if variable, ok := p.variable().Sole().(*syntax.Param); ok {
			param.Name = variable.Name
		}
		if p.skipLines(); p.Take("=") {
			p.skipLines()
			value := p.operand()
			param.Default = &value
		}
		if isSwitch {
			off := syntax.Text("False")
			param.Default = &off
		} else if isPiped && param.Default == nil {
			piped := variableNamed(p.From(p.Pos), "input")
			param.Default = &piped
		}
		params = append(params, param)
		p.skipLines()
		p.Take(",")
	}
	return params
}

// statements reads up to a closing bracket or the end.
func (p *parser) statements() *syntax.Sequence {
	defer p.Leave(p.Enter())
	defer p.allowComma(true)()
	list := &syntax.Sequence{Span: p.From(p.Pos)}
	for {
		for p.skipLines(); p.Take(";"); p.skipLines() {
		}
		if list.End = p.Pos; p.AtEnd() || p.At(")}") {
			return list
		}
		node := p.statement()
		// "cd x; if ($?) { ... }" is how 5.1 says &&.
		if test, ok := node.(*syntax.If); ok && len(list.Nodes) > 0 && p.Src[test.Cond.Pos().Start:test.Cond.Pos().End] == "$?" {
			last := len(list.Nodes) - 1
			test.Cond, list.Nodes = list.Nodes[last], list.Nodes[:last]
		}
		list.Nodes = append(list.Nodes, node)
	}
}

func (p *parser) allowComma(allowed bool) (restore func()) {
	before := p.noComma
	p.noComma = !allowed
	return func() { p.noComma = before }
}

func (p *parser) block() syntax.Node {
	p.expect("{")
	body := p.statements()
	p.expect("}")
	return body
}

func (p *parser) scriptBlock(f *syntax.Function) *syntax.Function {
	p.expect("{")
	p.scriptBody(f)
	p.expect("}")
	f.End = p.Pos
	return f
}

func (p *parser) atStatementEnd() bool {
	p.skipBlanks()
	return p.AtEnd() || p.At(";\n\r)}")
}

// chain reads pipelines joined by && and ||.
func (p *parser) chain() syntax.Node {
	start := p.Pos
	chain := &syntax.Chain{First: p.pipeline()}
	for p.skipBlanks(); p.Sees("&&") || p.Sees("||"); p.skipBlanks() {
		or := p.Sees("||")
		p.Pos += 2
		p.skipLines()
		chain.Links = append(chain.Links, syntax.Link{Or: or, Node: p.pipeline()})
	}
	node := chain.First
	if chain.Span = p.From(start); chain.Links != nil {
		node = chain
	}
	if p.Take("&") {
		return &syntax.Subshell{Span: chain.Span, Body: node, Background: true}
	}
	if !p.atStatementEnd() {
		p.unexpected()
	}
	return node
}

func (p *parser) pipeline() syntax.Node {
	start := p.Pos
	var first syntax.Node
	if p.atExpression() {
		value := p.expression()
		if assignment := p.assignment(start, value); assignment != nil {
			return assignment
		}
		var redirects []*syntax.Redirect
		for p.skipBlanks(); p.redirect(&redirects); p.skipBlanks() {
		}
		first = redirected(&syntax.Expression{Span: p.trimmed(start), Value: value, Use: syntax.Print}, redirects)
	} else {
		first = p.command()
	}
	stages := []syntax.Node{first}
	for p.takePipe() {
		p.skipLines()
		stages = append(stages, p.command())
	}
	if len(stages) == 1 {
		return first
	}
	return &syntax.Pipe{Span: p.From(start), Stages: stages}
}

func (p *parser) trimmed(start int) syntax.Span {
	return syntax.Span{Start: start, End: start + len(strings.TrimRight(p.Src[start:p.Pos], " \t"))}
}

// takePipe also finds a pipe at the start of the next line.
func (p *parser) takePipe() bool {
	start := p.Pos
	if p.skipLines(); !p.Sees("||") && p.Take("|") {
		return true
	}
	p.Pos = start
	return false
}

// assignment reads the rest of one, if an operator comes next.
func (p *parser) assignment(start int, target syntax.Word) syntax.Node {
	p.skipBlanks()
	op, changes := syntax.Number, true
	switch {
	case p.Take("="):
		changes = false
	case p.Take("+="):
		if op = syntax.Add; p.isArray(target) {
			op = syntax.Flatten
		}
	case p.Take("??="):
		op = syntax.Coalesce
	case !p.Take("-=") && !p.Take("*=") && !p.Take("/=") && !p.Take("%="):
		return nil
	}
	scope := strings.ToLower(p.Src[start:p.Pos])
	local := !strings.Contains(scope, ":")
	p.skipLines()
	value, span := valueOf(p.statement()), p.From(start)
	if changes {
		value = syntax.Operate(span, op, target, value)
	}
	if variable, ok := target.Sole().(*syntax.Param); ok {
		p.arrays[variable.Name] = p.isArray(value) || strings.Contains(scope, "[]]") || strings.Contains(scope, "[array]")
	}
	several := target.As(syntax.Flatten)
	if several == nil {
		return syntax.Store(span, target, value, local)
	}
	held := syntax.Variable(span, "$(several)")
	all := &syntax.Sequence{Span: span, Nodes: []syntax.Node{syntax.Store(span, held, value, local)}}
	for i, each := range several.Args {
		all.Nodes = append(all.Nodes, syntax.Store(span, each, syntax.Operate(span, syntax.Index, held, number(i)), local))
	}
	return all
}

func (p *parser) isArray(value syntax.Word) bool {
	variable, ok := value.Sole().(*syntax.Param)
	return ok && p.arrays[variable.Name] || value.As(syntax.Flatten) != nil
}

// valueOf is a statement used as an expression.
func valueOf(node syntax.Node) syntax.Word {
	switch n := node.(type) {
	case *syntax.Expression:
		if n.Use == syntax.Print {
			return n.Value
		}
	case *syntax.Assign:
		result := &syntax.Expression{Span: n.Span, Value: syntax.Variable(n.Span, n.Name), Use: syntax.Print}
		return syntax.Output(&syntax.Sequence{Span: n.Span, Nodes: []syntax.Node{n, result}})
	}
	return syntax.Output(node)
}
