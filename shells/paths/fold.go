package paths

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// expansions has a sorted line for each character that Unicode's case folding and canonical decomposition turn into
// something other than its lower case: the character, then the result. `go test -run Expansions -update` writes it.
//
//go:embed expansions.txt
var expansions string

// Fold returns one key for all the spellings that the system's usual disk takes for one name. ASCII folds to lower
// case. A case-sensitive disk on macOS or Windows is folded too, which can only protect more.
func (o OS) Fold(s string) string {
	switch {
	case o == Linux:
		return s
	case isASCII(s):
		return strings.ToLower(s)
	case o == Windows:
		return strings.Map(foldRune, s)
	}
	folded := make([]rune, 0, len(s))
	for _, r := range s {
		folded = appendExpanded(folded, r)
	}
	sortMarks(folded)
	return string(folded)
}

func foldRune(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func appendExpanded(to []rune, r rune) []rune {
	// Hangul syllables decompose by arithmetic (Unicode, section 3.12).
	const syllables, leads, vowels, tails, vowelCount, tailCount = 0xAC00, 0x1100, 0x1161, 0x11A7, 21, 28
	if n := r - syllables; 0 <= n && n < 19*vowelCount*tailCount {
		to = append(to, leads+n/(vowelCount*tailCount), vowels+n/tailCount%vowelCount)
		if n%tailCount != 0 {
			to = append(to, tails+n%tailCount)
		}
		return to
	}
	if expansion := expansionOf(r); expansion != "" {
		return append(to, []rune(expansion)...)
	}
	return append(to, foldRune(r))
}

func expansionOf(r rune) string {
	for lines := expansions; r >= utf8.RuneSelf && lines != ""; {
		start := strings.LastIndexByte(lines[:len(lines)/2], '\n') + 1
		line, after, _ := strings.Cut(lines[start:], "\n")
		switch key, size := utf8.DecodeRuneInString(line); {
		case key == r:
			return line[size:]
		case key < r:
			lines = after
		default:
			lines = lines[:start]
		}
	}
	return ""
}

// sortMarks orders each run of combining marks by code point. That joins every pair of names that canonical ordering
// joins, and a few more, without a table of combining classes.
func sortMarks(text []rune) {
	start := 0
	for i, r := range text {
		if !unicode.IsMark(r) {
			slices.Sort(text[start:i])
			start = i + 1
		}
	}
	slices.Sort(text[start:])
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
