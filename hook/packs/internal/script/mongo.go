package script

import "strings"

// readMongo reports each method that the shell's JavaScript calls, by name. "all" follows the name when the first
// argument is missing or {}, and the command's name follows runCommand.
func readMongo(text string) Script {
	var s Script
	t := lexJavaScript(text)
	for i := range t {
		if t[i].kind != word || !t.is(i+1, "(") {
			continue
		}
		if t.is(i, "load") && i+2 < len(t) && t[i+2].kind == literal {
			s.Includes = append(s.Includes, t[i+2].text)
		}
		if !t.is(i-1, ".") {
			continue
		}
		words := []string{t[i].text}
		switch {
		case t.is(i, "runCommand", "adminCommand") && t.is(i+2, "{") && i+3 < len(t):
			words = append(words, t[i+3].text)
		case t.is(i+2, ")"), t.is(i+2, "{") && t.is(i+3, "}") && !justOne(t[i+4:]):
			words = append(words, "all")
		}
		s.add(t[i].text+"()", words...)
	}
	return s
}

// justOne reads the second argument of remove.
func justOne(t tokens) bool {
	return t.is(0, ",") && (t.is(1, "true", "1") || t.is(2, "justOne") && t.is(4, "true", "1"))
}

func lexJavaScript(text string) tokens {
	var t tokens
	for at := 0; at < len(text); {
		next := token{kind: mark, text: text[at : at+1], end: at + 1}
		switch c := text[at]; {
		case c != 0 && c <= ' ':
			at++
			continue
		case strings.HasPrefix(text[at:], "//"):
			at = endOf(text, at, "\n")
			continue
		case strings.HasPrefix(text[at:], "/*"):
			at = endOf(text, at+2, "*/")
			continue
		case c == '\'', c == '"', c == '`', c == '/' && t.is(len(t)-1, "(", ",", ":", "=", "["):
			next.kind = literal
			next.text, next.end = quoted(text, at, c, true)
		case isWordByte(c):
			next.kind, next.end = word, endOfWord(text, at)
			next.text = text[at:next.end]
		}
		t, at = append(t, next), next.end
	}
	return t
}
