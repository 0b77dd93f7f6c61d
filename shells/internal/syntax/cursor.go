package syntax

import "strings"

// Cursor is a parser's place in its text.
type Cursor struct {
	Src   string
	Pos   int
	depth int
}

// failure unwinds a parser to Attempt.
type failure string

// Fail stops at a syntax error.
func (c *Cursor) Fail(why string) { panic(failure(why)) }

// Attempt runs part of a parser and returns the syntax error that stopped it, or "".
func (c *Cursor) Attempt(read func()) (why string) {
	depth := c.depth
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case failure:
			why, c.depth = string(problem), depth
		default:
			panic(problem)
		}
	}()
	read()
	return ""
}

// Enter goes one level deeper, and returns the depth for Leave to go back to.
func (c *Cursor) Enter() int {
	if c.depth++; c.depth > MaxDepth {
		c.Fail("it is nested too deeply")
	}
	return c.depth - 1
}

// Leave undoes an Enter, and those after it.
func (c *Cursor) Leave(depth int) { c.depth = depth }

// IsNested reports whether the place is inside anything that was entered.
func (c *Cursor) IsNested() bool { return c.depth > 0 }

// From is the span of what has been read since start.
func (c *Cursor) From(start int) Span { return Span{Start: start, End: c.Pos} }

// Rest is the text that has not been read.
func (c *Cursor) Rest() string { return c.Src[c.Pos:] }

// AtEnd reports whether everything has been read.
func (c *Cursor) AtEnd() bool { return c.Pos >= len(c.Src) }

// Peek returns the byte n places ahead, or 0 past the end.
func (c *Cursor) Peek(n int) byte {
	if c.Pos+n >= len(c.Src) {
		return 0
	}
	return c.Src[c.Pos+n]
}

// At reports whether the next byte is one of these.
func (c *Cursor) At(bytes string) bool {
	return !c.AtEnd() && strings.IndexByte(bytes, c.Src[c.Pos]) >= 0
}

// Sees reports whether a token comes next.
func (c *Cursor) Sees(token string) bool { return strings.HasPrefix(c.Rest(), token) }

// Take reads a token if it comes next.
func (c *Cursor) Take(token string) bool {
	found := c.Sees(token)
	if found {
		c.Pos += len(token)
	}
	return found
}

// While reads bytes for as long as they pass a test.
func (c *Cursor) While(passes func(byte) bool) string {
	start := c.Pos
	for !c.AtEnd() && passes(c.Src[c.Pos]) {
		c.Pos++
	}
	return c.Src[start:c.Pos]
}

// Line reads up to the end of the line.
func (c *Cursor) Line() string { return c.While(func(b byte) bool { return b != '\n' }) }

// IsNameByte reports whether a byte is an ASCII letter, digit or underscore.
func IsNameByte(b byte) bool { return b == '_' || IsDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'z' }

// IsDigit reports whether a byte is an ASCII digit.
func IsDigit(b byte) bool { return '0' <= b && b <= '9' }

// Builder gathers the parts of a quoted word.
type Builder struct {
	strings.Builder
	parts []Part
}

// Insert adds the parts of a word, after the text written so far.
func (b *Builder) Insert(word Word) {
	b.flush()
	b.parts = append(b.parts, word.Parts...)
}

func (b *Builder) flush() {
	if b.Len() > 0 || len(b.parts) == 0 {
		b.parts = append(b.parts, &Literal{Text: b.String(), Quoted: true})
		b.Reset()
	}
}

// Word returns what has been gathered. It starts with a literal, so it is always one text.
func (b *Builder) Word(span Span) Word {
	b.flush()
	return Word{Span: span, Parts: b.parts}
}
