package texttools

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// PassLines is a program that prints some of its lines, in some order. All of them are kept, unless it plainly takes
// the first few of known text.
func PassLines(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if !e.Captured {
		return flow.Either(c.State)
	}
	valued := "-n -c --lines --bytes"
	switch c.Name {
	case "sort":
		valued = "-k -t -o -S -T --key --field-separator --output"
	case "uniq":
		valued = "-f -s -w --skip-fields --skip-chars --check-chars"
	case "column", "comm":
		valued = "-s -o -c"
	}
	o := getopt.Read(c.Args, valued)
	files := slices.DeleteFunc(slices.Clone(o.Operands), func(t sym.Text) bool { return strings.HasPrefix(t.Lead(), "+") })
	if c.Name == "comm" && o.Has("-2") != o.Has("-1") && len(files) == 2 {
		files = files[flow.BoolToInt(o.Has("-1")):][:1]
	}
	lines := e.InputLines(c.State, files)
	switch {
	case c.Name == "uniq" && o.Has("-c --count"), c.Name == "nl":
		lines = InColumns(1, " ", lines)
	case c.Name == "rev":
		lines = sym.Value{lines}.Each(reversed)[0]
	case o.Has("-c --bytes"):
		lines = e.UnfollowedOutput(c.State, lines)
	case wordset.Has("sort tac shuf", c.Name):
		lines = reordered(c.Name, lines)
	case c.Name == "tail" && len(e.Stdin) == 1 && len(files) == 0:
		lines = lastLines(lines, c.Args)
	case c.Name == "head" && len(e.Stdin) <= 1 && hasKnownOrder(lines):
		lines = firstLines(lines, c.Args[:len(c.Args)-len(files)])
	}
	if len(files) > 0 {
		return flow.Either(e.Print(c.State, lines...))
	}
	return flow.Success(e.Print(c.State, lines...))
}

// reversed leaves a search as it is, since a list of paths is only ever reversed to be turned back again.
func reversed(line sym.Text) sym.Text {
	whole, known := line.Known()
	if !known {
		return line
	}
	letters := []rune(whole)
	slices.Reverse(letters)
	return sym.Derived(string(letters), line)
}

// firstLines applies the count that head is given, if each line stands for one.
func firstLines(lines, options sym.List) sym.List {
	count, err := strconv.Atoi(strings.TrimLeft(options.Join("").Lead(), "-n"))
	fromEnd := strings.Count(options.Join("").Lead(), "-") > 1
	if err != nil || fromEnd || slices.ContainsFunc(lines, func(t sym.Text) bool { return t.IsMany() || t.Has(sym.Hole) }) {
		return lines
	}
	return lines[:min(count, len(lines))]
}

// Translate is tr, as far as it changes only what stands between paths.
func Translate(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if !e.Captured {
		return flow.Either(c.State)
	}
	o := getopt.Read(c.Args, "")
	var sets [2]string
	for i := range min(len(o.Operands), len(sets)) {
		sets[i] = posix.Unescape(o.Operands[i].Argument())
	}
	lines := e.InputLines(c.State, nil)
	if kept, isExact := withoutCharacters(lines, sets[0]); isExact && o.Has("-d --delete") && o.Only("-d --delete") {
		return flow.Success(e.Print(c.State, kept...))
	}
	if o.Has("-c -C") || strings.Trim(sets[0]+sets[1], "\n\r\x00 \t\"'") != "" {
		return flow.Success(e.Print(c.State, e.UnfollowedOutput(c.State, lines)...))
	}
	for i := range lines {
		for _, old := range strings.Trim(sets[0], "\n\x00") {
			lines[i] = lines[i].Replace(string(old), sym.Plain(sets[1][:min(1, len(sets[1]))]+keptBySqueeze(o, sets, old)))
		}
		if o.Has("-s --squeeze-repeats") && strings.Contains(sets[0]+sets[1], " ") {
			lines[i] = squeezed(lines[i])
		}
	}
	return flow.Success(e.Print(c.State, lines...))
}

// squeezed keeps one blank of those in front, since cut counts the empty field before it.
func squeezed(line sym.Text) sym.Text {
	words := line.Words(" ")
	if strings.HasPrefix(line.Lead(), " ") {
		words = append(sym.List{nil}, words...)
	}
	return words.Join(" ")
}

// keptBySqueeze is what tr with a single set leaves of a character in it.
func keptBySqueeze(o getopt.Options, sets [2]string, character rune) string {
	if sets[1] != "" || o.Has("-d --delete") {
		return ""
	}
	return string(character)
}
