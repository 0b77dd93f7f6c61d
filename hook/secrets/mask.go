package secrets

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rmguard/hook/journal"
)

const stars = "***"

// Mask blanks what may be secret in a settings file, and keeps its lines where they are. In a .env file that is all but
// the names. Elsewhere it is what follows a telling name, and what looks like a token. It errs towards blanking, since a
// person can see the rest at a terminal.
func Mask(file, content string) string {
	blanksAll := isAllSecret(path.Base(file))
	var masked strings.Builder
	// The lines that are indented by more than openAt belong to a secret's value.
	const closed = 1 << 30
	openAt := closed
	for line := range strings.Lines(content) {
		text := strings.TrimRight(line, "\r\n")
		indent := len(text) - len(strings.TrimLeft(text, " \t"))
		shown := text
		switch {
		case indent == len(text):
		case indent > openAt:
			shown = text[:indent] + stars
			if strings.HasPrefix(text[indent:], "<string>") {
				openAt = closed
			}
		case blanksAll:
			shown = text[:indent] + nameOnly(text[indent:])
		default:
			var goesOn bool
			shown, goesOn = maskLine(text)
			openAt = closed
			if goesOn && strings.HasSuffix(text, "</key>") { // a property list has the value beside its key
				openAt = indent - 1
			} else if goesOn {
				openAt = indent
			}
		}
		masked.WriteString(shown)
		masked.WriteString(line[len(text):])
	}
	return masked.String()
}

// nameOnly also blanks a line that names nothing, which may be the middle of a value, or an old one in a comment.
func nameOnly(line string) string {
	const longestName = 64
	cut := strings.IndexAny(line, "=:")
	if cut < 0 || cut > longestName {
		return stars
	}
	name, value := line[:cut+1], line[cut+1:]
	// Base64 ends as an empty setting does.
	isPadding := line[cut] == '=' && strings.Trim(value, `="' `) == "" && name != strings.ToUpper(name)
	switch {
	case isPadding || maskTokens(name) != name:
		return stars
	case strings.TrimSpace(value) == "":
		return line
	}
	return name + stars
}

// maskLine also reports whether the line ends where a secret's value begins.
func maskLine(line string) (masked string, goesOn bool) {
	at := 0
	for word := range strings.FieldsFuncSeq(line, isNameBreak) {
		at += strings.Index(line[at:], word) + len(word)
		if !isSecretName(word) {
			continue
		}
		value := strings.TrimLeft(line[at:], "\"'] \t=:>")
		if strings.Trim(value, "|-[{(\\\"' ") == "" || value == "</key>" {
			return maskTokens(line), true
		}
		if value[0] != '$' {
			return maskTokens(line[:len(line)-len(value)]) + stars, false
		}
	}
	return maskTokens(line), false
}

func isNameBreak(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

func isSecretName(word string) bool {
	name := strings.ReplaceAll(strings.ToLower(word), "-", "_")
	holds := func(part string) bool { return strings.Contains(name, part) }
	endsIn := func(ending string) bool { return strings.HasSuffix("_"+name, ending) }
	parts := []string{"token", "secret", "passw", "passphrase", "credential", "apikey", "accesskey", "privatekey", "cookie", "authorization", "webhook"}
	isKey := strings.HasSuffix(name, "_key") || strings.HasSuffix(word, "Key")
	return isKey || slices.ContainsFunc(parts, holds) || holds("auth") && !holds("author") ||
		slices.ContainsFunc([]string{"_pass", "_pwd", "_pat", "_dsn"}, endsIn) && word != "PWD" && word != "pwd"
}

// maskTokens blanks what a command's log would, and the words that are too random to be anything but a key.
func maskTokens(line string) string {
	var masked strings.Builder
	rest := journal.Mask(line, 4*len(line)+len(stars))
	for word := range strings.FieldsFuncSeq(rest, isNameBreak) {
		if isRandom(word) {
			before, after, _ := strings.Cut(rest, word)
			masked.WriteString(before + stars)
			rest = after
		}
	}
	return masked.String() + rest
}

// isRandom is true of a long word that often changes between letters and digits.
func isRandom(word string) bool {
	const shortest, fewestChanges = 20, 4
	changes := 0
	for i := 1; i < len(word); i++ {
		if unicode.IsDigit(rune(word[i])) != unicode.IsDigit(rune(word[i-1])) && word[i] != '-' && word[i-1] != '-' {
			changes++
		}
	}
	return len(word) >= shortest && changes >= fewestChanges
}
