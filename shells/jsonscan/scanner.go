// Package jsonscan reads JSON without allocating. It is the hook's only JSON reader, because linking a general one
// slows every start by a third.
package jsonscan

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const maxDepth = 1000

// Scanner walks one JSON value. It unescapes strings in place, so the data is spent afterwards. After an error every
// method reports that nothing is there, and Finish says so.
type Scanner struct {
	data   []byte
	pos    int
	depth  int
	opened bool // an object or array has just begun, so no comma is due
	failed bool
}

// New starts at the beginning of data, after any byte order marks: each pipe through PowerShell can add one.
func New(data []byte) Scanner {
	for marked := true; marked; {
		data, marked = bytes.CutPrefix(data, []byte("\xef\xbb\xbf"))
	}
	return Scanner{data: data}
}

// Finish reports whether the data was exactly one valid value.
func (s *Scanner) Finish() (valid bool) {
	s.Peek()
	return !s.failed && s.pos == len(s.data)
}

// Offset is how many bytes have been read.
func (s *Scanner) Offset() int { return s.pos }

// Peek returns the first byte of the next value: '{', '[', '"' and so on; 0 if there is none.
func (s *Scanner) Peek() byte {
	for ; !s.failed && s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *Scanner) take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.pos++
	return true
}

// Enter steps into the next value if it opens with '{' or '[' as given, and skips any other.
func (s *Scanner) Enter(open byte) bool {
	if !s.take(open) {
		s.Skip()
		return false
	}
	s.depth++
	s.opened, s.failed = true, s.depth > maxDepth
	return !s.failed
}

func (s *Scanner) more(closer byte) bool {
	first := s.opened
	s.opened = false
	if s.take(closer) {
		s.depth--
		return false
	}
	if !first && !s.take(',') {
		s.failed = true
	}
	return !s.failed
}

// NextElement reports whether the entered array has another value, which the caller must then read or skip.
func (s *Scanner) NextElement() bool { return s.more(']') }

// NextKey returns the entered object's next key, whose value the caller must then read or skip.
func (s *Scanner) NextKey() (key []byte, found bool) {
	if !s.more('}') {
		return nil, false
	}
	if s.take('"') {
		if key = s.unescape(); s.take(':') {
			return key, true
		}
	}
	s.failed = true
	return nil, false
}

// String returns the next value if it is a string, and skips any other.
func (s *Scanner) String() (text []byte, isString bool) {
	if !s.take('"') {
		s.Skip()
		return nil, false
	}
	text = s.unescape()
	return text, !s.failed
}

// Skip checks and passes over the next value.
func (s *Scanner) Skip() {
	switch s.Peek() {
	case '"':
		s.String()
	case '{':
		s.Enter('{')
		for _, found := s.NextKey(); found; _, found = s.NextKey() {
			s.Skip()
		}
	case '[':
		for s.Enter('['); s.NextElement(); {
			s.Skip()
		}
	default:
		s.failed = s.failed || !s.word("true") && !s.word("false") && !s.word("null") && !s.number()
	}
}

func (s *Scanner) word(word string) bool {
	if len(s.data)-s.pos < len(word) || string(s.data[s.pos:s.pos+len(word)]) != word {
		return false
	}
	s.pos += len(word)
	return true
}

func (s *Scanner) number() bool {
	s.word("-")
	if !s.word("0") && !s.digits() || s.word(".") && !s.digits() {
		return false
	}
	if s.word("e") || s.word("E") {
		_ = s.word("+") || s.word("-")
		return s.digits()
	}
	return true
}

func (s *Scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.data) && '0' <= s.data[s.pos] && s.data[s.pos] <= '9' {
		s.pos++
	}
	return s.pos > start
}

// unescape reads the rest of a string. No escape is shorter than what it stands for, so the text fits where it was.
func (s *Scanner) unescape() []byte {
	text := s.data[s.pos:s.pos]
	for s.pos < len(s.data) && s.data[s.pos] >= ' ' && !s.failed {
		rest := s.data[s.pos:]
		switch rest[0] {
		case '"':
			s.pos++
			return text[:len(text):len(text)]
		case '\\':
			s.pos++
			text = utf8.AppendRune(text, s.escape())
		default:
			n := literalLength(rest)
			text = append(text, rest[:n]...)
			s.pos += n
		}
	}
	s.failed = true
	return nil
}

func literalLength(data []byte) int {
	for i, c := range data {
		if c < ' ' || c == '"' || c == '\\' {
			return i
		}
	}
	return len(data)
}

func (s *Scanner) escape() rune {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	if s.pos < len(s.data) {
		if i := strings.IndexByte(letters, s.data[s.pos]); i >= 0 {
			s.pos++
			return rune(meanings[i])
		}
	}
	first := s.codeUnit()
	if after := *s; utf16.IsSurrogate(first) && after.word(`\`) {
		if pair := utf16.DecodeRune(first, after.codeUnit()); pair != utf8.RuneError {
			*s = after
			return pair
		}
	}
	return first
}

func (s *Scanner) codeUnit() (unit rune) {
	if !s.word("u") || len(s.data)-s.pos < 4 {
		s.failed = true
		return 0
	}
	for _, c := range s.data[s.pos : s.pos+4] {
		switch {
		case '0' <= c && c <= '9':
			unit = unit<<4 | rune(c-'0')
		case 'a' <= c|0x20 && c|0x20 <= 'f':
			unit = unit<<4 | rune(c|0x20-'a'+10)
		default:
			s.failed = true
			return 0
		}
	}
	s.pos += 4
	return unit
}
