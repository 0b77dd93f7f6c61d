package posix

import (
	"strings"

	"rmguard/shells/internal/syntax"
)

// wordMode says what ends a word and how it is quoted.
type wordMode uint8

const (
	plainWord     wordMode = iota
	regexWord              // right of =~, where ( | ) are text
	paramArg               // inside an unquoted ${...}
	paramPattern           // the same, ended by a slash too
	subscript              // inside [...]
	doubleQuoted           // from here on, text is quoted
	quotedArg              // inside a quoted ${...}
	heredocText            // runs to the end of the input
	arithmeticSum          // inside ((...))
)

// wordBuilder joins neighbouring text of the same quoting into one literal.
type wordBuilder struct {
	parts  []syntax.Part
	last   *syntax.Literal
	joined []byte // last's text, once something was added to it
}

func (w *wordBuilder) text(text string, quoted bool) {
	if w.last == nil || w.last.Quoted != quoted {
		literal := &syntax.Literal{Text: text, Quoted: quoted}
		w.add(literal)
		w.last = literal
		return
	}
	if len(w.joined) == 0 {
		w.joined = append(w.joined, w.last.Text...)
	}
	w.joined = append(w.joined, text...)
}

func (w *wordBuilder) add(part syntax.Part) { w.parts = append(w.finish(), part) }

func (w *wordBuilder) finish() []syntax.Part {
	if len(w.joined) > 0 {
		w.last.Text = string(w.joined)
	}
	w.last, w.joined = nil, w.joined[:0]
	return w.parts
}

func (p *parser) word() syntax.Word {
	if word, isPlain := p.plainText(); isPlain {
		return word
	}
	return p.wordIn(plainWord)
}

// plainText is the short way for a word with no quote, expansion or bracket, as most are.
func (p *parser) plainText() (word syntax.Word, isPlain bool) {
	start, end := p.Pos, p.Pos
	for source := p.Src; end < len(source) && isPlainByte(source[end]); {
		end++
	}
	if end == start || end < len(p.Src) && strings.IndexByte(" \t\n;&|", p.Src[end]) < 0 {
		return word, false
	}
	// One allocation holds both the literal and the list of parts.
	both := &struct {
		literal syntax.Literal
		parts   [1]syntax.Part
	}{literal: syntax.Literal{Text: p.Src[start:end]}}
	both.parts[0], p.Pos = &both.literal, end
	return syntax.Word{Span: p.From(start), Parts: both.parts[:]}, true
}

// isPlainByte tests first for the bytes that most paths are made of, which lie side by side.
func isPlainByte(c byte) bool {
	if 'a' <= c && c <= 'z' || '-' <= c && c <= '9' {
		return true
	}
	return isOrdinary(c, false)
}

func (p *parser) requiredWord() syntax.Word {
	if p.skipBlanks(); !p.atWord() {
		p.unexpected()
	}
	return p.word()
}

func (p *parser) wordIn(mode wordMode) syntax.Word {
	start := p.Pos
	var w wordBuilder
	p.readParts(&w, mode)
	if mode == regexWord && p.Pos == start {
		p.unexpected()
	}
	return syntax.Word{Span: p.From(start), Parts: w.finish()}
}

func (p *parser) readParts(w *wordBuilder, mode wordMode) {
	quoted := mode >= doubleQuoted
	start, parens := p.Pos, 0
	for !p.AtEnd() {
		if mode == heredocText {
			p.partStart = p.Pos
		}
		switch c := p.Peek(0); {
		case mode != plainWord && mode != regexWord && !quoted && p.endsIn(mode, c, parens):
			return
		case c == '\\':
			p.escape(w, mode)
		case c == '$':
			p.dollar(w, quoted)
		case c == '`':
			w.add(p.backticks(mode == doubleQuoted, quoted))
		case c == '\'' && !quoted:
			w.text(p.singleQuoted(), true)
		case c == '"' && mode != doubleQuoted && mode != heredocText:
			p.doubleQuotes(w)
		case mode == plainWord && p.atProcessSubstitution():
			from := p.Pos
			p.Pos += 2
			body := p.substitutionBody()
			w.add(&syntax.Substitution{Span: p.From(from), Body: body, Process: true})
		case c == '(' && (mode == regexWord || mode == arithmeticSum),
			c == '(' && mode == plainWord && (parens > 0 || p.opensPattern(start)):
			parens++
			p.copyText(w, 1, quoted)
		case c == ')' && parens > 0:
			parens--
			p.copyText(w, 1, quoted)
		case p.endsIn(mode, c, parens):
			return
		default:
			n := 1
			for p.Pos+n < len(p.Src) && isOrdinary(p.Src[p.Pos+n], quoted) {
				n++
			}
			p.copyText(w, n, quoted)
		}
	}
	if parens > 0 && mode != arithmeticSum {
		p.Fail("`)` is missing")
	}
}

func (p *parser) copyText(w *wordBuilder, n int, quoted bool) {
	w.text(p.Src[p.Pos:p.Pos+n], quoted)
	p.Pos += n
}

func isOrdinary(c byte, quoted bool) bool {
	switch c {
	case '\\', '$', '`', '"', '}', '(', ')':
		return false
	case '\'', '/', ']':
		return quoted
	}
	return quoted || !endsWord(c)
}

func (p *parser) endsIn(mode wordMode, c byte, parens int) bool {
	switch mode {
	case plainWord:
		return parens == 0 && endsWord(c)
	case regexWord:
		return parens == 0 && endsWord(c) && strings.IndexByte("|<>", c) < 0
	case paramArg, quotedArg:
		return c == '}'
	case paramPattern:
		return c == '}' || c == '/'
	case subscript:
		return c == ']'
	case doubleQuoted:
		return c == '"'
	case arithmeticSum:
		return c == ')'
	}
	return false
}

// opensPattern reports whether a ( inside a word belongs to it: bash's !(a|b), or zsh's groups and qualifiers.
func (p *parser) opensPattern(wordStart int) bool {
	if p.Pos == wordStart || p.Sees("()") {
		return false
	}
	return p.zsh || strings.IndexByte("?*+@!", p.Src[p.Pos-1]) >= 0
}

func (p *parser) escape(w *wordBuilder, mode wordMode) {
	next := p.Peek(1)
	switch {
	case p.Pos+1 == len(p.Src):
		p.copyText(w, 1, true)
	case next == '\n':
		p.Pos += 2
	case mode < doubleQuoted, next == '$', next == '`', next == '\\',
		next == '"' && mode != heredocText, next == '}' && mode == quotedArg:
		p.Pos++
		p.copyText(w, 1, true)
	default:
		p.copyText(w, 1, true)
	}
}

func (p *parser) singleQuoted() string {
	text, _, closed := strings.Cut(p.Src[p.Pos+1:], "'")
	if !closed {
		p.Fail("a ' is not closed")
	}
	p.Pos += len(text) + 2
	return text
}

func (p *parser) doubleQuotes(w *wordBuilder) {
	if p.Take(`""`) {
		w.text("", true)
		return
	}
	p.Pos++
	p.readParts(w, doubleQuoted)
	if !p.Take(`"`) {
		p.Fail(`a " is not closed`)
	}
}

// backticks reads `...`, whose text is unescaped and then parsed afresh.
func (p *parser) backticks(inDoubleQuotes, quoted bool) syntax.Part {
	start := p.Pos
	var text strings.Builder
	for p.Pos++; p.Peek(0) != '`'; p.Pos++ {
		if p.AtEnd() {
			p.Fail("a ` is not closed")
		}
		next := p.Peek(1)
		isEscapable := strings.IndexByte("`\\$", next) >= 0 || next == '"' && inDoubleQuotes
		if p.Peek(0) == '\\' && isEscapable {
			p.Pos++
		}
		text.WriteByte(p.Peek(0))
	}
	p.Pos++
	span := p.From(start)
	body := &syntax.Call{Span: span, Words: []syntax.Word{syntax.Text("eval"), syntax.Text(text.String())}}
	return &syntax.Substitution{Span: span, Body: body, Quoted: quoted}
}

// substitutionBody reads up to the closing ). Heredocs opened outside it start after it.
func (p *parser) substitutionBody() syntax.Node {
	outer := p.heredocs
	p.heredocs = nil
	body := p.parenthesised()
	p.heredocs = append(outer, p.heredocs...)
	return body
}
