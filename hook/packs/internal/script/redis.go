package script

import "strings"

// readRedis reports each line as its words.
func readRedis(text string) Script {
	var s Script
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		var words []string
		for rest := line; rest != ""; rest = strings.TrimLeft(rest, " \t") {
			word, end := rest, len(rest)
			if rest[0] == '"' || rest[0] == '\'' {
				word, end = quoted(rest, 0, rest[0], true)
			} else if i := strings.IndexAny(rest, " \t"); i >= 0 {
				word, end = rest[:i], i
			}
			words, rest = append(words, word), rest[end:]
		}
		if len(words) > 1 && strings.Trim(words[0], "0123456789") == "" {
			words = words[1:] // a repeat count
		}
		if len(words) > 0 {
			s.add(line, words...)
		}
	}
	return s
}
