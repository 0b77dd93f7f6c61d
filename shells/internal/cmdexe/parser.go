// Package cmdexe parses cmd.exe's command lines and batch files. cmd splits a command into arguments only when it runs
// it, so a Call has one word: its text, with its quotes and without its carets.
package cmdexe

import (
	"strings"

	"rmguard/shells/internal/syntax"
)

type parser struct {
	syntax.Cursor
	brackets int
}

// Parse reads commands in which %NAME% has been expanded.
func Parse(text string) syntax.Node {
	p := parser{Cursor: syntax.Cursor{Src: text}}
	all := &syntax.Sequence{Span: syntax.Span{End: len(text)}}
	for p.skipLines(); !p.AtEnd(); p.skipLines() {
		start := p.Pos
		if why := p.Attempt(func() { all.Nodes = append(all.Nodes, p.line()) }); why != "" {
			all.Nodes = append(all.Nodes, &syntax.Unreadable{Span: syntax.Span{Start: start, End: len(text)}, Why: why})
			break
		}
	}
	return all
}

// Statement is what cmd expands and parses at one go: a line, and those that brackets or carets join to it.
type Statement struct {
	syntax.Span
	Label string // in lower case, if the line is one
}

// Statements cuts a batch file into them.
func Statements(text string) (statements []Statement) {
	p := parser{Cursor: syntax.Cursor{Src: text}}
	for p.skipLines(); !p.AtEnd(); p.skipLines() {
		start, label := p.Pos, ""
		if p.Take(":") {
			label = strings.ToLower(p.token())
			p.Line()
		} else if p.Attempt(func() { p.line() }) != "" { // it may read well once its variables are expanded
			p.brackets = 0
			p.Line()
		}
		statements = append(statements, Statement{p.From(start), label})
	}
	return statements
}

// IsDelimiter reports whether a byte separates the arguments of a builtin.
func IsDelimiter(b byte) bool { return strings.IndexByte(" \t,;=\r\f\v", b) >= 0 }

func (p *parser) skipBlanks() {
	for p.While(IsDelimiter); p.Take("^\n"); p.While(IsDelimiter) {
	}
}

func (p *parser) skipLines() {
	for p.skipBlanks(); p.Take("\n"); p.skipBlanks() {
	}
}

func (p *parser) atLineEnd() bool {
	p.skipBlanks()
	return p.AtEnd() || p.Sees("\n") || p.brackets > 0 && p.Sees(")")
}

// line reads commands joined by &.
func (p *parser) line() syntax.Node {
	defer p.Leave(p.Enter())
	all := &syntax.Sequence{Span: p.From(p.Pos), Nodes: []syntax.Node{p.joined("||")}}
	for p.skipBlanks(); p.Take("&") && !p.atLineEnd(); p.skipBlanks() {
		all.Nodes = append(all.Nodes, p.joined("||"))
	}
	all.End = p.Pos
	return all
}

// joined reads commands joined by an operator. Unlike in a POSIX shell, && binds tighter than ||.
func (p *parser) joined(operator string) syntax.Node {
	next := p.pipeline
	if operator == "||" {
		next = func() syntax.Node { return p.joined("&&") }
	}
	chain := &syntax.Chain{Span: p.From(p.Pos), First: next()}
	for p.skipBlanks(); p.Take(operator); p.skipBlanks() {
		chain.Links = append(chain.Links, syntax.Link{Or: operator == "||", Node: next()})
	}
	if chain.End = p.Pos; chain.Links == nil {
		return chain.First
	}
	return chain
}

func (p *parser) pipeline() syntax.Node {
	pipe := &syntax.Pipe{Span: p.From(p.Pos), Stages: []syntax.Node{p.command()}}
	for p.skipBlanks(); !p.Sees("||") && p.Take("|"); p.skipBlanks() {
		pipe.Stages = append(pipe.Stages, p.command())
	}
	if pipe.End = p.Pos; len(pipe.Stages) == 1 {
		return pipe.Stages[0]
	}
	return pipe
}

func (p *parser) command() syntax.Node {
	defer p.Leave(p.Enter())
	var redirects []*syntax.Redirect
	start := p.Pos
	for p.skipBlanks(); p.Take("@") || p.redirect(&redirects); p.skipBlanks() {
	}
	var body syntax.Node
	switch {
	case p.takeKeyword("rem"), p.Sees(":"), p.Sees(")") && p.brackets == 0:
		p.Line()
		body = &syntax.Sequence{Span: p.From(start)}
	case p.takeKeyword("if"):
		body = p.ifCommand(start)
	case p.takeKeyword("for"):
		body = p.forCommand(start)
	case p.Take("("):
		body = p.group(start)
		for p.skipBlanks(); p.redirect(&redirects); p.skipBlanks() {
		}
	default:
		body = p.simpleCommand(&redirects)
	}
	if redirects == nil {
		return body
	}
	return &syntax.Redirected{Span: p.From(start), Body: body, Redirects: redirects}
}

func (p *parser) group(start int) syntax.Node {
	group := &syntax.Sequence{}
	p.brackets++
	for p.skipLines(); !p.Take(")"); p.skipLines() {
		if p.AtEnd() {
			p.Fail("`)` is missing")
		}
		group.Nodes = append(group.Nodes, p.line())
	}
	p.brackets--
	group.Span = p.From(start)
	return group
}

func (p *parser) simpleCommand(redirects *[]*syntax.Redirect) syntax.Node {
	start := p.Pos
	var text strings.Builder
	for !p.AtEnd() && !p.At("\n&|") && (p.brackets == 0 || !p.Sees(")")) {
		startsWord := p.Pos == start || IsDelimiter(p.Src[p.Pos-1])
		if !startsWord && !p.At("<>") || !p.redirect(redirects) {
			p.copyTo(&text)
		}
	}
	if text.Len() == 0 && *redirects == nil {
		p.Fail("a command is missing")
	}
	return &syntax.Call{Span: p.From(start), Words: []syntax.Word{syntax.Text(text.String())}}
}
