package texttools

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/regex"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// A line that is known in full, such as one of git's list of branches, is treated exactly as the program would. The rest
// of this package only bounds what can become of a search.

// matchesIn finds an expression in a line. isExact is false unless both are fully known.
func matchesIn(e *eval.Evaluator, expression *regex.Expression, line sym.Text) (matches []regex.Match, isExact bool) {
	text, isKnown := line.Known()
	if !isKnown {
		return nil, false
	}
	matches, steps, isExact := expression.FindAll(text)
	return matches, e.Spend(steps/512) && isExact
}

// grepExpression joins all that grep looks for into one expression, or returns nil.
func grepExpression(program string, o getopt.Options, expressions sym.List) *regex.Expression {
	joined, isKnown := expressions.Join("\n").Known()
	isOwnDialect := !strings.HasSuffix(program, "grep") && o.Has("-S --smart-case")
	if !isKnown || len(expressions) == 0 || o.Has("-f --file") || isOwnDialect {
		return nil
	}
	written, escape := regex.Extended, ""
	isFixed := program == "fgrep" || o.Has("-F --fixed-strings")
	isBasic := wordset.Has("grep ggrep", program) && !o.Has("-E -P --extended-regexp --perl-regexp")
	if isFixed || isBasic {
		written, escape = regex.Basic, `\`
	}
	if isFixed {
		joined = strings.NewReplacer(`\`, `\\`, ".", `\.`, "[", `\[`, "*", `\*`, "^", `\^`, "$", `\$`).Replace(joined)
	}
	joined = escape + "(" + strings.ReplaceAll(joined, "\n", escape+"|") + escape + ")"
	folds := o.Has("-i --ignore-case")
	switch {
	case o.Has("-x --line-regexp"):
		joined = "^" + joined + "$"
	case o.Has("-w --word-regexp"):
		return regex.Compile(joined, written, folds).WholeWords()
	}
	return regex.Compile(joined, written, folds)
}

// onlyMatching is grep -o.
func onlyMatching(e *eval.Evaluator, expression *regex.Expression, lines sym.List) (parts sym.List, isExact bool) {
	for _, line := range lines {
		matches, isExact := matchesIn(e, expression, line)
		if !isExact {
			return nil, false
		}
		for _, m := range matches {
			if m[1] > m[0] {
				parts = append(parts, sym.Derived(m.Group(line.Lead(), 0), line))
			}
		}
	}
	return parts, true
}

// substituted is sed's s, and awk's sub and gsub. In the replacement & is the match, and \1 a group.
func substituted(line sym.Text, matches []regex.Match, with string, everywhere bool) sym.Text {
	if !everywhere {
		matches = matches[:min(1, len(matches))]
	}
	text := line.Lead()
	return sym.Derived(regex.Replace(text, matches, func(m regex.Match) string {
		var out strings.Builder
		for i := 0; i < len(with); i++ {
			switch c := with[i]; {
			case c == '&':
				out.WriteString(m.Group(text, 0))
			case c != '\\' || i+1 == len(with):
				out.WriteByte(c)
			default:
				i++
				out.WriteString(escaped(with[i], m, text))
			}
		}
		return out.String()
	}), line)
}

func escaped(c byte, m regex.Match, text string) string {
	switch {
	case syntax.IsDigit(c):
		return m.Group(text, int(c-'0'))
	case c == 'n':
		return "\n"
	case c == 't':
		return "\t"
	}
	return string(c)
}

func areKnown(lines sym.List) bool {
	return !slices.ContainsFunc(lines, func(line sym.Text) bool { return line.Has(sym.Wildcard, sym.Found, sym.Hole, sym.Unique, sym.Boxed) })
}

// reordered is what sort, tac or shuf prints. Where the order is not worked out the lines say so, for head and tail.
func reordered(program string, lines sym.List) sym.List {
	if !areKnown(lines) {
		return lines
	}
	lines = slices.Clone(lines)
	if program == "tac" {
		slices.Reverse(lines)
		return lines
	}
	// Even a plain sort depends on the locale.
	for i, line := range lines {
		lines[i] = line.WithFlag(sym.Unordered)
	}
	return lines
}

func hasKnownOrder(lines sym.List) bool {
	return !slices.ContainsFunc(lines, func(line sym.Text) bool { return line.Flagged(sym.Unordered) })
}

// lastLines applies the count that tail is given, as -n N, -N or -n +N.
func lastLines(lines, options sym.List) sym.List {
	given := strings.TrimLeft(strings.TrimPrefix(options.Join("").Lead(), "--lines="), "-n")
	count, err := strconv.Atoi(given)
	if err != nil || count < 0 || !areKnown(lines) {
		return lines
	}
	skipped := len(lines) - count
	if given[0] == '+' {
		skipped = count - 1
	}
	switch {
	case skipped >= len(lines):
		return nil
	case !hasKnownOrder(lines):
		return lines
	}
	return lines[max(skipped, 0):]
}

// withoutCharacters is tr -d, for a set with no range or class in it.
func withoutCharacters(lines sym.List, set string) (kept sym.List, isExact bool) {
	if !areKnown(lines) || strings.ContainsAny(set, "-[\n\x00") {
		return nil, false
	}
	for _, line := range lines {
		for _, character := range set {
			line = line.Replace(string(character), nil)
		}
		kept = append(kept, line)
	}
	return kept, true
}
