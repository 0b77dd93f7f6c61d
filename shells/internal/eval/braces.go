package eval

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// maxRange is the longest {1..n} that is written out. A longer one is some number.
const maxRange = 2000

// braces expands {a,b} and {1..3} in a word.
func (x *Expansion) braces(parts []syntax.Part) [][]syntax.Part {
	opens := func(part syntax.Part) bool {
		l, ok := part.(*syntax.Literal)
		return ok && !l.Quoted && strings.Contains(l.Text, "{")
	}
	if !slices.ContainsFunc(parts, opens) {
		return [][]syntax.Part{parts}
	}
	var words [][]syntax.Part
	for pending := [][]syntax.Part{withoutLongRanges(cutAtBraces(parts))}; len(pending) > 0; {
		word := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		start, end, choices := x.firstBrace(word)
		if choices == nil {
			words = append(words, joinLiterals(word))
		}
		for _, choice := range slices.Backward(choices) {
			if !x.Spend(1 + len(word)/4) {
				return nil
			}
			pending = append(pending, slices.Concat(word[:start], choice, word[end+1:]))
		}
	}
	return words
}

// withoutLongRanges bounds what ranges in a row multiply to. Past the bound, one of numbers is some number and one of
// letters is a wildcard.
func withoutLongRanges(word []syntax.Part) []syntax.Part {
	count := 1
	for i := 1; i+1 < len(word); i++ {
		spec := unquotedText(word[i])
		if unquotedText(word[i-1]) != "{" || unquotedText(word[i+1]) != "}" || !strings.Contains(spec, "..") {
			continue
		}
		size := max(len(sequence(spec)), 1)
		switch {
		case count*size <= maxRange:
			count *= size
		case len(spec) == len("a..z") && !syntax.IsDigit(spec[0]):
			word = slices.Replace(word, i-1, i+2, syntax.Part(&syntax.Literal{Text: "[" + spec[:1] + "-" + spec[3:] + "]"}))
		default:
			word = slices.Replace(word, i-1, i+2, syntax.Part(&syntax.Arithmetic{}))
		}
	}
	return word
}

// cutAtBraces gives each unquoted brace and comma a part of its own.
func cutAtBraces(parts []syntax.Part) (cut []syntax.Part) {
	for _, part := range parts {
		l, ok := part.(*syntax.Literal)
		if !ok || l.Quoted {
			cut = append(cut, part)
			continue
		}
		for rest := l.Text; rest != ""; {
			n := strings.IndexAny(rest, "{,}")
			if n < 0 {
				n = len(rest)
			}
			n = max(n, 1)
			cut = append(cut, &syntax.Literal{Text: rest[:n]})
			rest = rest[n:]
		}
	}
	return cut
}

func unquotedText(part syntax.Part) string {
	if l, ok := part.(*syntax.Literal); ok && !l.Quoted {
		return l.Text
	}
	return ""
}

func joinLiterals(parts []syntax.Part) (joined []syntax.Part) {
	for i := 0; i < len(parts); {
		var run strings.Builder
		for ; i < len(parts) && unquotedText(parts[i]) != ""; i++ {
			run.WriteString(unquotedText(parts[i]))
		}
		if run.Len() > 0 {
			joined = append(joined, &syntax.Literal{Text: run.String()})
		} else {
			joined, i = append(joined, parts[i]), i+1
		}
	}
	return joined
}

// firstBrace finds the first pair of braces that expands, and returns its choices.
func (x *Expansion) firstBrace(word []syntax.Part) (start, end int, choices [][]syntax.Part) {
	for start = range word {
		if unquotedText(word[start]) != "{" {
			continue
		}
		choices = nil
		depth, from := 0, start+1
		for end = start; end < len(word); end++ {
			switch unquotedText(word[end]) {
			case "{":
				depth++
			case "}":
				depth--
			case ",":
				if depth == 1 {
					choices = append(choices, word[from:end])
					from = end + 1
				}
			}
			if depth == 0 {
				break
			}
		}
		switch {
		case !x.Spend((end - start) / 32):
			return 0, 0, nil
		case end == len(word):
		case choices != nil:
			return start, end, append(choices, word[from:end])
		case end == start+2:
			choices = sequence(unquotedText(word[from]))
			if choices != nil {
				return start, end, choices
			}
		}
	}
	return 0, 0, nil
}

// sequence writes out 1..5, 01..10..2 or a..e.
func sequence(spec string) (choices [][]syntax.Part) {
	bounds := strings.Split(spec, "..")
	if len(bounds) == 2 {
		bounds = append(bounds, "1")
	}
	if len(bounds) != 3 {
		return nil
	}
	first, err1 := strconv.ParseInt(bounds[0], 10, 40)
	last, err2 := strconv.ParseInt(bounds[1], 10, 40)
	step, err3 := strconv.ParseInt(bounds[2], 10, 40)
	isLetter := func(bound string) bool {
		return len(bound) == 1 && syntax.IsNameByte(bound[0]) && !syntax.IsDigit(bound[0])
	}
	letters := isLetter(bounds[0]) && isLetter(bounds[1])
	if letters {
		first = int64(bounds[0][0])
		last = int64(bounds[1][0])
	} else if err1 != nil || err2 != nil {
		return nil
	}
	if err3 != nil {
		return nil
	}
	step = max(step, -step, 1)
	count := max(last-first, first-last)/step + 1
	if count > maxRange {
		return [][]syntax.Part{{&syntax.Arithmetic{}}}
	}
	if last < first {
		step = -step
	}
	width := 0
	if isPadded(bounds[0]) || isPadded(bounds[1]) {
		width = max(len(bounds[0]), len(bounds[1]))
	}
	for i := range count {
		item := strconv.FormatInt(first+i*step, 10)
		if letters {
			item = string(rune(first + i*step))
		}
		item = strings.Repeat("0", max(width-len(item), 0)) + item
		choices = append(choices, []syntax.Part{&syntax.Literal{Text: item}})
	}
	return choices
}

func isPadded(number string) bool { return len(number) > 1 && number[0] == '0' }

// WithBraces expands {a,b} in a pattern that a program reads.
func (e *Evaluator) WithBraces(s *flow.State, t sym.Text) (expanded sym.List) {
	if !t.Contains("{") {
		return sym.List{t}
	}
	x := e.Expansion(s)
	for _, parts := range x.braces([]syntax.Part{&syntax.Literal{Text: e.Encode(t)}}) {
		for _, part := range parts {
			expanded = append(expanded, e.Decode(unquotedText(part)))
		}
	}
	return expanded
}
