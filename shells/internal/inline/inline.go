// Package inline parses Python, JavaScript, Ruby and Perl, as far as it takes to follow a path to a call. The four
// share one grammar of expressions, and an operator that does not matter here becomes Opaque.
package inline

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
)

type parser struct {
	syntax.Cursor
	language   shells.Dialect
	brackets   int       // that are open around the expression, in which a line break is a space
	heredocs   []heredoc // opened on the current line; their text starts on the next
	inClass    bool
	globals    []string // that the Python function being read has declared
	noBlock    bool     // a "do" belongs to the Ruby statement around the expression
	classAt    int      // where the class being read starts, plus one
	defined    []Definition
	decorators []syntax.Word // of the Python function that comes next
	serial     int           // tells the variables of patterns apart
}

// Parse reads a program. A statement that it cannot read is left out, or is Unreadable if it may delete something.
func Parse(text string, language shells.Dialect) syntax.Node {
	tree, _ := ParseWithDefinitions(text, language)
	return tree
}

// Definition is a named function, or a method.
type Definition struct {
	*syntax.Function
	Class      int // tells classes apart; 0 outside any
	Decorators []syntax.Word
}

// ParseWithDefinitions also lists what the program defines, in order, as a test runner finds it.
func ParseWithDefinitions(text string, language shells.Dialect) (syntax.Node, []Definition) {
	p := parser{Cursor: syntax.Cursor{Src: text}, language: language}
	if p.Sees("#!") {
		p.Line()
	}
	tree := p.statements(func() bool { return false })
	return tree, p.defined
}

// enterClass returns the function that leaves it again.
func (p *parser) enterClass(start int) (leave func()) {
	outer := p.classAt
	p.classAt = start + 1
	return func() { p.classAt = outer }
}

// MayAct reports whether code names any way of deleting, moving or writing a file, or of starting a program.
func MayAct(code string) bool {
	return MayDelete(code) || mentions(code, "`", "qx", "%x", "system", "exec", "Exec", "spawn", "subprocess", "open", "Open",
		"eval", "rename", "replace", "move", "mv", "write", "appendFile", "truncate", "trash", "File.delete")
}

// MayDelete reports whether code names any way of deleting a file.
func MayDelete(code string) bool {
	return mentions(code, "rmtree", "rmdir", "rmSync", "rm_", ".rm", "rm(", "rm -", "unlink", "remove",
		"rimraf", "emptyDir", "deleteSync", "deleteAsync")
}

func mentions(code string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(code, word) {
			return true
		}
	}
	return false
}

func (p *parser) is(language shells.Dialect) bool { return p.language == language }

// statements reads up to where done says, or to the end. Functions come first where they are hoisted.
func (p *parser) statements(done func() bool) *syntax.Sequence {
	defer p.Leave(p.Enter())
	brackets, noBlock := p.brackets, p.noBlock
	defer func() { p.brackets, p.noBlock = brackets, noBlock }()
	all := &syntax.Sequence{Span: p.From(p.Pos)}
	var hoisted []syntax.Node
	for {
		p.brackets, p.noBlock = 0, false
		for p.skipLines(); p.Take(";"); p.skipLines() {
		}
		if all.End = p.Pos; p.AtEnd() || done() {
			all.Nodes = append(hoisted, all.Nodes...)
			return all
		}
		start := p.Pos
		var node syntax.Node
		if why := p.Attempt(func() { node = p.statement() }); why != "" {
			p.resume(start)
			if MayDelete(p.Src[start:p.Pos]) {
				node = &syntax.Unreadable{Span: p.From(start), Why: why}
			}
		}
		if isDefinition(node) && (p.is(shells.JavaScript) || p.is(shells.Perl)) {
			hoisted = append(hoisted, node)
		} else if node != nil {
			all.Nodes = append(all.Nodes, node)
		}
	}
}

// resume goes on after a syntax error: at the end of the line, or at the brace that closes the block.
func (p *parser) resume(start int) {
	p.Pos = min(max(p.Pos, start+1), len(p.Src))
	depth := strings.Count(p.Src[start:p.Pos], "{") - strings.Count(p.Src[start:p.Pos], "}")
	atLineEnd := func() bool { return p.AtEnd() || p.Src[p.Pos-1] == '\n' || p.Sees("\n") }
	closesBlock := func() bool { return depth <= 0 && p.Sees("}") && !p.is(shells.Python) }
	for ; !atLineEnd() && !closesBlock(); p.Pos++ {
		depth += strings.Count(p.Src[p.Pos:p.Pos+1], "{") - strings.Count(p.Src[p.Pos:p.Pos+1], "}")
	}
}

func isDefinition(node syntax.Node) bool {
	if n, ok := node.(*syntax.Assign); ok {
		block, ok := n.Values[0].Sole().(*syntax.Block)
		return ok && block.Name != ""
	}
	return false
}

func (p *parser) statement() syntax.Node {
	defer p.Leave(p.Enter())
	switch p.language {
	case shells.Python:
		return p.pythonStatement()
	case shells.JavaScript:
		return p.javaScriptStatement()
	case shells.Perl:
		return p.perlStatement()
	}
	return p.modified(p.simpleStatement())
}

// simpleStatement is an expression, an assignment or a jump.
func (p *parser) simpleStatement() syntax.Node {
	start := p.Pos
	if jump := p.jump(); jump != nil {
		return jump
	}
	value := p.expressions()
	if p.is(shells.Python) && p.peek(":") { // an annotation
		p.Pos++
		p.ternary()
	}
	if p.peek("=") { // after several targets
		value = p.assignment(start, value)
	}
	return statementOf(value)
}

// statementOf unwraps an assignment or other statement that was read as an expression.
func statementOf(value syntax.Word) syntax.Node {
	if output, ok := value.Sole().(*syntax.Substitution); ok {
		if both, ok := output.Body.(*syntax.Sequence); ok && len(both.Nodes) == 2 {
			return both.Nodes[0]
		}
	}
	return &syntax.Expression{Span: value.Span, Value: value}
}

// expressionOf runs a statement and then gives a result.
func expressionOf(node syntax.Node, result syntax.Word) syntax.Word {
	printed := &syntax.Expression{Span: node.Pos(), Value: result, Use: syntax.Print}
	return syntax.Output(sequence(node.Pos(), node, printed))
}

func (p *parser) jump() syntax.Node {
	start := p.Pos
	n := &syntax.Expression{}
	switch word := p.peekName(); {
	case word == "return":
		n.Use = syntax.Return
	case word == "yield" && p.is(shells.Python) && !p.Sees("yield from"):
		n.Use = syntax.Yield
	case word == "raise" && p.is(shells.Python), word == "throw" && p.is(shells.JavaScript):
		n.Use = syntax.Throw
	case word == "break", word == "last" && p.is(shells.Perl):
		n.Use = syntax.Break
	case word == "continue", word == "next" && (p.is(shells.Perl) || p.is(shells.Ruby)):
		n.Use = syntax.Continue
	default:
		return nil
	}
	if p.name(); p.atOperand() {
		n.Value = p.expressions()
		if p.takeName("from") {
			p.expression()
		}
	}
	n.Span = p.From(start)
	return n
}

// modified reads the "if", "unless" or loop that may follow a statement in Ruby and Perl.
func (p *parser) modified(body syntax.Node) syntax.Node {
	start := body.Pos().Start
	defer p.Leave(p.Enter())
	for ; ; p.Enter() {
		switch word := p.peekName(); word {
		case "if", "unless", "while", "until":
			p.name()
			if cond := p.condition(word); word == "if" || word == "unless" {
				body = &syntax.If{Span: p.From(start), Cond: cond, Then: body}
			} else {
				body = &syntax.Loop{Span: p.From(start), Cond: cond, Body: body}
			}
		case "for", "foreach":
			p.name()
			body = p.forEach(start, syntax.Variable(body.Pos(), "$_"), p.expressions(), body)
		case "rescue":
			p.name()
			body = &syntax.Try{Span: body.Pos(), Body: body, Catch: p.simpleStatement()}
		default:
			return body
		}
	}
}

func (p *parser) condition(keyword string) syntax.Node {
	p.skipLines()
	value := p.expression()
	if keyword == "unless" || keyword == "until" {
		value = syntax.Operate(value.Span, syntax.Negate, value)
	}
	return test(value)
}

func test(value syntax.Word) syntax.Node {
	return &syntax.Expression{Span: value.Span, Value: value, Use: syntax.Test}
}

// perhaps runs one statement or the other. Either may be nil.
func perhaps(span syntax.Span, body, otherwise syntax.Node) syntax.Node {
	return &syntax.If{Span: span, Cond: test(syntax.Operate(span, syntax.Opaque)), Then: body, Else: otherwise}
}

// either is perhaps for the handlers of a try, the first of which has nothing before it.
func either(earlier, handler syntax.Node) syntax.Node {
	if earlier == nil {
		return handler
	}
	return perhaps(handler.Pos(), earlier, handler)
}

func sequence(span syntax.Span, nodes ...syntax.Node) *syntax.Sequence {
	return &syntax.Sequence{Span: span, Nodes: nodes}
}
