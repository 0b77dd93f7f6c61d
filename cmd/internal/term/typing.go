package term

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"rmguard/hook/rule"
	"rmguard/shells"
)

// Word spells a text for a person to paste into a shell. Unlike the shell's plain quoting, it holds nothing that would act on
// a terminal.
func Word(shell shells.Dialect, text string) string {
	if rule.Printable(text) == text {
		return shell.Word(text)
	}
	if shell == shells.PowerShell {
		return `"` + Spell(text, "`$\"“”„", '`', func(letter string) string { return fmt.Sprintf("$([char]%#x)", []rune(letter)[0]) }) + `"`
	}
	return "$'" + Spell(text, `\'`, '\\', Octal) + "'"
}

// Spell puts an escape before each special letter, and replaces each that would act on a terminal.
func Spell(text, specials string, escape byte, replace func(letter string) string) string {
	var spelled strings.Builder
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		letter := text[:size]
		text = text[size:]
		if rule.Printable(letter) != letter {
			letter = replace(letter)
		} else if strings.Contains(specials, letter) {
			spelled.WriteByte(escape)
		}
		spelled.WriteString(letter)
	}
	return spelled.String()
}

// Octal spells each byte as \ooo, which no digit after it can prolong.
func Octal(text string) (spelled string) {
	for _, b := range []byte(text) {
		spelled += fmt.Sprintf(`\%03o`, b)
	}
	return spelled
}
