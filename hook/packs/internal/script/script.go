// Package script reads the text that a client such as psql is given, and says what it would do. A word inside a
// string or a comment does nothing.
package script

import "strings"

// Statement is one thing that a script does.
type Statement struct {
	Words []string // a short form for rules to match: "drop", "table"
	Text  string   // how the script spells it
}

// Script is what a text would do itself, and the further files that it would run.
type Script struct {
	Statements []Statement
	Includes   []string
}

func (s *Script) add(text string, words ...string) {
	s.Statements = append(s.Statements, Statement{words, text})
}

// Reader returns the reader of a language, or nil if there is none.
func Reader(language string) func(text string) Script {
	switch language {
	case "postgres":
		return func(text string) Script { return readSQL(text, postgres) }
	case "mysql":
		return func(text string) Script { return readSQL(text, mysql) }
	case "sqlite":
		return func(text string) Script { return readSQL(text, sqlite) }
	case "tsql":
		return func(text string) Script { return readSQL(text, tsql) }
	case "sql":
		return func(text string) Script { return readSQL(text, warehouse) }
	case "mongodb":
		return readMongo
	case "redis":
		return readRedis
	case "manifest":
		return readManifest
	}
	return nil
}

// endOf returns the offset just past the next closer at or after from, or the end of the text.
func endOf(text string, from int, closer string) int {
	if i := strings.Index(text[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(text)
}

// quoted returns what is inside the quotes that open at start, and the offset just past them.
func quoted(text string, start int, closer byte, backslashes bool) (inside string, end int) {
	for i := start + 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes:
			i++
		case text[i] == closer && i+1 < len(text) && text[i+1] == closer:
			i++
		case text[i] == closer:
			return text[start+1 : i], i + 1
		}
	}
	return text[start+1:], len(text)
}

// isWordByte counts the zero byte, which stands for unknown text, as part of a name.
func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c == 0 || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func endOfWord(text string, start int) int {
	for start < len(text) && isWordByte(text[start]) {
		start++
	}
	return start
}

type tokenKind uint8

const (
	word    tokenKind = iota // a keyword, a number or a bare name
	name                     // a quoted name
	literal                  // a string
	mark                     // one byte of punctuation
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
}

type tokens []token

// is reports whether there is a token at i and it is one of these keywords or marks.
func (t tokens) is(i int, texts ...string) bool {
	if i < 0 || i >= len(t) || t[i].kind == name || t[i].kind == literal {
		return false
	}
	for _, text := range texts {
		if t[i].text == text {
			return true
		}
	}
	return false
}

// find returns the index of the first of these keywords or marks, or -1.
func (t tokens) find(texts ...string) int {
	for i := range t {
		if t.is(i, texts...) {
			return i
		}
	}
	return -1
}
