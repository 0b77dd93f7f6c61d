package texttools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/regex"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// Grep narrows its input, or with -l prints some of the files that it is given.
func Grep(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-e -f -m -A -B -C -g -t --regexp --file --include --exclude --exclude-dir --glob --type")
	quiet := o.Has("-q --quiet")
	if !e.Captured && !quiet {
		return flow.Either(c.State)
	}
	expressions := o.Values("-e --regexp")
	if expressions == nil && len(o.Operands) > 0 && !o.Has("--files -f --file") {
		expressions = o.Operands[:1]
		o.Operands = o.Operands[1:]
	}
	isGrep := strings.HasSuffix(c.Name, "grep")
	recursive := !isGrep || o.Has("-r -R --recursive")
	readsFiles := len(o.Operands) > 0 || e.Stdin == nil
	switch {
	case o.Has("-l -L --files-with-matches --files-without-match --files") && !quiet:
		return flow.Either(e.Print(c.State, grepFiles(e, c.State, o, recursive)...))
	case o.Has("-c --count") && len(o.Operands) <= 1 && !recursive && !o.Operands.First().IsMany():
		return flow.Either(e.Print(c.State, sym.Number()))
	case quiet && readsFiles:
		return flow.Either(c.State)
	case recursive && readsFiles, len(o.Operands) > 1, o.Operands.First().IsMany():
		return flow.Either(e.Print(c.State, afterFileNames(grepFiles(e, c.State, o, recursive), sym.Unknown(e.SourceOf(e.Span)))...))
	case o.Has("-o --only-matching") && !o.Has("-n -b -v"):
		lines := e.InputLines(c.State, o.Operands)
		parts, isExact := onlyMatching(e, grepExpression(c.Name, o, expressions), lines)
		if !isExact {
			parts = e.UnfollowedOutput(c.State, lines)
		}
		return flow.Either(e.Print(c.State, parts...))
	case o.Has("-o -n -b -A -B -C --only-matching"):
		return flow.Either(e.Print(c.State, e.UnfollowedOutput(c.State, e.InputLines(c.State, o.Operands))...))
	}

	test := grepTest(c.Name, o, expressions)
	test.expression = grepExpression(c.Name, o, expressions)
	var kept sym.List
	lines := e.InputLines(c.State, o.Operands)
	for _, line := range lines {
		e.NeededNames = e.NeededNames || quiet && line.IsMany()
		kept = append(kept, keptBy(e, c.State, line, test)...)
	}
	if quiet {
		surelyMatches := len(kept) > 0 && test.expression != nil && areKnown(lines) && len(e.Stdin) == 1
		matched := flow.TestOutcome(c.State, len(kept) > 0, !surelyMatches)
		if len(lines) == 1 && test.filter != nil && test.filter.Op == shells.PathIs && !test.inverted {
			matched.OK = matched.OK.Assume(flow.FactAbout(lines[0], test.filter.Pattern))
		}
		return matched
	}
	return flow.Outcome{OK: e.Print(c.State, kept...), Failed: c.State}
}

// grepFiles names the files in which grep may find a match.
func grepFiles(e *eval.Evaluator, s *flow.State, o getopt.Options, recursive bool) (files sym.List) {
	o.Operands = OrWorkingFolder(o.Operands)
	globs := o.Values("--include -g --glob")
	listsAll := o.Has("--files") && !o.Has("-t --type") // of rg
	if slices.ContainsFunc(globs, func(glob sym.Text) bool { return strings.ContainsAny(glob.String(), "!/{") }) {
		globs, listsAll = nil, false
	}
	for _, operand := range o.Operands {
		if listsAll && e.IsFolder(s, operand) {
			filter := filters.PassingOver(filters.Hidden().And(filters.Kind(paths.Dir))).And(filters.Kind(paths.File))
			pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filter.And(track.NamesMatching(globs)).Taken()}
			files = append(files, e.Searches(s, operand, pick, true)...)
			continue
		}
		// What another search has found is nearly always a file.
		files = append(files, e.SomeFilesIn(s, operand, track.NamesMatching(globs), recursive && !operand.Has(sym.Found))...)
	}
	return files
}

// afterFileNames is how grep prints a match when it reads several files.
func afterFileNames(files sym.List, match sym.Text) (lines sym.List) {
	for _, file := range files {
		lines = append(lines, sym.Concat(file, sym.Plain(":"), match))
	}
	return lines
}

// lineTest is a regular expression that lines are tested against.
type lineTest struct {
	source string
	filter *shells.Filter // nil if the expression is not known
	// exact is false if the filter may match more than the expression does, which is safe only for the lines it keeps.
	exact    bool
	inverted bool
	// expression decides the lines that are known. It may be nil.
	expression *regex.Expression
}

// exactTest is regexpTest, for a test that known lines are held to as well.
func exactTest(source string, basic bool) lineTest {
	test := regexpTest(source, basic)
	test.expression = compile(source, basic)
	return test
}

func compile(source string, basic bool) *regex.Expression {
	if basic {
		return regex.Compile(source, regex.Basic, false)
	}
	return regex.Compile(source, regex.Extended, false)
}

func regexpTest(source string, basic bool) lineTest {
	glob := pattern.FromRegexp(source, basic)
	exact := glob != "*" && !strings.ContainsAny(strings.NewReplacer(`\.`, "", `\/`, "").Replace(source), `{(\`)
	return lineTest{source: source, filter: &shells.Filter{Op: shells.PathIs, Pattern: glob}, exact: exact}
}

func (t lineTest) not() lineTest {
	t.inverted = !t.inverted
	return t
}

func grepTest(program string, o getopt.Options, expressions sym.List) lineTest {
	all := lineTest{exact: !o.Has("-x -w"), inverted: o.Has("-v --invert-match")}
	for _, expression := range expressions {
		source, known := expression.Known()
		if !known {
			return lineTest{inverted: all.inverted}
		}
		test := regexpTest(source, program == "grep" && !o.Has("-E -P --extended-regexp"))
		if program == "fgrep" || o.Has("-F --fixed-strings") {
			test.filter.Pattern = "*" + pattern.Quote(source) + "*"
			test.exact = true
		}
		test.filter.Fold = o.Has("-i --ignore-case")
		all.source, all.filter, all.exact = all.source+source, all.filter.Or(test.filter), all.exact && test.exact
	}
	return all
}

// keptBy returns what is left of a line of output after a test.
func keptBy(e *eval.Evaluator, s *flow.State, line sym.Text, test lineTest) (kept sym.List) {
	if matches, isExact := matchesIn(e, test.expression, line); isExact {
		if passes := len(matches) > 0; passes == test.inverted {
			return nil
		}
		return sym.List{line}
	}
	mayDropTooMuch := test.inverted && !test.exact
	if test.filter == nil || mayDropTooMuch {
		return sym.List{line}
	}
	columns, path := line.CutColumns()
	filter := test.filter
	if test.inverted {
		filter = filter.Not()
	}
	if columns != nil && !isAboutPaths(test.source) {
		// It may be a test of the size or the date, which like find's -size does not filter by name.
		if test.inverted || !strings.ContainsAny(test.source, "aeiou") {
			return sym.List{line}
		}
		return e.SomeOf(s, line)
	}
	for _, narrowed := range narrowed(e, s, path, filter) {
		kept = append(kept, sym.Concat(columns, narrowed))
	}
	return kept
}

// isAboutPaths reports whether an expression can match only the path at the end of a listing's line.
func isAboutPaths(source string) bool {
	hasExtension := false
	for i := range len(source) - 1 {
		next := source[i+1]
		startsName := 'a' <= next && next <= 'z' || next == '('
		hasExtension = hasExtension || source[i] == '.' && startsName
	}
	looksLikePath := hasExtension || strings.ContainsAny(source, "/_")
	return !strings.ContainsAny(source, "^ \t") && looksLikePath
}

// narrowed returns what is left of a line of output after a test of its text.
func narrowed(e *eval.Evaluator, s *flow.State, line sym.Text, test *shells.Filter) sym.List {
	passes := func(t sym.Text) bool {
		return (&shells.Selection{Shown: t.String(), Filter: test.Taken()}).Takes("", paths.File)
	}
	switch {
	case line.Flagged(sym.AnyOtherName):
		return sym.List{line}[:flow.BoolToInt(passes(sym.Plain(shells.ArbitraryName)))]
	case len(line) == 1 && line.Has(sym.Found):
		pick := *line[0].Search.Pick
		pick.Filter = pick.Filter.Narrowed(test)
		return sym.List{(&sym.Search{Root: line[0].Search.Root, Pick: &pick}).Text()}
	case line.Has(sym.Hole, sym.Unique):
		return sym.List{line}
	case line.IsMany():
		members, complete := e.Matches(s, line, track.MaxFolders)
		takesAnyName := e.IsUnfiltered(s, line) && passes(sym.Plain(shells.ArbitraryName))
		if !complete || takesAnyName {
			return sym.List{line}
		}
		return slices.DeleteFunc(members, func(t sym.Text) bool { return !passes(t) })
	}
	return sym.List{line}[:flow.BoolToInt(passes(line))]
}
