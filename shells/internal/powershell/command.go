package powershell

import (
	"strings"

	"rmguard/shells/internal/syntax"
)

// command reads a call. A parameter's name becomes the only kind of word that is not quoted, or with a value after a
// colon, a Named operation. The operators & and . stay in front as unquoted words.
func (p *parser) command() syntax.Node {
	start := p.Pos
	call := &syntax.Call{}
	if p.Sees("&") && !p.Sees("&&") || p.Sees(".") && strings.IndexByte(" \t$'\"({", p.Peek(1)) >= 0 {
		p.Pos++
		call.Words = append(call.Words, p.unquoted(start, p.Src[start:p.Pos]))
		p.skipBlanks()
		call.Words = append(call.Words, p.argument())
	} else if p.atString() || p.At("$@") {
		p.Fail("an expression follows a pipe")
	} else {
		call.Words = append(call.Words, p.bareWord())
	}
	var redirects []*syntax.Redirect
	end := p.Pos
	for parameters := true; !p.atStatementEnd() && !p.At("|&"); end = p.Pos {
		wordStart := p.Pos
		switch {
		case p.redirect(&redirects):
		case p.Take("--%"):
			call.Words = append(call.Words, p.unquoted(wordStart, "--%"), p.verbatim())
		case p.Sees("-- "):
			p.Pos += len("--")
			call.Words, parameters = append(call.Words, p.unquoted(wordStart, "--")), false
		case parameters && p.atParameter():
			call.Words = append(call.Words, p.parameter())
		case p.Sees("@") && syntax.IsNameByte(p.Peek(1)) && p.isSplat():
			table := p.variable()
			call.Words = append(call.Words, syntax.Operate(p.From(wordStart), syntax.Spread, table))
		default:
			call.Words = append(call.Words, p.argumentList())
		}
	}
	call.Span = syntax.Span{Start: start, End: end}
	return redirected(call, redirects)
}

func (p *parser) unquoted(start int, text string) syntax.Word {
	return syntax.Word{Span: p.From(start), Parts: []syntax.Part{&syntax.Literal{Text: text}}}
}

// verbatim reads what follows --%.
func (p *parser) verbatim() syntax.Word {
	p.While(func(b byte) bool { return b == ' ' })
	start := p.Pos
	word := syntax.Text(p.While(func(b byte) bool { return b != '\n' && b != '|' }))
	word.Span = p.trimmed(start)
	return word
}

// isSplat tells @options from @scope/package.
func (p *parser) isSplat() bool {
	start := p.Pos
	p.variable()
	ends := p.endsWord()
	p.Pos = start
	return ends
}

func (p *parser) atParameter() bool {
	c, size := p.symbol()
	next := p.Peek(size)
	return c == '-' && (syntax.IsNameByte(next) && !syntax.IsDigit(next) || next == '?')
}

func (p *parser) parameter() syntax.Word {
	start := p.Pos
	p.take('-')
	name := "-" + p.While(func(b byte) bool { return syntax.IsNameByte(b) || b == '-' || b == '?' })
	switch {
	case p.endsWord(), p.Sees("."):
		return p.unquoted(start, name)
	case p.Take(":"):
		p.skipBlanks()
		value := p.argumentList()
		return syntax.Operate(p.From(start), syntax.Named, syntax.Text(name), value)
	}
	p.Pos = start
	return p.argumentList()
}

// argumentList reads arguments joined by commas, which make one array.
func (p *parser) argumentList() syntax.Word {
	start := p.Pos
	var items []syntax.Word
	if !p.Sees(",") {
		items = append(items, p.argument())
	}
	for end := p.Pos; ; end = p.Pos {
		if p.skipBlanks(); !p.Take(",") {
			p.Pos = end
			break
		}
		p.skipLines()
		items = append(items, p.argument())
	}
	if len(items) == 1 {
		return items[0]
	}
	return syntax.Operate(p.From(start), syntax.Flatten, items...)
}

// argument reads one. One that starts with a quote or bracket ends where that closes, so "a\"b is two of them.
func (p *parser) argument() syntax.Word {
	start := p.Pos
	switch {
	case p.atString(), p.At("({"), p.Sees("$("), p.Sees("@("), p.Sees("@{"):
		value := p.postfix(start, p.primary())
		value.Span = p.From(start)
		return value
	case p.atVariable():
		variable := p.variable()
		if value := p.postfix(start, variable); p.endsWord() || value.Sole() != variable.Sole() {
			value.Span = p.From(start)
			return value
		}
		p.Pos = start
	}
	return p.bareWord()
}

// redirect reads a redirection, if one comes next.
func (p *parser) redirect(redirects *[]*syntax.Redirect) bool {
	r := &syntax.Redirect{Op: syntax.WriteFile, FD: 1}
	if p.Sees("<") {
		p.Fail("PowerShell has no `<`")
	}
	if p.At("123456*") && p.Peek(1) == '>' {
		if !p.Take("*") {
			r.FD = int(p.Peek(0) - '0')
			p.Pos++
		}
	}
	switch {
	case p.Take(">&1"), p.Take(">&2"):
		return true
	case p.Take(">>"):
		r.Op = syntax.AppendFile
	case !p.Take(">"):
		return false
	}
	p.skipBlanks()
	r.Target = p.argument()
	*redirects = append(*redirects, r)
	return true
}

func redirected(body syntax.Node, redirects []*syntax.Redirect) syntax.Node {
	if redirects == nil {
		return body
	}
	span := body.Pos()
	span.End = max(span.End, redirects[len(redirects)-1].Target.End)
	return &syntax.Redirected{Span: span, Body: body, Redirects: redirects}
}
