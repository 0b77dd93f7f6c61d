package agent

import (
	"strings"
	"unicode/utf8"

	"rmguard/shells/paths"
)

// On Windows, Cursor hands over its payload through PowerShell, which may read it in the wrong code page or write it in
// ASCII. Each letter outside ASCII then arrives as several others, or as question marks. Such a path would seem not to
// exist, and so to hold nothing.

// isForeign reports whether a character may stand for part of a garbled letter.
func isForeign(char rune) bool { return char >= utf8.RuneSelf || char == '?' }

// outline is what garbling leaves of a name: its ASCII, with one mark for each run of other characters.
func outline(name string) string {
	return strings.ToLower(replaceRuns(name, func(string) string { return "?" }))
}

func replaceRuns(text string, replace func(run string) string) string {
	var out strings.Builder
	for {
		start := strings.IndexFunc(text, isForeign)
		if start < 0 {
			return out.String() + text
		}
		rest := strings.TrimLeftFunc(text[start:], isForeign)
		out.WriteString(text[:start] + replace(text[start:len(text)-len(rest)]))
		text = rest
	}
}

// looksGarbled finds the marks of lost bytes, and UTF-8 that was read as a Western or Cyrillic code page.
func looksGarbled(text string) bool {
	const (
		firstBytes = "ÂÃÄÅÈÉÎÏÐÑ×ØÙàáâãäåæçèéêëìíðРСГ"
		laterBytes = "€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸЂЃѓЉЊЌЋЏђљњќћџЎўЈҐЄЇІіґ№єјЅѕї"
	)
	var previous rune
	for _, char := range text {
		mayContinue := 0x80 <= char && char <= 0xbf || strings.ContainsRune(laterBytes, char)
		if char == utf8.RuneError || char == '?' && previous == '?' || mayContinue && strings.ContainsRune(firstBytes, previous) {
			return true
		}
		previous = char
	}
	return false
}

// mendPath puts each name that is not on the disk back to the only one of the same outline. It returns "" when a name is
// garbled and cannot be mended. Any other missing name is taken for a new file's.
func mendPath(m paths.Machine, path string) string {
	if !strings.ContainsFunc(path, isForeign) || m.OS().IsRoot(path) || m.Lstat(path).Kind != paths.Absent {
		return path
	}
	dir, name := mendPath(m, m.OS().Parent(path)), m.OS().Base(path)
	if dir == "" {
		return ""
	}
	path = m.OS().Join(dir, name)
	if !strings.ContainsFunc(name, isForeign) || m.Lstat(path).Kind != paths.Absent {
		return path
	}
	var matches []string
	garbled := looksGarbled(name) || strings.Contains(name, "?")
	entries, _ := m.List(dir, searchedEntries)
	for _, entry := range entries {
		// In any code page a letter becomes more than one, so a new name of the same length is not mistaken for an old one.
		if outline(entry.Name) == outline(name) && (garbled || utf8.RuneCountInString(name) > utf8.RuneCountInString(entry.Name)) {
			matches = append(matches, entry.Name)
		}
	}
	switch {
	case len(matches) == 1:
		return m.OS().Join(dir, matches[0])
	case garbled:
		return ""
	}
	return path
}

// mendCommand mends each word of a command that is a garbled path.
func mendCommand(m paths.Machine, cwd, command string) string {
	var out strings.Builder
	for command != "" {
		word, quote := command, ""
		if command[0] == '"' || command[0] == '\'' {
			quote = command[:1]
		}
		if inside, rest, closed := strings.Cut(command[1:], quote); quote != "" && closed {
			word, command = inside, rest
		} else {
			if end := strings.IndexAny(command, " \t\r\n;|&(){},=\"'"); end >= 0 {
				word = command[:max(end, 1)]
			}
			quote, command = "", command[len(word):]
		}
		out.WriteString(mendWord(m, cwd, word, quote))
	}
	return out.String()
}

// unknownText is a variable that nobody sets, in bash and PowerShell alike.
const unknownText = "${garbled_name}"

func mendWord(m paths.Machine, cwd, word, quote string) string {
	isOperator := strings.Trim(word, "?") == "" && len(word) <= len("??") && quote == ""
	if isOperator || !strings.ContainsFunc(word, isForeign) {
		return quote + word + quote
	}
	for start := 0; start < len(word); {
		name, _, _ := strings.Cut(strings.ReplaceAll(word[start:], `\`, "/"), "/")
		end := start + len(name)
		if strings.ContainsFunc(name, isForeign) {
			if path := mendPath(m, resolve(m, cwd, word[:end])); path != "" {
				name = m.OS().Base(path)
			} else if looksGarbled(name) {
				name = replaceRuns(name, func(string) string { return unknownText })
				quote = strings.ReplaceAll(quote, `'`, `"`)
			}
		}
		word, start = word[:start]+name+word[end:], start+len(name)+1
	}
	return quote + word + quote
}
