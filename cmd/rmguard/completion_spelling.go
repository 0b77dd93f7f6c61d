package main

import (
	"strings"

	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
	"rmguard/shells"
)

// typedLine is the words up to the cursor, without their quotes.
type typedLine struct {
	before  []string
	current string
	// replaced is the end of the line that bash will replace, as it was typed, and quote is the one that is open there.
	replaced string
	quote    byte
}

// readBashLine splits the line itself, since bash also breaks words at ":" and "=". No library reads a quote that is still open.
func readBashLine(text, replaced string) typedLine {
	line := typedLine{replaced: replaced}
	var word []byte
	for i := 0; i < len(text); i++ {
		letter, isLast := text[i], i == len(text)-1
		switch {
		case letter == line.quote:
			line.quote = 0
		case letter == '\\' && line.quote != '\'' && isLast: // which is all that two candidates had in common
			line.replaced = strings.TrimSuffix(replaced, `\`)
		case letter == '\\' && line.quote != '\'':
			i++
			word = append(word, text[i])
		case line.quote != 0:
			word = append(word, letter)
		case letter == '\'' || letter == '"':
			line.quote = letter
		case letter != ' ' && letter != '\t':
			word = append(word, letter)
		case word != nil:
			line.before, word = append(line.before, string(word)), nil
		}
	}
	line.before, line.current = line.before[min(len(line.before), 1):], string(word)
	return line
}

// spellingFor returns how a shell's script wants a candidate, which is "" for one that it cannot take. Bash and PowerShell
// insert it as it is. The others quote it themselves, and read escapes first.
func (l typedLine) spellingFor(shell string) func(word string) string {
	return func(word string) string {
		switch {
		case shell == "bash":
			return l.replaced + l.forBash(word[len(l.current):])
		case shell == "powershell":
			return term.Word(shells.PowerShell, word)
		case shell == "fish" && rule.Printable(word) != word: // within quotes, fish would send it to the terminal as it is
			return ""
		}
		return term.Spell(word, `\`, '\\', func(letter string) string { return strings.ReplaceAll(term.Octal(letter), `\`, `\0`) })
	}
}

// forBash spells the rest of a word. Bash's own quoting leaves "$" and "`" live in the name of a file that does not exist.
func (l typedLine) forBash(rest string) string {
	spelled := term.Spell(rest, " !\"#$&'()*;<>?[\\]^`{|}~", '\\', func(letter string) string { return "$'" + term.Octal(letter) + "'" })
	if l.quote == 0 {
		return spelled
	}
	if rule.Printable(rest) == rest && !strings.ContainsAny(rest, "!\"$'`\\") {
		return rest
	}
	// The word has to end in its quote, or bash adds one.
	return string(l.quote) + spelled + string(l.quote) + string(l.quote)
}
