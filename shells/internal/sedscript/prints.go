package sedscript

import "strings"

// OnlyPrints reports whether a script surely writes no file and runs no command. Unlike Parse it knows nearly all of
// the language, keeps nothing, and does not allocate.
func OnlyPrints(script string) bool {
	for {
		script = strings.TrimLeft(script, " \t\n;{}!0123456789$,~+")
		if script == "" {
			return true
		}
		command, rest := script[0], script[1:]
		isClosed := true
		switch command {
		case '/':
			rest, isClosed = pastDelimiter(rest, '/')
			rest = strings.TrimLeft(rest, "IM")
		case 's', 'y':
			rest, isClosed = pastSubstitution(rest)
		case 'a', 'i', 'c', 'r', '#':
			_, rest, _ = strings.Cut(rest, "\n")
		case ':', 'b', 't', 'T':
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != ';' && r != '\n' })
		case 'p', 'P', 'd', 'D', 'q', 'Q', 'n', 'N', 'g', 'G', 'h', 'H', 'x', 'l', 'z', '=':
		default:
			return false
		}
		if !isClosed {
			return false
		}
		script = rest
	}
}

// pastSubstitution leaves the flags w and e, which are then read as the commands of those names.
func pastSubstitution(text string) (rest string, isClosed bool) {
	if text == "" {
		return "", false
	}
	delimiter := text[0]
	rest, _ = pastDelimiter(text[1:], delimiter)
	rest, isClosed = pastDelimiter(rest, delimiter)
	return strings.TrimLeft(rest, "gpiImM0123456789"), isClosed
}

func pastDelimiter(text string, delimiter byte) (rest string, isClosed bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[i+1:], true
		case '\\':
			i++
		}
	}
	return "", false
}
