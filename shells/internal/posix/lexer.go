package posix

import "strings"

// The parser drives the lexer, since what a character means depends on where it stands.

func (p *parser) atEnd() bool { return p.pos >= len(p.src) }

func (p *parser) peek() byte { return p.peekAt(0) }

func (p *parser) peekAt(offset int) byte {
	if p.pos+offset < len(p.src) {
		return p.src[p.pos+offset]
	}
	return 0
}

func (p *parser) at(token string) bool { return strings.HasPrefix(p.src[p.pos:], token) }

func (p *parser) take(token string) bool {
	if !p.at(token) {
		return false
	}
	p.pos += len(token)
	return true
}

// skipBlanks skips spaces, continued lines and a comment, and stops at a newline.
func (p *parser) skipBlanks() {
	for {
		switch c := p.peek(); {
		case c == ' ' || c == '\t':
			p.pos++
		case c == '\\' && p.peekAt(1) == '\n':
			p.pos += 2
		case c == '#':
			p.pos = p.lineEnd()
		default:
			return
		}
	}
}

func (p *parser) lineEnd() int {
	if n := strings.IndexByte(p.src[p.pos:], '\n'); n >= 0 {
		return p.pos + n
	}
	return len(p.src)
}

// skipLines also skips newlines, reading the heredocs that follow them, and reports whether there was one.
func (p *parser) skipLines() (newline bool) {
	for p.skipBlanks(); p.peek() == '\n'; p.skipBlanks() {
		p.pos++
		newline = true
		p.readHeredocs()
	}
	return newline
}

func endsWord(c byte) bool {
	switch c {
	case ' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>':
		return true
	}
	return false
}

func (p *parser) atWord() bool {
	return !p.atEnd() && (!endsWord(p.peek()) || p.atProcessSubstitution())
}

func (p *parser) atProcessSubstitution() bool { return p.at("<(") || p.at(">(") }

// keyword returns the next word as typed if it is short enough to be a keyword.
func (p *parser) keyword() string {
	for n := 0; n <= len("function"); n++ {
		if p.pos+n == len(p.src) || endsWord(p.src[p.pos+n]) {
			return p.src[p.pos : p.pos+n]
		}
	}
	return ""
}

func (p *parser) takeKeyword(keyword string) bool {
	p.skipBlanks()
	return p.keyword() == keyword && p.take(keyword)
}

func (p *parser) expect(keyword string) {
	if !p.takeKeyword(keyword) {
		p.fail("`" + keyword + "` is missing")
	}
}

func (p *parser) takeEmptyParens() bool {
	start := p.pos
	if p.skipBlanks(); p.take("(") {
		if p.skipBlanks(); p.take(")") {
			return true
		}
	}
	p.pos = start
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// nameLength measures the variable name that text starts with.
func nameLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || !isDigit(c)) {
			return i
		}
	}
	return len(text)
}

// IsAssignment reports whether a word as typed is NAME=value.
func IsAssignment(word string) bool {
	n := nameLength(word)
	return n > 0 && n < len(word) && word[n] == '='
}
