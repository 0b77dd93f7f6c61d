package powershell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rmguard/shells/internal/syntax"
)

// symbol returns the next character and its size. PowerShell reads typographic quotes, dashes and spaces as plain ones.
func (p *parser) symbol() (c byte, size int) {
	if c = p.Peek(0); c < utf8.RuneSelf {
		return c, min(1, len(p.Src)-p.Pos)
	}
	r, size := utf8.DecodeRuneInString(p.Rest())
	switch {
	case '\u2018' <= r && r <= '\u201b':
		c = '\''
	case '\u201c' <= r && r <= '\u201e':
		c = '"'
	case '\u2013' <= r && r <= '\u2015':
		c = '-'
	case unicode.IsSpace(r):
		c = ' '
	}
	return c, size
}

func (p *parser) sees(c byte) bool {
	next, size := p.symbol()
	return next == c && size > 0
}

func (p *parser) take(c byte) bool {
	next, size := p.symbol()
	if next != c || size == 0 {
		return false
	}
	p.Pos += size
	return true
}

// copyTo moves the next character to a word, as it was typed.
func (p *parser) copyTo(word *syntax.Builder) {
	_, size := p.symbol()
	word.WriteString(p.Src[p.Pos : p.Pos+size])
	p.Pos += size
}

func (p *parser) expect(token string) {
	if p.skipLines(); !p.Take(token) {
		p.Fail("`" + token + "` is missing")
	}
}

// skipBlanks passes spaces, comments and continued lines.
func (p *parser) skipBlanks() {
	for {
		switch {
		case p.take(' '), p.take('\t'), p.take('\f'), p.take('\v'), p.Take("`\n"), p.Take("` "), p.Take("`\t"):
		case p.Take("<#"):
			end := strings.Index(p.Rest(), "#>")
			if end < 0 {
				p.Fail("a comment is not closed")
			}
			p.Pos += end + len("#>")
		case p.Sees("#"):
			p.While(func(b byte) bool { return b != '\n' && b != '\r' })
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	for p.skipBlanks(); p.take('\n') || p.take('\r'); p.skipBlanks() {
	}
}

// endsWord reports whether an unquoted argument stops here.
func (p *parser) endsWord() bool {
	c, size := p.symbol()
	return size == 0 || strings.IndexByte(" \t\f\v\r\n;|&,(){}", c) >= 0
}

// name reads letters, digits and underscores.
func (p *parser) name() string {
	start := p.Pos
	for !p.AtEnd() {
		r, size := utf8.DecodeRuneInString(p.Rest())
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			break
		}
		p.Pos += size
	}
	return p.Src[start:p.Pos]
}

// peekKeyword returns the word that comes next, in lower case, if it is only a name.
func (p *parser) peekKeyword() string {
	start := p.Pos
	word := p.name()
	ends := p.endsWord() || p.At(`["'$`)
	if p.Pos = start; !ends {
		return ""
	}
	return strings.ToLower(word)
}

// takeKeyword reads a keyword that may stand on a later line.
func (p *parser) takeKeyword(keyword string) bool {
	start := p.Pos
	if p.skipLines(); p.peekKeyword() == keyword {
		p.Pos += len(keyword)
		return true
	}
	p.Pos = start
	return false
}
