package prefilter

import (
	"strings"
	"unsafe"

	"rmguard/shells/internal/syntax"
)

// wordShape is ordered from the most known to the least, so that a word has the greatest shape of its parts.
type wordShape uint8

const (
	bareWord      wordShape = iota
	quotedWord              // fixed text with quotes or backslashes in it
	patternWord             // fixed but for ~ and wildcards, which cannot make an option of it
	expandingWord           // what it spells is not known, but nothing with an effect runs in it
	unreadWord
)

func endsPlainWord(c byte) bool {
	switch c {
	case ' ', '\t', '\n', ';', '&', '|':
		return true
	}
	return false
}

// word returns the next word as it was typed.
func (p *Prefilter) word() (string, wordShape) {
	start, shape := p.rest, bareWord
	inQuotes, afterDollar := false, false
	for p.rest != "" && shape != unreadWord {
		c := p.rest[0]
		endsWord := endsPlainWord(c) || c == ')'
		if !inQuotes && endsWord {
			break
		}
		p.rest = p.rest[1:]
		switch {
		case syntax.IsNameByte(c):
		case c == '"':
			inQuotes = !inQuotes
			shape = max(shape, quotedWord)
		case c == '\\':
			shape = max(shape, p.afterBackslash())
		case c == '$':
			shape = p.afterDollar(inQuotes)
			afterDollar = true
		case c == '`', c == '[' && afterDollar: // which in zsh starts a subscript
			shape = unreadWord
		case inQuotes:
		case c == '\'':
			shape = max(shape, p.skipPast("'", quotedWord))
		case c == '(' || c == '<' || c == '>':
			shape = unreadWord
		case c == '~' && strings.HasPrefix(p.rest, "-"): // $OLDPWD
			shape = max(shape, expandingWord)
		case c == '*' || c == '?' || c == '[' || c == '~':
			shape = max(shape, patternWord)
		case c == '{' && !p.take("}"), c == '^':
			shape = expandingWord
		}
	}
	word := start[:len(start)-len(p.rest)]
	if inQuotes || word == "" {
		return "", unreadWord
	}
	return word, shape
}

// skipPast returns unreadWord if the closer is missing.
func (p *Prefilter) skipPast(closer string, shape wordShape) wordShape {
	var closed bool
	_, p.rest, closed = strings.Cut(p.rest, closer)
	if !closed {
		return unreadWord
	}
	return shape
}

func (p *Prefilter) afterBackslash() wordShape {
	if p.rest == "" {
		return unreadWord
	}
	escaped := p.rest[0]
	p.rest = p.rest[1:]
	if escaped == '\n' {
		return expandingWord
	}
	return quotedWord
}

// afterDollar reads the commands of a substitution too, and only the simplest ${...}.
func (p *Prefilter) afterDollar(inQuotes bool) wordShape {
	switch {
	case strings.HasPrefix(p.rest, "(("), strings.HasPrefix(p.rest, "["), strings.HasPrefix(p.rest, "\\\n"):
		return unreadWord
	case p.take("("):
		if !p.harmlessUpToBracket() {
			return unreadWord
		}
	case p.take("{"):
		inner, _, _ := strings.Cut(p.rest, "}")
		p.isCompound = true
		if strings.ContainsAny(inner, "$`'\"\\([{<>=\n") {
			return unreadWord
		}
		return p.skipPast("}", expandingWord)
	case p.take("$"): // the process id
	case !inQuotes && p.take("'"):
		if text, _, _ := strings.Cut(p.rest, "'"); strings.HasSuffix(text, `\`) {
			return unreadWord
		}
		return p.skipPast("'", expandingWord)
	}
	return expandingWord
}

// literal returns a word without its quotes, in the prefilter's own buffer if it had any.
func (p *Prefilter) literal(word string, shape wordShape) (text string, isLiteral bool) {
	switch last := len(word) - 1; {
	case shape == expandingWord:
		return "", false
	case shape == bareWord:
		return word, true
	case word[0] == '\'' && strings.IndexByte(word[1:], '\'') == last-1,
		word[0] == '"' && strings.IndexAny(word[1:], `"\`) == last-1:
		return word[1:last], true
	case len(word) > len(p.argument):
		return "", false
	}
	out, quote := p.argument[:0], byte(0)
	for i := 0; i < len(word); i++ {
		c := word[i]
		opensQuote := quote == 0 && (c == '\'' || c == '"')
		escapes := c == '\\' && (quote == 0 || quote == '"' && strings.IndexByte("$`\"\\", word[i+1]) >= 0)
		switch {
		case c == quote, opensQuote:
			quote ^= c
		case escapes:
			i++
			out = append(out, word[i])
		default:
			out = append(out, c)
		}
	}
	return unsafe.String(&p.argument[0], len(out)), true
}
