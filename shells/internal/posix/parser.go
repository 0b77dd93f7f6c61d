// Package posix parses bash, zsh and dash commands.
package posix

import (
	"strings"

	"rmguard/shells/internal/syntax"
)

// Parse reads a script. A shell runs the lines before a syntax error, so the result holds those, and then the rest of
// the text as an Unreadable node.
func Parse(text string, zsh bool) *syntax.Sequence {
	p := parser{src: text, zsh: zsh}
	return p.script()
}

type parser struct {
	src       string
	pos       int
	depth     int
	zsh       bool
	heredocs  []heredoc // opened on the current line; their text starts on the next
	partStart int       // of the heredoc expansion being read
	// notArithmetic remembers where (( turned out to open two subshells, so that nested ones are tried once each.
	notArithmetic map[int]bool
}

// syntaxError unwinds the parser to attempt.
type syntaxError string

func (p *parser) fail(why string) { panic(syntaxError(why)) }

// attempt runs part of the parser and returns the syntax error that stopped it, or "".
func (p *parser) attempt(read func()) (why string) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case syntaxError:
			why = string(problem)
		default:
			panic(problem)
		}
	}()
	read()
	return ""
}

func (p *parser) script() *syntax.Sequence {
	script := &syntax.Sequence{Span: syntax.Span{End: len(p.src)}}
	lineStart, complete := 0, 0
	why := p.attempt(func() {
		for {
			if p.skipLines() {
				lineStart, complete = p.pos, len(script.Nodes)
			}
			if p.atEnd() {
				return
			}
			script.Nodes = append(script.Nodes, p.statement())
		}
	})
	if why != "" {
		rest := &syntax.Unreadable{Span: syntax.Span{Start: lineStart, End: len(p.src)}, Why: why}
		script.Nodes = append(script.Nodes[:complete], rest)
	}
	return script
}

func (p *parser) enter() {
	if p.depth++; p.depth > syntax.MaxDepth {
		p.fail("it is nested too deeply")
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) from(start int) syntax.Span { return syntax.Span{Start: start, End: p.pos} }

// list reads statements up to a word or operator that closes a compound command.
func (p *parser) list() syntax.Node {
	p.enter()
	defer p.leave()
	list := &syntax.Sequence{}
	start := p.pos
	for p.skipLines(); !p.atListEnd(); p.skipLines() {
		list.Nodes = append(list.Nodes, p.statement())
	}
	if len(list.Nodes) == 1 {
		return list.Nodes[0]
	}
	list.Span = p.from(start)
	return list
}

func (p *parser) atListEnd() bool {
	return p.atEnd() || p.peek() == ')' || p.at(";;") || p.at(";&") || p.at(";|") || isCloser(p.keyword())
}

func isCloser(keyword string) bool {
	switch keyword {
	case "then", "elif", "else", "fi", "do", "done", "esac", "}":
		return true
	}
	return false
}

// IsKeyword reports whether a word in command position is syntax rather than a command's name.
func IsKeyword(word string) bool {
	switch word {
	case "if", "while", "until", "for", "select", "case", "function", "time", "coproc", "repeat", "{", "[[", "!":
		return true
	}
	return isCloser(word)
}

// statement reads a chain and the ; or & after it.
func (p *parser) statement() syntax.Node {
	node := p.chain()
	p.skipBlanks()
	switch {
	case p.atListEnd() || p.peek() == '\n':
	case p.take(";"):
	case p.take("&"):
		_ = p.zsh && (p.take("!") || p.take("|"))
		node = &syntax.Subshell{Span: node.Pos(), Body: node, Background: true}
	default:
		p.unexpected()
	}
	return node
}

func (p *parser) unexpected() {
	if p.atEnd() {
		p.fail("it ends in the middle of a command")
	}
	token := p.keyword()
	if token == "" {
		token = p.src[p.pos : p.pos+1]
	}
	p.fail("`" + strings.TrimSpace(token) + "` is out of place")
}

func (p *parser) chain() syntax.Node {
	first := p.pipeline()
	var links []syntax.Link
	for p.skipBlanks(); p.at("&&") || p.at("||"); p.skipBlanks() {
		or := p.peek() == '|'
		p.pos += 2
		p.skipLines()
		links = append(links, syntax.Link{Or: or, Node: p.pipeline()})
	}
	if links == nil {
		return first
	}
	return &syntax.Chain{Span: p.from(first.Pos().Start), First: first, Links: links}
}

func (p *parser) pipeline() syntax.Node {
	p.skipBlanks()
	start, negated := p.pos, false
	for {
		if p.takeKeyword("!") {
			negated = !negated
		} else if p.takeKeyword("time") {
			p.takeKeyword("-p")
		} else {
			break
		}
	}
	node := p.command()
	var stages []syntax.Node
	for p.skipBlanks(); !p.at("||") && (p.take("|&") || p.take("|")); p.skipBlanks() {
		if stages == nil {
			stages = append(stages, node)
		}
		p.skipLines()
		stages = append(stages, p.command())
	}
	if stages != nil {
		node = &syntax.Pipe{Span: p.from(start), Stages: stages}
	}
	if negated {
		node = &syntax.Not{Span: p.from(start), Body: node}
	}
	return node
}

func (p *parser) command() syntax.Node {
	p.skipBlanks()
	start := p.pos
	body := p.compound()
	if body == nil {
		return p.simpleCommand()
	}
	var redirects []*syntax.Redirect
	for p.skipBlanks(); p.atRedirect(); p.skipBlanks() {
		redirects = append(redirects, p.redirect())
	}
	if redirects == nil {
		return body
	}
	return &syntax.Redirected{Span: p.from(start), Body: body, Redirects: redirects}
}

func (p *parser) simpleCommand() syntax.Node {
	call := &syntax.Call{Span: p.from(p.pos)}
	var redirects []*syntax.Redirect
	declares := false
	for ; ; p.skipBlanks() {
		if p.atRedirect() {
			redirects = append(redirects, p.redirect())
		} else if !p.atWord() {
			break
		} else if (declares || call.Words == nil) && p.atAssignment() {
			if assign := p.assignment(); declares {
				call.Words = append(call.Words, syntax.Word{Span: assign.Span, Assign: assign})
			} else {
				call.Assigns = append(call.Assigns, assign)
			}
		} else if p.zsh && p.depth > 0 && p.keyword() == "}" {
			break
		} else if word := p.word(); call.Words == nil {
			call.Words = append(make([]syntax.Word, 0, 3), word)
			name, _ := word.Bare()
			declares = name == "export" || name == "local" || name == "declare" || name == "typeset" || name == "readonly"
		} else {
			call.Words = append(call.Words, word)
		}
		call.End = p.pos
	}
	if call.End == call.Start {
		p.unexpected()
	}
	if len(call.Words) == 1 && call.Assigns == nil && p.takeEmptyParens() {
		return p.functionBody(call.Start, p.src[call.Start:call.End])
	}
	if redirects != nil {
		return &syntax.Redirected{Span: call.Span, Body: call, Redirects: redirects}
	}
	return call
}

func (p *parser) atAssignment() bool {
	rest := p.src[p.pos:]
	n := nameLength(rest)
	if n == 0 {
		return false
	}
	if rest = rest[n:]; strings.HasPrefix(rest, "[") {
		end := strings.IndexAny(rest, "]\n")
		if end < 0 || rest[end] != ']' {
			return false
		}
		rest = rest[end+1:]
	}
	return strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "+=")
}

func (p *parser) assignment() *syntax.Assign {
	start := p.pos
	p.pos += nameLength(p.src[p.pos:])
	assign := &syntax.Assign{Name: p.src[start:p.pos]}
	if assign.Element = p.peek() == '['; assign.Element {
		p.pos += strings.IndexByte(p.src[p.pos:], ']') + 1
	}
	assign.Append = p.take("+")
	p.pos++
	if assign.Array = p.take("("); assign.Array {
		for p.skipLines(); !p.take(")"); p.skipLines() {
			assign.Values = append(assign.Values, p.requiredWord())
		}
	} else {
		assign.Values = []syntax.Word{p.word()}
	}
	assign.Span = p.from(start)
	return assign
}
