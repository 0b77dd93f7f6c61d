package script

import "strings"

type dialect uint8

const (
	postgres dialect = iota
	mysql
	sqlite
	tsql
	warehouse // BigQuery, ClickHouse, Snowflake, Cassandra: MySQL's strings, with standard comments
)

// sqlLexer yields a script's statements one at a time, so that a large dump is never held as tokens.
type sqlLexer struct {
	text      string
	at        int
	dialect   dialect
	delimiter string // set by MySQL's DELIMITER
	includes  []string
	runsRows  bool // the last statement ended in psql's \gexec
}

// statement returns the tokens up to the next terminator.
func (l *sqlLexer) statement(buffer tokens) tokens {
	t := buffer[:0]
	l.runsRows = false
	for l.skipSpace(); l.at < len(l.text); l.skipSpace() {
		switch rest := l.text[l.at:]; {
		case l.clientCommand(len(t) == 0):
			return t
		case l.delimiter != "" && strings.HasPrefix(rest, l.delimiter):
			l.at += len(l.delimiter)
			return t
		case rest[0] == ';':
			l.at++
			if l.dialect == postgres && t.is(0, "copy") && t.find("stdin") > 0 {
				l.at = endOf(l.text, l.at, "\n\\.")
			}
			return t
		}
		t = append(t, l.token())
	}
	return t
}

func (l *sqlLexer) skipSpace() {
	for l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case rest[0] != 0 && rest[0] <= ' ':
			l.at++
		case strings.HasPrefix(rest, "--") && (l.dialect != mysql || len(rest) == 2 || rest[2] <= ' '),
			rest[0] == '#' && (l.dialect == mysql || l.dialect == warehouse):
			l.at = endOf(l.text, l.at, "\n")
		case l.dialect == mysql && strings.HasPrefix(rest, "/*!"): // MySQL runs what such a comment holds
			l.at = len(l.text) - len(strings.TrimLeft(rest[3:], "0123456789"))
		case l.dialect == mysql && strings.HasPrefix(rest, "*/"):
			l.at += 2
		case strings.HasPrefix(rest, "/*"):
			l.skipBlockComment()
		default:
			return
		}
	}
}

func (l *sqlLexer) skipBlockComment() {
	l.at += 2
	for depth := 1; depth > 0 && l.at < len(l.text); {
		switch rest := l.text[l.at:]; {
		case strings.HasPrefix(rest, "*/"):
			depth--
			l.at += 2
		case strings.HasPrefix(rest, "/*") && (l.dialect == postgres || l.dialect == tsql):
			depth++
			l.at += 2
		default:
			l.at++
		}
	}
}

// clientCommand consumes a command that the client handles itself, such as \i, .read or GO.
func (l *sqlLexer) clientCommand(first bool) bool {
	rest := l.text[l.at:]
	head := rest[:endOfWord(rest, 1)]
	switch {
	case rest[0] == '\\' && l.dialect == mysql && !strings.HasPrefix(rest, `\.`):
		l.at += min(2, len(rest))
		return true
	case rest[0] == '\\',
		first && rest[0] == '.' && l.dialect == sqlite,
		first && rest[0] == ':' && l.dialect == tsql,
		first && l.dialect == mysql && (strings.EqualFold(head, "source") || strings.EqualFold(head, "delimiter") || strings.EqualFold(head, "use")):
	case l.dialect == tsql && strings.EqualFold(head, "go"):
		l.at += len(head)
		return true
	default:
		return false
	}
	line := rest[:endOf(rest, 0, "\n")]
	if strings.HasPrefix(line, `\\`) {
		line = `\\`
	} else if i := strings.Index(line, ` \\`); i > 0 && l.dialect == postgres {
		line = line[:i]
	} else if l.dialect == mysql && !strings.EqualFold(head, "delimiter") {
		line = line[:endOf(line, 0, ";")]
	}
	l.at += len(line)
	command, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch strings.ToLower(command) {
	case `\i`, `\ir`, `\include`, `\include_relative`, `\.`, "source", ".read", ":r":
		l.includes = append(l.includes, strings.Trim(argument, ` '";`))
	case `\gexec`:
		l.runsRows = true
	case "delimiter":
		l.delimiter = strings.TrimSpace(argument)
	}
	return true
}

func (l *sqlLexer) token() token {
	t := token{start: l.at}
	c := l.text[l.at]
	backslashes := l.dialect == mysql || l.dialect == warehouse
	switch tag := l.dollarTag(); {
	case tag != "":
		t.kind, t.end = literal, endOf(l.text, l.at+len(tag), tag)
		t.text = strings.TrimSuffix(l.text[l.at+len(tag):t.end], tag)
	case c|0x20 == 'e' && l.dialect == postgres && strings.HasPrefix(l.text[l.at+1:], "'"):
		t.kind = literal
		t.text, t.end = quoted(l.text, l.at+1, '\'', true)
	case c == '\'', c == '"' && backslashes:
		t.kind = literal
		t.text, t.end = quoted(l.text, l.at, c, backslashes)
	case c == '"', c == '`':
		t.kind = name
		t.text, t.end = quoted(l.text, l.at, c, false)
	case c == '[' && (l.dialect == sqlite || l.dialect == tsql):
		t.kind = name
		t.text, t.end = quoted(l.text, l.at, ']', false)
	case isWordByte(c):
		t.end = endOfWord(l.text, l.at)
		if i := strings.Index(l.text[l.at:t.end], l.delimiter); i > 0 {
			t.end = l.at + i // END$$
		}
		t.text = strings.ToLower(l.text[l.at:t.end])
	default:
		t.kind, t.end = mark, l.at+1
		t.text = l.text[l.at:t.end]
	}
	l.at = t.end
	return t
}

// dollarTag returns the $tag$ that opens a string here, if one does.
func (l *sqlLexer) dollarTag() string {
	if l.text[l.at] != '$' || l.dialect == mysql || l.dialect == tsql {
		return ""
	}
	for i := l.at + 1; i < len(l.text) && isWordByte(l.text[i]); i++ {
		if l.text[i] == '$' {
			return l.text[l.at : i+1]
		}
	}
	return ""
}
